"""Tells an archive's articles from the menus and "most read" boxes that its pages repeat.

Links are counted, because an article in such a box appears once more on the page of its own day.
"""

from collections import Counter, deque

from newscrawl.spiders.date_archive.templates import Period

# A story may be listed on two days, so it takes two other periods to condemn a link.
ENOUGH_PERIODS = 3
# Boxes change during a long crawl, so only recent pages count.
RECENT_PERIODS = 5


class RepeatedLinks:
    """Counts the links that the first pages of several periods share, so that they can be left out."""

    def __init__(self, remembered: dict[str, int] | None) -> None:
        # How often each page repeats each link. None until two periods have been compared, in this run or before.
        self.links = None if remembered is None else Counter(remembered)
        self._recent: deque[tuple[Period, Counter[str]]] = deque(maxlen=RECENT_PERIODS)

    @property
    def periods_seen(self) -> int:
        return len(self._recent)

    def observe(self, period: Period, urls: list[str]) -> None:
        """Note the links of a period's first page."""
        if all(period != seen for seen, _ in self._recent):
            self._recent.append((period, Counter(urls)))
            if len(self._recent) > 1:
                self.links = _shared([counts for _, counts in self._recent], by=2)

    def own_links(self, period: Period, urls: list[str]) -> list[str]:
        others = [counts for seen, counts in self._recent if seen != period]
        repeated = _shared(others, by=min(len(others), ENOUGH_PERIODS - 1)) if others else self.links
        return list(Counter(urls) - (repeated or Counter()))


def _shared(pages: list[Counter[str]], by: int) -> Counter[str]:
    """Each link, as many times as at least `by` of the pages have it."""
    return +Counter({url: sorted(page[url] for page in pages)[-by] for url in set().union(*pages)})
