"""Builds the sites of a crawl from entries, gives each a unique name, and merges duplicates."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from newscrawl.config.files import blaming
from newscrawl.config.settings import Settings
from newscrawl.config.site import Site, build_site
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.web_archives import PUBLIC_ARCHIVES
from newscrawl.errors import ConfigError
from newscrawl.names import choose
from newscrawl.urls import absolute, host_of

logger = logging.getLogger(__name__)


def build_sites(
    entries: Iterable[tuple[str, object]], folder: Path, settings: Settings, overrides: Mapping[str, object]
) -> list[Site]:
    """Each entry comes with its place, for errors. All mistakes are reported at once."""
    sites: dict[str, Site] = {}
    by_job: dict[Site, Site] = {}
    # For entries that would share a name.
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    problems = []
    for place, typed in entries:
        try:
            with blaming(place + _hint_of(typed)):
                entry = _overridden(SiteEntry.parse(typed, folder), overrides)
                for site in _sites_of(entry, settings):
                    _add(site, sites, by_job, numbers, is_named=bool(entry.name))
        except ConfigError as error:
            problems.append(str(error))
    if problems:
        raise ConfigError("\n".join(problems))
    return list(sites.values())


def selected(sites: list[Site], include_only: Sequence[str], exclude: Sequence[str]) -> list[Site]:
    names = dict.fromkeys(site.name for site in sites)
    wanted, unwanted = (
        {name if name in names else choose("site", name, names) for name in typed} for typed in (include_only, exclude)
    )
    return [site for site in sites if site.name in (wanted or names) and site.name not in unwanted]


def _overridden(entry: SiteEntry, overrides: Mapping[str, object]) -> SiteEntry:
    if overrides.get("web_archive") is True:
        # The bare flag names no archive, so a site that names its own keeps them.
        overrides = {**overrides, "web_archive": entry.web_archive or PUBLIC_ARCHIVES}
    return entry.model_copy(update=overrides)


def _sites_of(entry: SiteEntry, settings: Settings) -> Iterator[Site]:
    site = build_site(entry, settings)
    yield site
    if entry.additional_rss_daemon:
        yield replace(site, name=f"{site.name} feed", crawlers=("RssCrawler",), interval=entry.additional_rss_daemon)


def _add(
    site: Site, sites: dict[str, Site], by_job: dict[Site, Site], numbers: Mapping[str, Iterator[int]], is_named: bool
) -> None:
    job = replace(site, name="", interval=None)
    if twin := by_job.get(job):
        logger.warning("%s is listed more than once; it is crawled once, as %s", site.name, twin.name)
        intervals = [each.interval for each in (sites[twin.name], site) if each.interval]
        sites[twin.name] = replace(twin, interval=min(intervals, default=None))
        return
    if site.name in sites:
        if is_named:
            raise ValueError(f"another entry is already named {site.name!r}; give each its own name")
        names = (f"{site.name} #{number}" for number in numbers[site.name])
        site = replace(site, name=next(name for name in names if name not in sites))
    sites[site.name] = by_job[job] = site


def _hint_of(entry: object) -> str:
    """The name or host by which the user will recognise an entry."""
    keys = entry if isinstance(entry, dict) else {"url": entry}
    if (name := keys.get("name")) and str(name).isprintable():
        return f" ({name})"
    url = keys.get("url")
    whole = absolute(url if "//" in url else f"http://{url}") if isinstance(url, str) else None
    return f" ({host_of(whole)})" if whole else ""
