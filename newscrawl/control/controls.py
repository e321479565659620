"""Everything that an operator can ask for. The command line and the IRC bot are both adapters over this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from newscrawl.config.folder import Configuration
from newscrawl.control.sending import ENDINGS, deliver, running
from newscrawl.control.site_info import SiteInfo, site_infos, site_names
from newscrawl.errors import NewscrawlError
from newscrawl.ledger import commands
from newscrawl.ledger.commands import Answer, Command, Verb
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.members import LEAD
from newscrawl.ledger.opening import has_ledger, open_ledger

_STANDS = "The order stands all the same, and holds for every process that reads it."


class NotRunningError(NewscrawlError):
    """A command needs a running crawl, and there is none."""

    def __init__(self, folder: Path, hint: str = "") -> None:
        super().__init__(f"no crawl is running in {folder}{hint}")


@dataclass(frozen=True, slots=True)
class Controls:
    """Sends commands to the crawl in one corpus. Methods block until answered, and are safe in several threads."""

    configuration: Configuration
    # Who asks, for the crawl's log.
    sender: str
    # Seconds for a process to take a command, or to end.
    patience: float = 60

    def pause(self, anyway: bool = False) -> Answer:
        with self._ledger() as ledger:
            if not (names := running(ledger)) and not anyway:
                raise NotRunningError(
                    ledger.folder, "; `newscrawl ctl pause --anyway` holds back the runs that start later"
                )
            with ledger.transaction() as connection:
                commands.set_pause(connection, True, self.sender)
            if not names:
                return Answer.of("Paused. No crawl is running, and none will request anything until it is resumed.")
            return self._announce(ledger, Verb.PAUSE, names)

    def resume(self) -> Answer:
        with self._ledger() as ledger:
            with ledger.transaction() as connection:
                was_paused = commands.set_pause(connection, False, self.sender)
            if names := running(ledger):
                return self._announce(ledger, Verb.RESUME, names) if was_paused else Answer.of("It was not paused.")
            if not was_paused:
                raise NotRunningError(ledger.folder, ", and none is paused")
            return Answer.of("The pause is lifted. No crawl is running; the next one works as usual.")

    def stop(self) -> Answer:
        return _merged(self._tell_all(Verb.STOP))

    def abort(self) -> Answer:
        return _merged(self._tell_all(Verb.ABORT))

    def grab(self, typed: str) -> Answer:
        with self._ledger() as ledger:
            sites = site_names(self.configuration, ledger, typed)
            if LEAD not in running(ledger):
                raise NotRunningError(ledger.folder, "; `newscrawl crawl --once --site NAME` polls a site by itself")
            answer = self._deliver(ledger, Verb.GRAB, [LEAD], sites)[LEAD]
        return answer if answer.lines else Answer.of("what is running reads WARC files, and no sites", went_well=False)

    def rush(self, typed: str, is_on: bool = True) -> Answer:
        """Poll a site at the shortest interval, or no longer."""
        with self._ledger() as ledger:
            sites = site_names(self.configuration, ledger, typed)
            with ledger.transaction() as connection:
                changed = [each for each in sites if commands.set_rush(connection, each, is_on, self.sender)]
            if not (is_on or changed):
                return Answer([f"{each} was not being rushed." for each in sites])
            answer = self._announce(ledger, Verb.RUSH, [LEAD] if LEAD in running(ledger) else [], sites)
        order = "is rushed from the next start" if is_on else "is no longer rushed"
        return answer if answer.lines else Answer([f"No daemon is running. {each} {order}." for each in sites])

    def info(self, typed: str) -> list[SiteInfo]:
        return site_infos(self.configuration, typed)

    def rotate(self) -> Answer:
        if not (answer := _merged(self._tell_all(Verb.ROTATE))).lines:
            raise NewscrawlError("the running crawl writes no WARC files; WarcStorage in ITEM_PIPELINES does that")
        return answer

    def move(self) -> Answer:
        return self._ship(Verb.MOVE)

    def upload(self) -> Answer:
        return self._ship(Verb.UPLOAD)

    def _ship(self, verb: Verb) -> Answer:
        """Move or upload WARC files. A running writer handles its own, and this process those that others left here."""
        from newscrawl.warc.output.catalogue import writers  # The other actions need no WARC library.

        answers: dict[str, Answer] = {}
        if has_ledger(self.configuration):
            with self._ledger() as ledger:
                answers = self._deliver(ledger, verb, running(ledger))
        for writer in writers(self.configuration):
            name = writer.worker or LEAD
            if not answers.get(name, Answer()).lines:
                answers[name] = _ship_for(writer, verb)
        answer = _merged(answers)
        return answer if answer.lines else Answer.of(f"{self.configuration.working_path} has no WARC files.")

    def _ledger(self) -> Ledger:
        if not has_ledger(self.configuration):
            raise NotRunningError(self.configuration.working_path, ", nor has one ever; name the corpus with -c DIR")
        return open_ledger(self.configuration)

    def _tell_all(self, verb: Verb) -> dict[str, Answer]:
        with self._ledger() as ledger:
            if verb in ENDINGS and self.configuration.fleet.broker:
                # First, so that a worker that joins meanwhile finds either this or the command.
                with ledger.transaction() as connection:
                    commands.note_ending(connection, self.sender)
            if not (names := running(ledger)):
                raise NotRunningError(ledger.folder)
            return self._deliver(ledger, verb, names)

    def _announce(self, ledger: Ledger, verb: Verb, names: Sequence[str], sites: Sequence[str] = ()) -> Answer:
        """Tell the processes of a changed order, and report whether it has taken effect."""
        answer = _merged(self._deliver(ledger, verb, names, sites))
        return answer if answer.went_well else Answer([*answer.lines, _STANDS], went_well=False)

    def _deliver(
        self, ledger: Ledger, verb: Verb, names: Sequence[str], sites: Sequence[str] = ()
    ) -> dict[str, Answer]:
        return deliver(ledger, Command(verb, self.sender, sites), names, self.patience)


def _ship_for(writer: Configuration, verb: Verb) -> Answer:
    from newscrawl.warc.output.shipping import Shipper
    from newscrawl.warc.output.store import finish_abandoned

    try:
        finish_abandoned(writer)
        return Answer.of(Shipper(writer).carry_out(verb))
    except NewscrawlError as error:
        return Answer.of(str(error), went_well=False)


def _merged(answers: Mapping[str, Answer]) -> Answer:
    """In a fleet, each line names the processes that said it."""
    if set(answers) <= {LEAD}:
        return answers.get(LEAD, Answer())
    speakers: dict[str, list[str]] = {}
    for name, answer in answers.items():
        for line in answer.lines:
            speakers.setdefault(line, []).append(name or "the lead")
    lines = [f"{', '.join(names)}: {line}" for line, names in speakers.items()]
    return Answer(lines, all(each.went_well for each in answers.values()))
