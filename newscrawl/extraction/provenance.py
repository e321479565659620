"""The fields that come from the download and its link, and not from the page's markup."""

from datetime import UTC, datetime, time, timedelta, timezone
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from newscrawl.records import Article, DatePrecision, Link, Locale, Origin, Page
from newscrawl.urls import without_www

_DESCRIBED_LINKS = (Origin.FEED, Origin.NEWS_SITEMAP, Origin.LISTING, Origin.ARCHIVE)
_EARLIEST_ZONE = timezone(timedelta(hours=14))


def add_provenance(article: Article, page: Page, locale: Locale) -> None:
    article.url, article.archive_url = page.url, page.archive_url
    article.date_download = article.date_modify = page.downloaded
    article.source_domain = source_domain(page.url)
    if page.link is None:
        return
    if page.link.origin == Origin.GDELT:
        article.title_rss = "gdelt"
    elif page.link.origin in _DESCRIBED_LINKS:
        article.title_rss = page.link.title
        if article.date_publish is None:
            _add_date(article, page.link, page.downloaded, locale)


def source_domain(url: str | None) -> str | None:
    """A URL's host without `www.`, if it has one."""
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return without_www(host) if host else None


def precision_of(moment: datetime) -> DatePrecision:
    """For a date whose text is not at hand. Exactly midnight nearly always stands for a bare day."""
    return "day" if moment.time() == time.min else "second"


def is_future(moment: datetime, now: datetime) -> bool:
    """A time without a zone is in the future only if it is so everywhere."""
    return moment.replace(tzinfo=moment.tzinfo or _EARLIEST_ZONE) > now.astimezone(UTC)


def _add_date(article: Article, link: Link, downloaded: datetime, locale: Locale) -> None:
    if (published := link.published) is None:
        return
    precision = precision_of(published)
    if locale.timezone and precision != "day":
        # Feeds are often in UTC, while `date_publish` is the publisher's clock time.
        zone = ZoneInfo(locale.timezone)
        published = published.astimezone(zone) if published.tzinfo else published.replace(tzinfo=zone)
    if not is_future(published.replace(tzinfo=None) if precision == "day" else published, downloaded):
        article.date_publish, article.date_source, article.date_precision = published, link.origin.value, precision
