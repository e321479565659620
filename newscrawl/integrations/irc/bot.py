"""Runs the commands that are given in an IRC channel, and answers them."""

import logging
import threading

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.control.controls import Controls
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.extras import require_extra
from newscrawl.integrations.irc.operators import Speaker
from newscrawl.integrations.irc.outbox import Outbox
from newscrawl.integrations.irc.section import IrcSection
from newscrawl.integrations.irc.vocabulary import WORDS, ChatCommand, Word
from newscrawl.text import plain_line

logger = logging.getLogger(__name__)

MOST_QUESTIONS_AT_ONCE = 2


def run(configuration: Configuration) -> None:
    """Run the bot until it is interrupted."""
    settings = configuration.settings.section(IrcSection)
    if not (settings.host and settings.channel):
        raise ConfigError(f"{configuration.folder / SETTINGS_FILE}: [Irc] needs host and channel")
    require_extra("irc.client", "irc", "irc needs the irc package")
    from newscrawl.integrations.irc.presence import Presence

    if not settings.operators:
        logger.warning("[Irc] operators is empty, so nobody can change anything")
    bot = Bot(configuration)
    Presence(configuration, bot.hear, bot.outbox).keep()


class Bot:
    """Runs the commands that are said in the channel, and queues their answers."""

    def __init__(self, configuration: Configuration) -> None:
        self._section = configuration.settings.section(IrcSection)
        self.outbox = Outbox(self._section.seconds_per_line)
        self._configuration = configuration
        self._questions: list[threading.Thread] = []

    def hear(self, speaker: Speaker, text: str) -> None:
        name, _, rest = text.strip().partition(" ")
        # Any other word may be meant for another bot.
        if (word := WORDS.get(name.lower())) is None:
            return
        is_operator = speaker.is_among(self._section.operators)
        self._questions = [each for each in self._questions if each.is_alive()]
        if not is_operator and (self.outbox.is_backed_up or len(self._questions) >= MOST_QUESTIONS_AT_ONCE):
            return
        who = plain_line(speaker.source)
        if not (is_operator or word.is_for_anyone):
            logger.warning("%s is no operator, and was refused %s", who, name)
            self.outbox.post(speaker.nick, [f"only operators can use {name}"], is_urgent=False)
            return
        logger.info("%s said %s", who, plain_line(text))
        request = ChatCommand(Controls(self._configuration, f"{who} on IRC"), rest.strip(), is_operator)
        # A thread each, so that an upload of hours holds up neither the connection nor an abort.
        work = threading.Thread(target=self._answer, args=(speaker, word, request), daemon=True)
        work.start()
        if not is_operator:
            self._questions.append(work)

    def _answer(self, speaker: Speaker, word: Word, request: ChatCommand) -> None:
        try:
            lines = word.act(request)
        except NewscrawlError as error:
            lines = str(error).splitlines()
            if isinstance(error, StoreError) and not request.is_from_operator:
                # It names a database's host, and perhaps its user.
                logger.warning("%s", error)
                lines = ["the ledger cannot be read; the bot's log says why"]
        except Exception:
            logger.exception("An unexpected error")
            lines = ["that went wrong; the bot's log says how"]
        self.outbox.post(speaker.nick, lines, is_urgent=request.is_from_operator)
