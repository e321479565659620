"""What each source listed, and the estimate of what none did."""

import json
from collections import Counter
from datetime import date, datetime
from random import Random
from statistics import mean

import pytest
from support.pages import feed, hub

from newscrawl.corpus.sources import NAMES, missing
from newscrawl.discovery.days import DayRange
from newscrawl.ledger import intake, schema
from newscrawl.ledger.origins import BITS, INCOMPLETE
from newscrawl.ledger.reach import Reach
from newscrawl.records import Link, Origin

MARCH = DayRange(date(2024, 3, 1), date(2024, 3, 31))
BOTH = Reach({"feed": [MARCH], "sitemap": [MARCH]})
FEED, SITEMAP = BITS[Origin.FEED], BITS[Origin.SITEMAP]


def on_one_day(counts):
    return Counter({(MARCH.first, bits): count for bits, count in counts.items() if bits})


def test_every_origin_has_a_bit_of_its_own_and_a_name():
    assert set(BITS) == set(NAMES) == set(Origin)
    assert sum([INCOMPLETE, *BITS.values()]).bit_count() == len(Origin) + 1


def test_the_report_counts_what_each_source_listed_and_estimates_the_rest(shelf):
    # The sitemap lacks every fourth story, and the sections every third. So every twelfth is in neither.
    truth = {number: shelf.article(published=f"2024-03-{number // 12 + 1:02}") for number in range(240)}
    sitemap, sections = ([each for at, each in truth.items() if at % step] for step in (4, 3))
    # The sitemap does not reach their days, so they say nothing about what it leaves out.
    later = [shelf.article(published="2024-03-25") for _ in range(50)]
    stored = [each for at, each in truth.items() if at % 12] + later
    shelf.store_listed(stored, {Origin.SITEMAP: sitemap, Origin.SECTION: sections + later})
    shelf.reach(("2024-03-01", "2024-03-20"))
    shelf.reach(("2024-03-01", "2024-03-31"), origin=Origin.SECTION)
    shelf.reach(origin=Origin.FEED)

    (site,) = json.loads(shelf.run("report", "--json").stdout)["sites"]
    counts = {each["source"]: (each["listed"], each["alone"]) for each in site["sources"]}
    assert counts == {"feed": (0, 0), "sitemap": (180, 60), "section": (210, 90)}
    assert site["missing"]["estimate"] == 20
    assert 10 < site["missing"]["at_least"] < 20
    text = " ".join(shelf.run("report").stdout.split())
    assert "feed 0 0 no day sitemap 180 60 2024-03-01 to 2024-03-20 sections 210 90" in text
    assert "sections and sitemap (2024-03-01 to 2024-03-20), it still lacks about 20 articles, and at least" in text
    assert shelf.coverage(until=datetime(2024, 3, 10, 23)).sites[0].missing.estimate == 10


def test_origins_that_are_offered_together_are_all_kept(shelf):
    def offer(*origins):
        with shelf.ledger.transaction() as connection:
            links = [Link("https://gazette.example/a", origin) for origin in origins]
            intake.add(connection, intake.Intake(1, 0, 0, lambda _: None), links)
            return connection.execute(schema.links.select()).one().origins

    assert offer(Origin.FEED, Origin.SITEMAP) == FEED | SITEMAP
    assert offer(Origin.PAGE, Origin.FEED) == FEED | SITEMAP | BITS[Origin.PAGE]


def test_a_crawl_counts_an_article_once_for_each_source_that_leads_to_it(corpus, web):
    web.with_sitemap(web.publish(range(5)))
    web.publish([5])
    web["/short"] = web.routes["/news/3"].replace(
        "</head>", f'<link rel="canonical" href="{web.url("/news/3")}"></head>'
    )
    web["/feed"] = feed(map(web.url, ["/short", "/news/4", "/news/5"]))
    web["/"] = hub([], feeds=["/feed"])
    corpus.configure(web.url()).run()
    (site,) = json.loads(corpus.run("report", "--json").out)["sites"]
    counts = {each["source"]: (each["listed"], each["alone"]) for each in site["sources"] if each["listed"]}
    assert (site["total"]["stored"], counts) == (6, {"feed": (3, 1), "sitemap": (5, 3)})


@pytest.mark.parametrize(("size", "shares"), [(120, (0.6, 0.5)), (400, (0.9, 0.3)), (2000, (0.4, 0.4))])
def test_the_estimate_is_true_on_average_and_its_bound_holds(size, shares):
    chance, trials = Random(0), []
    for _ in range(200):
        drawn = Counter(
            FEED * (chance.random() < shares[0]) | SITEMAP * (chance.random() < shares[1]) for _ in range(size)
        )
        trials.append((missing(on_one_day(drawn), BOTH, MARCH), drawn[0]))
    assert mean(found.estimate for found, _ in trials) == pytest.approx(mean(truth for _, truth in trials), rel=0.07)
    assert mean(found.at_least <= truth for found, truth in trials) >= 0.92


def test_what_a_third_source_found_is_not_missing():
    counts = {FEED: 50, SITEMAP: 40, FEED | SITEMAP: 99}
    assert missing(on_one_day(counts), BOTH, MARCH).estimate == 20
    assert missing(on_one_day(counts | {BITS[Origin.PAGE]: 15}), BOTH, MARCH).estimate == 5
    assert "no sign of missing" in str(missing(on_one_day(counts | {BITS[Origin.PAGE]: 30}), BOTH, MARCH))


@pytest.mark.parametrize(
    ("reach", "bits", "count", "reason"),
    [
        (None, FEED | SITEMAP, 50, "no source is known to reach"),
        (Reach({"feed": [MARCH]}), FEED, 50, "no two sources reach the same day"),
        (Reach({"feed": [], "sitemap": [MARCH]}), FEED | SITEMAP, 50, "no two sources reach the same day"),
        (BOTH, FEED | SITEMAP, 6, "7 articles in common"),
        (BOTH, FEED | SITEMAP | INCOMPLETE, 50, "7 articles in common"),
    ],
)
def test_it_says_why_there_is_no_estimate(reach, bits, count, reason):
    found = missing(on_one_day({bits: count, FEED: 20}), reach, MARCH)
    assert found.estimate is None
    assert reason in str(found)
