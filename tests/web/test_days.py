"""The kinds of day and the sources on the dashboard."""

from support.shelf import Shelf

from newscrawl.config.folder import load
from newscrawl.ledger.opening import open_ledger
from newscrawl.records import Origin


def test_each_site_is_judged_by_its_own_dates(corpus, dashboard):
    corpus.configure(
        "https://gazette.example/",
        {"url": "https://wire.example/", "start_date": "2024-03-30"},
        DateFilter={"start_date": "2024-03-01", "end_date": "2024-03-31"},
    )
    with open_ledger(load(corpus.folder)) as ledger:
        shelf = Shelf(ledger)
        stored = [shelf.article(published="2024-03-30")]
        shelf.store_listed(stored, {Origin.FEED: stored})
        for site in ("gazette.example", "wire.example"):
            shelf.reach(("2024-03-30", "2024-03-31"), origin=Origin.FEED, site=site)
    served = dashboard().wait_for_count()

    everything = served.get("/coverage")
    assert everything.texts("#days li") == ["1 covered", "3 covered but empty", "29 not reached"]
    assert everything.texts(".figures dd")[-2:] == ["1", "at 1 of 2 sites; 29 days not reached"]
    assert everything.texts(".totals td:nth-last-child(2)") == ["29", "0"]
    site = served.get("/site", name="gazette.example")
    assert "Not reached by any source: 2024-03-01 to 2024-03-29" in site.texts("#days p")
    assert site.texts("#sources tr > *")[4:] == ["feed", "1", "1", "2024-03-30 to 2024-03-31"]
