from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from newscrawl.discovery.listing import ListingKind
from newscrawl.ledger.listings import ListingState, recall, remember
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Link, Origin

URL = "https://gazette.example/feed"


@dataclass(frozen=True)
class Place:
    page: int


def test_records_come_back_as_they_were_and_apart_by_site_and_subject(ledger):
    moment = datetime(2024, 3, 5, 9, tzinfo=timezone(timedelta(hours=-3, minutes=-30)))
    link = Link(URL, Origin.FEED, published=moment, modified=datetime(2024, 3, 6), facts={"extras": {"n": [1, "\0"]}})
    source, places = ListingState(URL, ListingKind.FEED, 1, [link], fingerprint=-(2**63)), SiteRecords("place", Place)
    with ledger.transaction() as connection:
        remember(connection, 1, source)
        remember(connection, 1, recall(connection, 1, URL))
        places.remember_each(connection, 1, [URL, "other"], Place(1))
        places.remember(connection, 1, "other", Place(2))
        assert recall(connection, 1, URL) == source
        assert recall(connection, 1, URL).links[0].published.isoformat() == moment.isoformat()
        assert places.recall_each(connection, 1, [URL, "other", "none"]) == {URL: Place(1), "other": Place(2)}
        assert places.recall(connection, 2, URL) is None
