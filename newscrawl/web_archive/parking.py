"""Tells a domain that has been parked or emptied from a site that is failing."""

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop
from newscrawl.extraction.notices import is_refusal
from newscrawl.extraction.page import Extracted, extract_page
from newscrawl.extraction.stand_ins import has_own_date
from newscrawl.fetching.page_loader import LiveLoader
from newscrawl.fetching.reply import ABSENCES
from newscrawl.records import Link
from newscrawl.urls import is_within, root_of
from newscrawl.web_archive.addresses import is_plainly_no_story, names_a_story

LINKS_TRIED = 3


async def is_parked(site: Site, context: CrawlContext) -> bool:
    """Whether the front page is missing, or is no wall and leads to no dated article of the site."""
    try:
        if (front := await _read(root_of(site.url), site, context)) is None:
            return True
        own = dict.fromkeys(url for url in front.links if is_within(url, site.host))
        stories = [url for url in own if names_a_story(url) and not is_plainly_no_story(url)]
        for page in [front, *[await _read(url, site, context) for url in stories[:LINKS_TRIED]]]:
            if page and (_is_wall(page) or (page is not front and has_own_date(page.article))):
                return False
    except Drop as drop:
        # The front page may redirect to a host that is gone.
        return drop.is_host_absent and not site.is_cut_off_by(drop)
    return True


async def _read(url: str, site: Site, context: CrawlContext) -> Extracted | None:
    """None if the page is gone."""
    try:
        page = await LiveLoader().load(Link(url), site, context.fetcher)
    except Drop as drop:
        if drop.status in ABSENCES:
            return None
        raise
    return await context.pool.call(extract_page, page, site.extraction_options(wants_links=True))


def _is_wall(page: Extracted) -> bool:
    return is_refusal(page.suspicion.stand_in.notice if page.suspicion else None, page.article)
