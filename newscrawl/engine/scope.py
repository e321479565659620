"""Which links one run of a site may request, judged without a request."""

from collections.abc import Collection

from newscrawl.config.settings import ScrapySection
from newscrawl.config.site import Site
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link, Origin
from newscrawl.urls import host_of, identity, is_within


class Scope:
    """A site's hosts, URL rules, dates and depth, applied to links and redirects."""

    def __init__(self, site: Site, settings: ScrapySection, wrong_hints: Collection[str] = ()) -> None:
        """`wrong_hints` may grow during the run."""
        self._site, self._wrong_hints = site, wrong_hints
        self._samples: set[str] = set()
        self._longest_url, self._deepest = settings.URLLENGTH_LIMIT, settings.DEPTH_LIMIT
        self._hosts = {site.host}
        self.slow_pattern: Drop | None = None

    def adopt(self, url: str) -> None:
        """The start page has redirected to `url`, so the site is there as well."""
        self._hosts.add(host_of(url))

    def admit_sample(self, url: str) -> None:
        """No hint rules this link out."""
        self._samples.add(identity(url))

    def is_sample(self, url: str) -> bool:
        return bool(self._samples) and identity(url) in self._samples

    def contains(self, url: str) -> bool:
        return any(is_within(url, host) for host in self._hosts)

    def screen(self, link: Link) -> Drop | None:
        """Never raises: it runs inside transactions that other sites share."""
        try:
            return self.slow_pattern or self._rejection(link)
        except Drop as drop:
            self.slow_pattern = drop
            return drop

    def _rejection(self, link: Link) -> Drop | None:
        site = self._site
        if is_start(link):
            return None
        if 0 < self._longest_url < len(link.url):
            return Drop(Reason.IGNORED, f"is longer than URLLENGTH_LIMIT, {self._longest_url} characters")
        if 0 < self._deepest < link.depth:
            return Drop(Reason.IGNORED, f"is more than DEPTH_LIMIT, {self._deepest} links, from the start")
        # A linked page outside `include` may still lead to pages inside it.
        omitted = None if link.origin is Origin.PAGE else site.rules.omits(link.url)
        return site.rules.forbids(link.url, link.content is None) or omitted or self._by_hints(link)

    def _by_hints(self, link: Link) -> Drop | None:
        drop = self._site.window.rules_out(link, self._wrong_hints)
        return None if drop and self.is_sample(link.url) else drop

    def screen_redirect(self, link: Link, target: str) -> Drop | None:
        if is_start(link):
            return None
        if link.origin is Origin.PAGE and not self.contains(target):
            return Drop(Reason.OFF_SITE, "is on another site")
        return self._site.rules.forbids(target)


def is_start(link: Link) -> bool:
    return link.origin is Origin.PAGE and link.depth == 0
