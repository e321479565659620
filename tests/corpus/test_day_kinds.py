"""Covered, empty, waiting and unreached days, in the report and in a crawl's summary."""

import asyncio
import json
from datetime import date, datetime, timedelta
from random import Random

import pytest

from newscrawl.cli.display import show_days
from newscrawl.config.folder import load
from newscrawl.corpus.day_kinds import KINDS
from newscrawl.drops import Drop, Reason
from newscrawl.engine.period import ShortfallWarner
from newscrawl.ledger import sites
from newscrawl.ledger.terms import CrawlTerms
from newscrawl.records import Origin
from newscrawl.stats import RunStats

SITE = "gazette.example"
MARCH = {"since": datetime(2024, 3, 1), "until": datetime(2024, 3, 31, 23, 59, 59)}
OUTAGE = Drop(Reason.TIMEOUT, "30 s", temporary=True)

on_sqlite = pytest.mark.parametrize("fleet_section", ["sqlite"], indirect=True)


def march(number):
    return date(2024, 3, 1) + timedelta(number - 1)


def publish(shelf, days, site=SITE):
    shelf.store([shelf.article(site=site, published=str(march(each))) for each in days])


def crawl_for(shelf, first, last, run_day=date(2024, 6, 1)):
    with shelf.ledger.transaction() as connection:
        sites.begin_run(connection, SITE, {}, CrawlTerms(SITE, first, last, run_day))


def kinds(shelf, **filters):
    """The ranges of each kind, as days of March."""
    days = shelf.coverage(**filters).sites[0].days
    return {
        kind: [tuple((end - march(0)).days for end in (each.first, each.last)) for each in getattr(days, kind)]
        for kind in KINDS
        if getattr(days, kind)
    }


def period(shelf, *options):
    return tuple(json.loads(shelf.run("report", "--json", *options).stdout)["sites"][0]["days"]["period"].values())


def test_the_three_kinds_are_told_apart_and_an_unreached_day_is_a_gap(shelf):
    crawl_for(shelf, march(1), march(31))
    publish(shelf, [3, 21, 22, 25, 31])
    shelf.reach(("2024-03-21", "2024-03-26"))
    shelf.reach(("2024-03-25", "2024-03-31"), origin=Origin.FEED)
    assert kinds(shelf) == {
        "covered": [(21, 22), (25, 25), (31, 31)],
        "empty": [(23, 24), (26, 30)],
        "not_reached": [(1, 20)],
    }
    text = " ".join(shelf.run("report").stdout.split())
    assert "Days: 2024-03-01 to 2024-03-31: 4 days covered, 7 covered but empty, 20 not reached" in text
    assert "Gaps Days not reached" in text
    assert "gazette.example 5 5 0 0 0% 0% 1 20" in text
    assert "gazette.example: 2024-03-01 to 2024-03-20 (20 days): not reached by any source" in text
    report = json.loads(shelf.run("report", "--json").stdout)
    assert report["days"] == {"covered": 4, "empty": 7, "waiting": 0, "not_reached": 20}
    assert report["sites"][0]["days"]["not_reached"] == [{"first": "2024-03-01", "last": "2024-03-20"}]


@on_sqlite
def test_unreached_days_neither_hide_a_silence_nor_count_as_one(shelf):
    publish(shelf, [*range(11, 20), *range(24, 32)] * 2)
    shelf.reach(("2024-03-11", "2024-03-31"))
    gaps = [(gap.first.day, gap.days, gap.expected, gap.is_reached) for gap in shelf.coverage(**MARCH).sites[0].gaps]
    assert gaps == [(1, 10, None, False), (20, 4, 8, True)]


@on_sqlite
@pytest.mark.parametrize("seed", range(3))
def test_each_day_is_of_the_kind_that_its_own_facts_give(shelf, seed):
    chance = Random(seed)
    reached, stored = (set(chance.sample(range(-5, 37), 25)) for _ in range(2))
    publish(shelf, stored)
    shelf.reach(*((str(march(each)),) * 2 for each in reached))
    found = {at: kind for kind, runs in kinds(shelf, **MARCH).items() for a, b in runs for at in range(a, b + 1)}
    assert found == {
        at: "not_reached" if at not in reached else "covered" if at in stored else "empty" for at in range(1, 32)
    }


@pytest.mark.parametrize(
    ("link", "waiting"),
    [
        ({"published": "2024-03-15T23:00:00-05:00"}, [(14, 16)]),
        ({"published": "2024-03-10", "drop": OUTAGE}, [(10, 11)]),
        ({"modified": datetime(2024, 3, 12)}, [(1, 13)]),
        ({}, [(1, 31)]),
        ({"drop": OUTAGE}, [(11, 31)]),
        ({"origin": Origin.PAGE}, [(11, 31)]),
        ({"drop": Drop(Reason.NOT_ARTICLE, "a list")}, None),
    ],
)
def test_a_day_that_an_unsettled_link_may_belong_to_is_waiting(shelf, link, waiting):
    publish(shelf, range(1, 11))
    shelf.reach(("2024-03-01", "2024-03-31"))
    shelf.meet("late", **link)
    assert kinds(shelf, **MARCH).get("waiting") == waiting


