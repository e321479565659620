"""The kinds of day that a crawl leaves behind, for its summary."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import Connection, Date, func, select

from newscrawl.corpus.day_kinds import SiteDays, days_by_site, known_reaches
from newscrawl.corpus.periods import Period
from newscrawl.ledger import outlets
from newscrawl.ledger.schema import Standing, articles
from newscrawl.stats import RunStats

# Beyond this many sites, naming them to the database saves nothing.
MOST_SITES_NAMED = 500


def days_after(connection: Connection, runs: Sequence[RunStats]) -> dict[str, SiteDays]:
    """By the dates of these runs. A site whose reach is not known is left out."""
    asked = {run.site: Period(run.first_day, run.last_day) for run in runs if run.last_day}
    names = {site_id: name for site_id, name in outlets.names_by_id(connection).items() if name in asked}
    reaches = known_reaches(connection, names)
    if not reaches:
        return {}
    day = func.date(articles.c.date_publish, type_=Date)
    start = min(asked[names[site_id]].first or date.min for site_id in reaches)
    query = select(articles.c.site_id, day).where(
        articles.c.standing == Standing.CURRENT, articles.c.date_publish >= datetime.combine(start, datetime.min.time())
    )
    if len(names) <= MOST_SITES_NAMED:
        query = query.where(articles.c.site_id.in_(list(names)))
    stored: defaultdict[str, list[date]] = defaultdict(list)
    for site_id, published in connection.execute(query.group_by(day, articles.c.site_id)):
        if site_id in names:
            stored[names[site_id]].append(published)
    return days_by_site(connection, names, reaches, asked, stored)
