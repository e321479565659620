"""A config folder: its two files, checked whole before anything is requested."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from newscrawl import news_please
from newscrawl.config.files import blaming, read_text
from newscrawl.config.fleet import FleetSection
from newscrawl.config.ini import Written, parse_ini
from newscrawl.config.pipelines import is_store
from newscrawl.config.settings import SECTIONS, Settings
from newscrawl.errors import ConfigError
from newscrawl.names import choose, path_in, spelled
from newscrawl.registry import STORES
from newscrawl.save_path.template import PathTemplate

if TYPE_CHECKING:
    from newscrawl.config.site import Site

SETTINGS_FILE = "config.cfg"
SITE_LIST_FILE = "input_data.hjson"
WORKERS_FOLDER = "workers"
SITE_FILE_SUFFIXES = (".hjson", ".json")


@dataclass(frozen=True)
class Configuration:
    """A config folder's settings with the command line's overrides, and the paths and sites that follow."""

    folder: Path
    settings: Settings
    # Site keys from the command line, which outrank both files.
    overrides: Mapping[str, object] = field(default_factory=dict)
    # A folder from the command line, which outranks `working_path`.
    output: Path | None = None
    # Sites named on the command line, which outrank `include_only` and `exclude`.
    only: tuple[str, ...] = ()
    # The name under which this process works for a fleet.
    worker: str | None = None

    @property
    def fleet(self) -> FleetSection:
        """A folder from the command line is a corpus of its own, with its own ledger."""
        return FleetSection() if self.output and self.working_path != self.folder else self.settings.fleet

    @property
    def own_path(self) -> Path:
        """For the files that no other process may write, as workers may share a working folder."""
        return self.working_path / WORKERS_FOLDER / self.worker if self.worker else self.working_path

    @property
    def working_path(self) -> Path:
        return self.output.expanduser().resolve() if self.output else self.resolve(self.settings.files.working_path)

    @property
    def save_base(self) -> Path:
        """What a relative save path is relative to."""
        return self.working_path if self.settings.files.relative_to_start_processes_file else self.folder

    @property
    def save_path(self) -> PathTemplate:
        return PathTemplate(self.settings.files.local_data_directory, self.working_path, self.save_base)

    @property
    def stores(self) -> list[str]:
        """The pipelines that are stores: the built-in ones in the registry's order, and then the user's own."""
        names = self.settings.scrapy.ITEM_PIPELINES
        return [name for name in dict.fromkeys((*STORES, *names)) if name in names and is_store(name)]

    @property
    def site_list(self) -> Path:
        if self.settings.files.url_input:
            return self.resolve(self.settings.files.url_input)
        ours, theirs = self.folder / SITE_LIST_FILE, self.folder / news_please.SITE_LIST
        return theirs if theirs.exists() and not ours.exists() else ours

    def site_list_stamp(self) -> object:
        """Differs after the site list is edited."""
        try:
            statuses = [file.stat() for file in self._site_files()]
        except OSError:
            return None
        return [(each.st_mtime_ns, each.st_size, each.st_ino) for each in statuses]

    def resolve(self, path: str) -> Path:
        return path_in(self.folder, path)

    def read_sites(self, required: bool = True) -> list["Site"]:
        """The sites to crawl. Unless `required`, every listed site: a corpus from the command line has none."""
        # Sites bring in the HTML and XML parsers, which the commands that only read a corpus can do without.
        from newscrawl.config.site_list import parse_site_list
        from newscrawl.config.sites import build_sites, selected

        path = self.site_list
        if not path.exists():
            if not required:
                return []
            raise ConfigError(f"{path} does not exist; `newscrawl init {self.folder}` writes one to fill in")
        entries = []
        for file in self._site_files():
            with blaming(str(file)):
                listed = parse_site_list(read_text(file), may_be_one_entry=file != path)
            entries += [(f"{file}: entry {number}", entry) for number, entry in enumerate(listed, 1)]
        if not required:
            return build_sites(entries, self.folder, self.settings, self.overrides)
        if not entries:
            raise ConfigError(f'{path} lists no site; add one to base_urls, as in {{ url: "https://example.com/" }}')
        sites, files = build_sites(entries, self.folder, self.settings, self.overrides), self.settings.files
        with blaming("--site" if self.only else f"{self.folder / SETTINGS_FILE}: [Files]"):
            sites = selected(sites, self.only or files.include_only, () if self.only else files.exclude)
            if not sites:
                raise ValueError("include_only and exclude leave no site")
        return sites

    def sites_at(self, urls: Sequence[str]) -> list["Site"]:
        """Sites for URLs given on the command line."""
        from newscrawl.config.sites import build_sites

        return build_sites(
            ((f"URL {number}", url) for number, url in enumerate(urls, 1)), self.folder, self.settings, self.overrides
        )

    def sites_to_crawl(self, urls: Sequence[str]) -> list["Site"]:
        """As `sites_at`, but articles are gathered by host, unless the user has chosen a crawler that finds links."""
        from newscrawl.config.given import entries_for
        from newscrawl.config.sites import build_sites

        if (crawler := self.overrides.get("crawler")) not in (None, "Download"):
            return self.sites_at(urls)
        numbers = {url: number for number, url in enumerate(urls, 1)}
        entries = entries_for(urls, all_are_articles=bool(crawler))
        placed = ((str(each.get("name") or f"URL {numbers[str(each['url'])]}"), each) for each in entries)
        return build_sites(placed, self.folder, self.settings, self.overrides)

    def unlisted_site(self) -> "Site":
        """A stand-in with the settings of any site that no entry covers. It is yet to get a name and an address."""
        (site,) = self.sites_at(["http://unlisted.invalid/"])
        return site

    def _site_files(self) -> list[Path]:
        """The site list, or the files in and below it if it is a folder."""
        path = self.site_list
        if not path.is_dir():
            return [path]
        files = (each for each in path.rglob("*") if each.suffix.lower() in SITE_FILE_SUFFIXES and each.is_file())
        return sorted(each for each in files if not any(part.startswith(".") for part in each.relative_to(path).parts))


def load(folder: Path, profile: str | None = None) -> Configuration:
    """The settings in `folder`, or the defaults if it has no `config.cfg`."""
    folder = folder.expanduser().resolve()
    if folder.is_file():
        raise ConfigError(f"{folder} is a file; give its folder, {folder.parent}")
    path = folder / SETTINGS_FILE
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # For the user's own crawlers, heuristics, extractors and pipelines.
    if not path.exists() and not profile:
        return Configuration(folder, Settings())
    with blaming(str(path)):
        sections = _in_profile(news_please.translate_sections(parse_ini(read_text(path))), profile)
        configuration = Configuration(folder, Settings.model_validate(sections))
    with blaming(f"{path}: [Files] local_data_directory"):
        _ = configuration.save_path
    return configuration


def _in_profile(written: dict[str, dict[str, Written]], profile: str | None) -> dict[str, dict[str, Written]]:
    """The plain sections, with the keys of `[Section:profile]` laid over them."""
    headers = [(name.partition(":")[0], name.partition(":")[2].strip(), keys) for name, keys in written.items()]
    profiles = dict.fromkeys(own for _, own, _ in headers if own)
    if profile and not profiles:
        raise ValueError(f"has no profile {profile!r}; add a section such as [MySQL:{profile}]")
    chosen = profile and choose("profile", profile, profiles)
    sections: dict[str, dict[str, Written]] = {}
    for name, own, keys in sorted(headers, key=lambda header: bool(header[1])):
        section = sections.setdefault(choose("section", name, SECTIONS), {})
        if not own or (chosen and spelled(own, [chosen])):
            for key, value in keys.items():
                section[(spelled(key, section) if own else None) or key] = value
    return sections
