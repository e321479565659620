"""What each site's crawls were asked for. A corpus from the command line has this nowhere but in its ledger."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, select

from newscrawl.discovery.days import ONE_DAY
from newscrawl.ledger.schema import sites


@dataclass(frozen=True, slots=True)
class CrawlTerms:
    """A crawl's host and dates, and the day of its run on the site's calendar. The fields are columns of `sites`."""

    host: str
    first_day: date | None
    last_day: date | None
    run_day: date

    def after(self, earlier: "CrawlTerms | None") -> "CrawlTerms":
        """Crawls that have a start add up to one period, as when a corpus is built month by month."""
        if not (earlier and earlier.first_day and self.first_day):
            return self
        last_day = self.last_day and max(self.last_day, earlier.last_day or earlier.run_day - ONE_DAY)
        return CrawlTerms(self.host, min(self.first_day, earlier.first_day), last_day, self.run_day)


def terms_of(site: Row[Any]) -> CrawlTerms | None:
    """None for WARC input, and for a site that 0.1.0 was the last to crawl."""
    return CrawlTerms(site.host, site.first_day, site.last_day, site.run_day) if site.run_day else None


def terms_by_name(connection: Connection) -> dict[str, CrawlTerms]:
    rows = connection.execute(select(*sites.c["name", "host", "first_day", "last_day", "run_day"]))
    return {row.name: terms for row in rows if (terms := terms_of(row))}
