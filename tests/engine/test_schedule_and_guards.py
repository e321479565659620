"""The pure rules behind the daemon, the address guard and the manners."""

import asyncio
import time

import pytest

from newscrawl.config.folder import load
from newscrawl.config.settings import CrawlerSection
from newscrawl.drops import Drop, Reason
from newscrawl.engine import schedule
from newscrawl.fetching.address_guard import is_public
from newscrawl.fetching.capacity import Capacity, PauseGate
from newscrawl.fetching.host import DOWN, Host
from newscrawl.ledger.sites import Health
from newscrawl.stats import RunStats

SETTINGS = CrawlerSection()


@pytest.fixture
def sites(corpus):
    corpus.configure(*({"url": f"site{number}.example", "daemonize": 1000} for number in range(200)))
    return load(corpus.folder).read_sites()


def test_first_runs_are_spread_over_the_start_of_the_interval(sites):
    assert schedule.first_runs(sites, {}, 5000, SETTINGS) == [5000 + number / 2 for number in range(200)]


def test_jitter_is_in_proportion_to_the_interval(sites):
    runs = {schedule.after_run(Health(), site, RunStats("", ""), 0, 30, SETTINGS).next_run for site in sites}
    assert len(runs) == 200
    assert 950 <= min(runs) < max(runs) <= 1050


def test_a_failing_site_retries_sooner_rests_after_ten_failures_and_recovers(sites):
    health, waits = Health(), []
    for error in ["down"] * 11 + [None]:
        health = schedule.after_run(
            health, sites[0], RunStats("", "", error=error), 0, 0, CrawlerSection(daemon_jitter=0)
        )
        waits.append(health.next_run)
    assert waits == [500] * 9 + [86400] * 2 + [1000]


def test_only_public_addresses_are_public():
    private = "127.0.0.1 10.0.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1 fec0::1"
    carried = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not [each for each in f"{private} {carried}".split() if is_public(each)]
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_a_host_that_fails_again_and_again_is_left_alone():
    async def ask():
        host = Host("a.example", 2, 120, Capacity(10, PauseGate()))
        for _ in range(DOWN):
            host.note_failure(Drop(Reason.STATUS, "502", temporary=True))
        async with host.turn(0):
            return time.monotonic()

    with pytest.raises(Drop, match=f"failed {DOWN} times in a row, last with HTTP error: 502"):
        asyncio.run(ask())
