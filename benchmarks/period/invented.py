"""The kinds of invented site. Each function makes a publisher into one."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from random import Random

from benchmarks.period.languages import LANGUAGES
from benchmarks.period.publisher import Publisher, Stamp, published
from benchmarks.period.stories import Period, Story
from benchmarks.period.theme import UNDATED_PATHS


def whole_sitemap(it: Publisher, stamp: Stamp = published, index_stamp: Stamp | None = None) -> None:
    it.feed()
    it.publish(sections=it.numbered)
    it.sitemap(it.stories, stamp, index_stamp)
    it.site.has_whole_sitemap = True


def lastmod_today(it: Publisher) -> None:
    it.theme.story_path = it.random.choice(UNDATED_PATHS)
    whole_sitemap(it, lambda _: it.now)


def paged_sections(it: Publisher) -> None:
    it.feed()
    it.publish(sections=it.numbered, topics=it.numbered)


def paged_feed(it: Publisher) -> None:
    it.feed(is_paged=True)
    it.publish()


def stopped_sitemap(it: Publisher, days_into_month: int) -> None:
    paged_sections(it)
    it.sitemap([story for story in it.stories if story.day < it.period.first + timedelta(days_into_month)])


def calendar(it: Publisher) -> None:
    it.calendar()
    it.publish()
    it.news_sitemap()


def older_link(it: Publisher, by_cursor: bool) -> None:
    it.theme.story_path, it.theme.has_dated_teasers = it.random.choice(UNDATED_PATHS), False
    it.publish(front=it.older_by_cursor if by_cursor else it.older)


def load_more(it: Publisher, answer: str) -> None:
    it.publish(**{it.random.choice(["front", "sections"]): it.load_more(answer)})


def copies(it: Publisher) -> None:
    it.theme.story_path = it.random.choice([path for path in UNDATED_PATHS if "?" not in path])
    it.publish(sections=it.numbered)
    it.copies()
    it.sitemap(it.stories)
    it.site.has_whole_sitemap = True


def deleted(it: Publisher, only_some: bool) -> None:
    """A third of the stories now lead to the front page, or all but the latest are not found."""
    it.publish(sections=it.numbered)
    it.capture()
    old = [story for story in it.stories if story.day < it.period.last + timedelta(20)]
    it.delete(old[::3] if only_some else old, leaves_redirect=only_some)
    it.feed()
    it.publish(sections=it.numbered)
    it.sitemap(it.stories)


def gone(it: Publisher) -> None:
    paged_sections(it)
    it.capture()
    it.site.answer = None


def feed_only(it: Publisher) -> None:
    """Nothing leads back: no list goes on, and no story links to an older one."""

    def recent(base: str, heading: str, stories: list[Story]) -> None:
        it.first_page(base, heading, [story for story in stories if story in it.stories[:25]])

    it.sticky, it.has_related = [], False
    it.feed()
    it.publish(sections=recent, topics=recent)
    it.site.is_reachable = False


def stale_lastmod(it: Publisher, in_index: bool) -> None:
    """The sitemap is the only way back, and its dates or its index's were frozen before the first story."""
    frozen = it.now - timedelta(it.random.randrange(400, 1500))
    it.has_related = False
    it.publish()
    it.sitemap(it.stories, published if in_index else lambda _: frozen, (lambda _: frozen) if in_index else None)
    it.site.has_whole_sitemap = True


def feed_stamped_today(it: Publisher) -> None:
    """One long feed is the only way back."""
    it.theme.story_path, it.has_related = it.random.choice(UNDATED_PATHS), False
    it.feed(len(it.stories), lambda _: it.now)
    it.publish()


def wrong_url_date(it: Publisher) -> None:
    """Every address holds the month in which the site was set up."""
    month = it.now - timedelta(it.random.randrange(400, 1500))
    it.theme.story_path, it.has_related = f"/{month:%Y/%m}/{{slug}}/", False
    it.publish()
    it.sitemap(it.stories, it.random.choice([published, lambda _: None]))
    it.site.has_whole_sitemap = True


KINDS: dict[str, Callable[[Publisher], None]] = {
    "full-sitemap": whole_sitemap,
    "lastmod-today": lastmod_today,
    "copies": copies,
    "paged-sections": paged_sections,
    "paged-feed": paged_feed,
    "stopped-before": partial(stopped_sitemap, days_into_month=-50),
    "stopped-within": partial(stopped_sitemap, days_into_month=12),
    "calendar": calendar,
    "older-link": partial(older_link, by_cursor=False),
    "older-cursor": partial(older_link, by_cursor=True),
    "more-html": partial(load_more, answer="html"),
    "more-json": partial(load_more, answer="json"),
    "more-html-in-json": partial(load_more, answer="html-in-json"),
    "stale-index": partial(stale_lastmod, in_index=True),
    "stale-lastmod": partial(stale_lastmod, in_index=False),
    "feed-today": feed_stamped_today,
    "wrong-url-date": wrong_url_date,
    "deleted-old": partial(deleted, only_some=False),
    "deleted-some": partial(deleted, only_some=True),
    "gone": gone,
    "feed-only": feed_only,
}


def invent(kind: str, seed: int, period: Period) -> Publisher:
    language = LANGUAGES[(list(KINDS).index(kind) + seed) % len(LANGUAGES)]
    publisher = Publisher(kind, language, Random(f"{kind} {seed}"), period)
    KINDS[kind](publisher)
    return publisher
