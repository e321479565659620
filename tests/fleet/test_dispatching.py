"""The lead's decisions, on a real ledger and broker. The tests play the workers."""

import asyncio
import time

import pytest

from newscrawl.config.fleet import FleetSection
from newscrawl.fleet import dispatcher
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.job import Job
from newscrawl.fleet.tasks import Overrides, Report, SiteTask
from newscrawl.ledger import jobs, members
from newscrawl.ledger.database import Ledger
from newscrawl.stats import RunStats
from newscrawl.stopping import Stop


class Desk:
    def __init__(self, ledger, broker):
        self.ledger, self.dispatcher, self.all_stats = ledger, dispatcher.Dispatcher(ledger, broker), []

    def run(self, scenario):
        async def both():
            running = asyncio.create_task(self.dispatcher.run())
            await asyncio.wait_for(scenario(), 60)
            assert not running.done()

        asyncio.run(both())

    def give(self, label, is_urgent=False):
        task = SiteTask(name=label, repeats=is_urgent, overrides=Overrides(), digests={})
        job = Job(label, task, lambda report: self.all_stats.append(report.stats), Stop(), is_urgent)
        return job, asyncio.create_task(self.dispatcher.carry_out(job))

    async def join(self, name, places=1):
        return await self.ledger.call(members.join, name, "here", name, places, 600)

    async def lose(self, name):
        (member,) = (each for each in self.ledger.read(members.everyone) if each.name == name)
        await self.ledger.call(members.remove, member, is_gone=True)

    async def claim(self, label, member_id):
        await until(lambda: label in self.standings())
        job_id = self.standings()[label].id
        assert await self.ledger.call(jobs.claim, job_id, member_id)
        return job_id

    async def report(self, job_id, new, is_finished=False):
        text = Report(stats=RunStats("", "", new=new)).model_dump_json()
        await self.ledger.call(jobs.report, {job_id: text}, is_finished)

    def standings(self):
        return {each.label: each for each in self.ledger.read(jobs.standings)}


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


@pytest.fixture
def desk(tmp_path, redis, monkeypatch):
    monkeypatch.setattr(dispatcher, "TICK", 0.005)
    settings = FleetSection(ledger="unused", broker=(url := redis.new_url()))
    with Ledger(tmp_path) as ledger, redis.client({"db": int(url.rpartition("/")[2])}) as client:
        made = Desk(ledger, Broker(settings, "test"))
        made.messages = lambda: client.lrange("newscrawl-test", 0, -1)
        yield made


def test_a_job_fails_once_it_has_lost_five_workers_in_a_row_without_progress(desk):
    async def scenario():
        job, ended = desk.give("Gazette")
        for attempt in range(10):
            job_id = await desk.claim("Gazette", await desk.join("ada"))
            if attempt == 4:
                await desk.report(job_id, new=3)
                await until(lambda: desk.all_stats)
            assert not job.failure
            await desk.lose("ada")
        await ended
        assert job.failure == "5 workers in a row died or went silent while running it"

    desk.run(scenario)


def test_long_crawls_leave_a_place_for_polls_also_when_a_worker_has_gone(desk):
    async def scenario():
        desk.dispatcher.urgent_demand = 1
        ada, _ = await desk.join("ada", places=2), await desk.join("ben")
        _, (_, second_ended), _ = map(desk.give, ("first", "second", "third"))
        first, second = await desk.claim("first", ada), await desk.claim("second", ada)
        assert set(desk.standings()) == {"first", "second"}

        await desk.lose("ben")
        await until(lambda: desk.standings()["second"].is_recalled)
        assert not desk.standings()["first"].is_recalled
        await desk.report(second, new=2, is_finished=True)
        desk.give("poll", is_urgent=True)
        await until(lambda: set(desk.standings()) == {"first", "poll"})

        await desk.report(first, new=0, is_finished=True)
        await desk.report(await desk.claim("second", ada), new=5, is_finished=True)
        await second_ended
        assert desk.all_stats[-1].new == 7

    desk.run(scenario)


def test_messages_do_not_pile_up_while_no_worker_listens(desk, monkeypatch):
    monkeypatch.setattr(dispatcher, "REPEAT_AFTER", 0)

    async def scenario():
        await desk.join("ada")
        desk.give("Gazette")
        seen = set()
        await until(lambda: seen.update(desk.messages()) or len(seen) >= 5)
        assert len(desk.messages()) <= 1

    desk.run(scenario)


def test_a_job_that_stops_while_it_is_being_offered_ends_and_leaves_nothing(desk, monkeypatch):
    async def scenario():
        job, ended = desk.give("Gazette")
        offer, loop = jobs.offer, asyncio.get_running_loop()

        def stop_and_offer(*arguments):
            loop.call_soon_threadsafe(job.stop.request)
            while not ended.done():
                time.sleep(0.005)
            return offer(*arguments)

        monkeypatch.setattr(jobs, "offer", stop_and_offer)
        await desk.join("ada")
        await ended
        await desk.ledger.call(jobs.standings)
        await until(lambda: not desk.standings())
        assert desk.messages() == []

    desk.run(scenario)


def test_a_report_from_another_release_fails_its_job_and_not_the_lead(desk):
    async def scenario():
        job, ended = desk.give("Gazette")
        job_id = await desk.claim("Gazette", await desk.join("ada"))
        await desk.ledger.call(jobs.report, {job_id: '{"counts": []}'}, is_finished=True)
        await ended
        assert "another release" in job.failure

    desk.run(scenario)
