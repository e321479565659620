"""Several processes on one ledger, in each kind of database."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.archives import WARC_AND_JSON, finished, records
from support.command import wait_until

from newscrawl.config.folder import load
from newscrawl.control.controls import Controls
from newscrawl.control.listener import Listener
from newscrawl.control.sending import deliver
from newscrawl.ledger import commands
from newscrawl.ledger.commands import Answer, Command, Verb
from newscrawl.ledger.members import LEAD
from newscrawl.ledger.opening import exclusive
from newscrawl.stopping import Stop

pytestmark = pytest.mark.slow


def test_orders_stand_until_they_are_lifted(ledger):
    with ledger.transaction() as connection:
        assert [commands.set_pause(connection, True, who) for who in ("ada", "ben")] == [True, False]
        assert [commands.set_rush(connection, site, True, "ada") for site in ("Ёж", "ёж", "Ёж")] == [True, True, False]
        assert [commands.set_rush(connection, "ёж", False, "ada") for _ in range(2)] == [True, False]
    orders = ledger.read(commands.standing_orders)
    assert (orders.pause.sender, orders.rushed) == ("ada", {"Ёж"})


def test_a_late_answer_does_not_pass_for_that_of_the_next_command(ledger):
    with ledger.transaction() as connection:
        (first,) = commands.send(connection, Command(Verb.UPLOAD, "ada"), [LEAD]).values()
        commands.withdraw(connection, [first])
        (second,) = commands.send(connection, Command(Verb.GRAB, "ada", ["Ёж"]), [LEAD]).values()
        assert (commands.take(connection, first), commands.reply(connection, first, Answer())) == (False, False)
    assert ledger.read(commands.untaken, LEAD) == {second: Command(Verb.GRAB, "ada", ["Ёж"])}
    assert ledger.read(commands.untaken, "ada") == {}


def test_listening_outlives_a_ledger_that_cannot_be_read_and_a_command_that_it_does_not_know(
    corpus, fleet_section, caplog
):
    configuration = load(corpus.configure(Fleet=fleet_section).folder)

    def rename(ledger, old, new):
        with ledger.transaction() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    def operate(ledger):
        rename(ledger, "orders", "away")
        wait_until(lambda: "Commands cannot be taken for now" in caplog.text)
        rename(ledger, "away", "orders")
        return deliver(ledger, Command("dance", "ada"), [LEAD], patience=60)

    stop = Stop()

    async def listen(listener, ledger):
        listener.attach(stop, is_daemon=True)
        return await asyncio.to_thread(operate, ledger)

    with exclusive(configuration) as ledger, Listener(configuration, ledger) as listener:
        answers = asyncio.run(listen(listener, ledger))
    assert not stop.is_requested
    assert answers == {LEAD: Answer.of("this release of newscrawl has no command 'dance'", went_well=False)}


def test_a_command_reaches_a_process_that_is_starting_and_one_that_is_stuck_is_not_waited_for(corpus):
    configuration = load(corpus.configure().folder)

    stop = Stop()

    async def hang(listener, answers):
        listener.attach(stop, is_daemon=True)
        return answers.result(60)

    with exclusive(configuration) as ledger, ThreadPoolExecutor() as threads:
        answers = threads.submit(deliver, ledger, Command(Verb.ROTATE, "ada"), [LEAD], patience=2)
        wait_until(lambda: ledger.read(commands.untaken, LEAD))
        with Listener(configuration, ledger) as listener:
            (line,) = asyncio.run(hang(listener, answers))[LEAD].lines
    assert "stuck" in line
    assert not stop.is_requested


def test_a_fleet_is_paused_rotated_and_stopped_as_one(postgresql, redis, serve, corpus):
    webs = [serve(), serve()]
    for number, web in enumerate(webs):
        web.with_feed(web.publish(range(100 * number, 100 * number + 60)))
    sites = ({"url": web.url("/feed"), "name": f"site {number}", "daemonize": "1d"} for number, web in enumerate(webs))
    corpus.sections["Fleet"] = {"ledger": postgresql.new_url(), "broker": redis.new_url(), "sites_per_worker": 1}
    corpus.configure(*sites, Scrapy={"ITEM_PIPELINES": WARC_AND_JSON, "DOWNLOAD_DELAY": 0.3}, Warc={"move_to": "ready"})
    workers = [corpus.start("worker", "--name", name) for name in ("ada", "ben")]
    lead = corpus.start()
    wait_until(lambda: all(web.requested("/news") for web in webs))

    controls = Controls(load(corpus.folder), "tester")
    assert corpus.run("ctl", "pause").out == "the lead, ada, ben: Paused.\n"
    requested = [path for web in webs for path in web.requested("/news")]
    wait_until(lambda: len(corpus.articles()) == len(requested))
    assert [line.partition(" newscrawl-")[0] for line in controls.rotate().lines] == ["ada: Finished", "ben: Finished"]
    assert controls.move().went_well
    archived = {each.path for each in records(*(corpus.folder / "ready").iterdir())}
    assert (archived > set(requested), finished(corpus.folder)) == (True, [])

    assert controls.stop().lines == ["the lead, ada, ben: Stopped. The next run continues from here."]
    for process in (lead, *workers):
        assert "ERROR" not in process.finish().err
    assert sum(len(web.requested("/news")) for web in webs) == len(requested) < 120
    assert f"{len(requested)} the same" in corpus.run("reextract").out
