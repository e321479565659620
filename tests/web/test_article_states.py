"""What the article's page says about a text that is partial or was taken down."""

from datetime import UTC, datetime

from support.shelf import Shelf

from newscrawl.ledger.database import Ledger


def test_a_partial_text_and_a_takedown_are_shown(corpus, dashboard):
    with Ledger(corpus.configure().folder) as ledger:
        shelf = Shelf(ledger)
        shelf.add("whole", "The tram ran.")
        shelf.add("teaser", "The ferry", is_partial=True)
        shelf.add("gone", "The bridge fell.", date_removed=datetime(2024, 7, 1, 8, 30, tzinfo=UTC))
    served = dashboard()
    pages = [served.get("/article", url=f"https://gazette.example/{name}") for name in ("whole", "teaser", "gone")]
    assert [each.texts(".badge") for each in pages] == [[], ["Partial text"], ["Taken down"]]
    assert "2024-07-01 08:30:00" in pages[2].texts(".fields dd")