@on_sqlite
def test_with_no_start_date_it_says_from_which_day_on_the_site_is_covered(shelf):
    crawl_for(shelf, None, None, run_day=march(26))
    publish(shelf, [2, 20, 25, 26])
    shelf.reach(("2024-03-20", "2024-03-21"), ("2024-03-24", "2024-03-25"), origin=Origin.FEED)
    assert kinds(shelf) == {"covered": [(20, 20), (25, 25)], "empty": [(21, 21), (24, 24)], "not_reached": [(22, 23)]}
    assert "no start date; covered from 2024-03-20 on" in shelf.run("report").stdout
    shelf.reach((str(date.min), "2024-03-25"))
    assert "no start date; covered from 2024-03-02 on: 3 days covered, 21 covered but" in shelf.run("report").stdout


@on_sqlite
def test_today_and_later_days_are_not_judged(shelf):
    crawl_for(shelf, date(2024, 12, 1), date(2025, 1, 31), run_day=date(2025, 1, 1))
    shelf.reach(("2024-12-01", "2024-12-31"))
    (site,) = shelf.coverage().sites
    assert (str(site.days.period), site.days.not_reached) == ("2024-12-01 to 2024-12-31", [])
    assert str(shelf.coverage(since=datetime(2025, 1, 1)).sites[0].days) == "no day of its period is over"


@on_sqlite
def test_where_the_reach_is_not_known_no_day_is_judged_but_silences_are(shelf):
    crawl_for(shelf, march(1), march(31))
    publish(shelf, [*range(5, 28)] * 2)
    report = shelf.coverage()
    assert (report.days, report.sites[0].days) == (None, None)
    assert [(gap.first.day, gap.days) for gap in report.sites[0].gaps] == [(1, 4), (28, 4)]
    assert "it is not known which of them its sources reach" in shelf.run("report").stdout


@on_sqlite
def test_filters_outrank_the_folders_dates_and_those_the_crawls(shelf):
    shelf.reach()
    crawl_for(shelf, None, None)
    crawl_for(shelf, date(2024, 4, 1), date(2024, 4, 30))
    crawl_for(shelf, march(1), march(31))
    assert period(shelf) == ("2024-03-01", "2024-04-30")
    with (shelf.folder / "config.cfg").open("a") as settings:
        settings.write("\n[DateFilter]\nstart_date = '2024-02-01'\nend_date = '2024-02-20'\n")
    site_list = shelf.folder / "input_data.hjson"
    site_list.write_text(json.dumps({"base_urls": [{"url": f"https://{SITE}/", "end_date": "2024-02-10"}]}))
    assert period(shelf) == ("2024-02-01", "2024-02-10")
    assert period(shelf, "--since", "2024-02-05") == ("2024-02-05", "2024-02-10")
    site_list.write_text("{ base_urls: [")
    assert period(shelf) == ("2024-03-01", "2024-04-30")
    assert "the site list cannot be read" in shelf.run("report").stderr


@on_sqlite
def test_the_summary_of_many_sites_stays_short_and_advises_only_what_is_off(shelf, capsys):
    def summary(**details):
        show_days(
            load(shelf.folder),
            [RunStats(each, "", first_day=march(1), last_day=march(31), **details) for each in names],
        )
        return capsys.readouterr().out

    names = [f"site-{number}.example" for number in range(60)]
    for name in names[:50]:
        shelf.reach(("2024-03-31", "2024-03-31"), site=name)
    publish(shelf, [31], site=names[0])
    text = summary()
    assert text.count("Not reached by any source: 2024-03-01 to 2024-03-30") == 10
    assert "At 50 sites: 1 day covered, 49 covered but empty, 1,500 not reached" in text
    assert text.count("--web-archive") == 1
    assert "--web-archive" not in summary(uses_web_archive=True)


@on_sqlite
def test_a_daemon_names_each_unreached_day_once(shelf, caplog):
    async def poll():
        warner = ShortfallWarner(shelf.ledger)
        for last in (20, 20, 21, 21, 23, 23):
            await warner.check(RunStats(SITE, "", first_day=march(1), last_day=march(last)))

    shelf.reach(("2024-03-11", "2024-03-21"))
    asyncio.run(poll())
    assert [each.partition(". A web archive")[0] for each in caplog.messages] == [
        "gazette.example: not reached by any source: 2024-03-01 to 2024-03-10",
        "gazette.example: not reached by any source: 2024-03-22 to 2024-03-23",
    ]
