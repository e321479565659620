"""Which records of a WARC file are wanted, and which site's settings apply to each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from newscrawl.config.digests import digests
from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.discovery.window import DateWindow
from newscrawl.drops import Drop
from newscrawl.errors import ConfigError
from newscrawl.spiders.watch.keys import WatchKeys
from newscrawl.text import hash64
from newscrawl.urls import host_of, path_of, root_of
from newscrawl.warc.input.files import WarcFile

# The parts of a site's configuration that have no say in what becomes of a record.
_FOR_REQUESTS = ("robots", "limit", "access", "headers")


class RecordFilter:
    """Decides which records are wanted, and which site each belongs to.

    `hosts` are as `host_of` gives them. `window` outranks the configured dates.
    """

    def __init__(self, configuration: Configuration, hosts: Sequence[str], listed: bool, window: DateWindow) -> None:
        if window.is_empty:
            raise ConfigError(f"--since {window.start:%Y-%m-%d} is after --until {window.end:%Y-%m-%d}")
        self.given_hosts, self.listed, self.window = hosts, listed, window
        unlisted, sites = configuration.unlisted_site(), configuration.read_sites(required=listed)
        self._unlisted = self._fitted(unlisted)
        self._entries: defaultdict[str, list[Site]] = defaultdict(list)
        for site in map(self._fitted, sites):
            for host, url in {host_of(url): url for url in site.urls}.items():
                self._entries[host].append(replace(site, urls=(url,)))
        self._hosts = frozenset([*hosts, *(self._entries if listed else ())])
        settings = configuration.settings
        terms = [
            [digest for part, digest in digests(site, settings, None).items() if part not in _FOR_REQUESTS]
            for site in (unlisted, *sites)
        ]
        dated = window.start is not None, window.end is not None
        self._digest = hash64(repr((sorted(self._hosts), terms, dated, settings.scrapy.DOWNLOAD_MAXSIZE)))

    def bookmark_name(self, file: WarcFile) -> str:
        """Differs when a file that was read before might give other articles now."""
        return f"{file.identity} {self._digest}"

    def wants(self, url: str) -> bool:
        return not self._hosts or not self._hosts.isdisjoint(_hosts_above(url))

    def site_of(self, url: str) -> Site:
        """Of the entries for the nearest host: one whose rules allow `url`, then the one nearest in path."""
        for host in _hosts_above(url):
            if entries := self._entries.get(host):
                return max(entries, key=lambda site: (not refusal(site, url), _shared_path(site.url, url)))
        return replace(self._unlisted, name=host_of(url), urls=(root_of(url),))

    def _fitted(self, site: Site) -> Site:
        own = site.window
        window = replace(own, start=self.window.start or own.start, end=self.window.end or own.end)
        # Those keys would have videos downloaded, and reading a file makes no request.
        return replace(site, window=window, keys=None if isinstance(site.keys, WatchKeys) else site.keys)


def refusal(site: Site, url: str) -> Drop | None:
    return site.rules.forbids(url) or site.rules.omits(url)


def _hosts_above(url: str) -> Iterator[str]:
    """The URL's host and then each of its parents, with and without any port."""
    host = host_of(url)
    while host:
        yield host
        name, _, port = host.rpartition(":")
        if port.isdigit():
            yield name
        host = host.partition(".")[2]


def _shared_path(start: str, url: str) -> int:
    section = path_of(start).removesuffix("/")
    return len(section) if path_of(url).startswith(f"{section}/") else 0
