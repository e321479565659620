import random
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from sqlalchemy import event

from newscrawl.corpus.coverage import CoverageCounts, coverage, share
from newscrawl.corpus.gaps import Gap, find_gaps
from newscrawl.corpus.selection import Selection
from newscrawl.drops import Drop, Reason

MONDAY = date(2024, 1, 1)


def day(number):
    return MONDAY + timedelta(number)


def gaps(counts, since=None, until=None):
    daily = {day(number): count for number, count in enumerate(counts) if count}
    return [((gap.first - MONDAY).days, gap.days) for gap in find_gaps(daily, since, until)]


@pytest.fixture
def filled(shelf):
    shelf.add("a", "old", published="2024-03-01T23:00:00-05:00")
    shelf.add("a", "new", published="2024-03-01T23:00:00-05:00", paywalled=True)
    shelf.add("b", published="2024-03-02")
    shelf.add("undated")
    shelf.add("c", site="blatt.example", published="2024-03-02", language="de")
    shelf.store([shelf.article("pending", published="2024-03-02")], confirmed=False)
    shelf.meet("gone", Drop(Reason.STATUS, "404"), published="2024-03-02T10:00:00+01:00")
    shelf.meet("slow", Drop(Reason.TIMEOUT, "30 s", temporary=True), published="2024-03-02")
    shelf.meet("hub", Drop(Reason.NOT_ARTICLE, "a list"))
    shelf.meet("queued", published="2024-04-09")
    return shelf


def test_everything_found_is_counted_once_under_its_site_and_period(filled):
    report = filled.coverage()
    blatt, gazette = report.sites
    assert gazette.periods == {
        "2024-03-01": CoverageCounts(found=1, stored=1, paywalled=1),
        "2024-03-02": CoverageCounts(found=3, stored=1, dropped={"HTTP error": 1, "timeout": 1}),
        "2024-04-09": CoverageCounts(found=1, waiting=1),
        "undated": CoverageCounts(found=2, stored=1, undated=1, dropped={"not an article": 1}),
    }
    assert blatt.total == CoverageCounts(found=1, stored=1)
    assert (report.total.found, report.total.stored, report.periods["2024-03-02"].stored) == (8, 4, 2)
    assert {period: each.found for period, each in filled.coverage("month").periods.items()} == {
        "2024-03": 5,
        "2024-04": 1,
        "undated": 2,
    }


def test_links_that_a_filter_cannot_place_are_owned_up_to(filled):
    dated = filled.coverage(since=datetime(2024, 3, 2), until=datetime(2024, 3, 31))
    assert (dated.total, dated.unplaced) == (CoverageCounts(4, 2, dropped={"HTTP error": 1, "timeout": 1}), 1)
    german = filled.coverage(languages=("de",))
    assert (german.total, german.unplaced) == (CoverageCounts(1, 1), 4)


def test_the_terminal_shows_periods_reasons_and_shares(filled):
    lines = [" ".join(line.split()) for line in filled.run("report").stdout.splitlines()]
    assert "2024-03-02 3 1 0 0 1 HTTP error, 1 timeout" in lines
    assert "gazette.example 7 3 3 1 33.3% 33.3% 0 -" in lines


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [share(part, 100_000) for part in (0, 1, 99_999, 100_000)] == ["0%", "0.1%", "99.9%", "100%"]


def test_a_gap_is_measured_against_the_sites_own_pace():
    assert gaps([20] * 10 + [0] + [20] * 10) == [(10, 1)]
    assert gaps([1] * 14 + [0] * 3 + [1] * 14) == [(14, 3)]
    assert gaps([1] * 14 + [0] + [1] * 14) == []
    assert gaps([3] * 4 + [0] * 4 + [3] * 4) == [(4, 4)]
    weekly = [1, 0, 0, 0, 0, 0, 0]
    assert gaps(weekly * 10 + [0] * 35 + weekly * 10) == [(64, 41)]


@pytest.mark.parametrize("pace", [[1], [2], [1, 3, 2], [12, 20, 9, 15]])
@pytest.mark.parametrize("busy", [1, 30])
@pytest.mark.parametrize("hole", [0, 13, 27])
def test_four_silent_days_are_found_anywhere_in_a_month_despite_a_busy_day(pace, busy, hole):
    counts = (pace * 31)[:31]
    counts[8] *= busy
    counts[hole : hole + 4] = [0] * 4
    (gap,) = find_gaps({day(at): count for at, count in enumerate(counts) if count}, day(0), day(30))
    assert (gap.first, gap.days) == (day(hole), 4)
    assert gap.expected == pytest.approx(4 * sum(pace) / len(pace), rel=0.35)


def test_a_few_articles_say_nothing_of_how_many_a_long_silence_lacks():
    assert find_gaps({day(28): 2, day(29): 2, day(30): 3}, day(0), day(30)) == []
    (gap,) = find_gaps({day(28): 5, day(29): 4, day(30): 5}, day(0), day(30))
    assert str(gap) == "2024-01-01 to 2024-01-28 (28 days): no article"


def test_a_large_weekly_edition_is_no_peak():
    week = [2, 2, 2, 2, 50, 2, 2]
    (gap,) = find_gaps({day(at): count for at, count in enumerate(week * 6 + [0] * 7 + week * 6) if count}, None, None)
    assert gap.expected == sum(week)


def test_weekends_bursts_and_stray_articles_are_not_gaps():
    week = [9, 12, 10, 8, 11, 0, 0]
    assert gaps(week * 8) == []
    assert gaps([*week * 4, 9, 12, 0, 8, 11, 0, 0, *week * 4]) == [(30, 1)]
    assert gaps(([30] + [0] * 29) * 12) == []
    assert gaps([1] + [0] * 900 + week * 8) == []


def test_sites_that_publish_at_random_seldom_have_a_gap():
    chance = random.Random(0)
    years = [Counter(chance.randrange(365) for _ in range(size)) for size in (20, 100, 400, 1500, 4000) * 8]
    assert sum(len(gaps(year[number] for number in range(365))) for year in years) < len(years) / 4


def test_a_site_that_falls_silent_while_others_go_on_has_a_gap(shelf):
    days = {"gazette.example": 30, "blatt.example": 20}
    shelf.store([shelf.article(site=site, published=str(day(at))) for site in days for at in [*range(days[site])] * 2])
    assert [site.gaps for site in shelf.coverage().sites] == [[Gap(day(20), day(28), 9, 18)], []]
    asked = shelf.coverage(since=datetime(2023, 12, 22), until=datetime(2024, 2, 9), sites=("gazette.example",))
    assert asked.sites[0].gaps == [Gap(day(-10), day(-1), 10, 20), Gap(day(30), day(39), 10, 20)]
    assert "blatt.example: 2024-01-21 to 2024-01-29 (9 days): about 18 articles" in shelf.run("report").stdout


@pytest.mark.parametrize("fleet_section", ["sqlite"], indirect=True)
def test_counting_reads_an_index_and_not_the_articles(shelf):
    shelf.add("a", "x", published="2024-03-05")
    plans = []
    with shelf.ledger.transaction(writes=False) as connection:

        @event.listens_for(connection, "before_cursor_execute")
        def explain(_connection, cursor, statement, parameters, *_):
            plans.extend(row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters))

        coverage(connection, Selection(), date(2025, 1, 1))
    assert {"COVERING INDEX" in plan for plan in plans if " articles " in plan} == {True}
