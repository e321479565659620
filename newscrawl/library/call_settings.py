"""From a call's arguments to the configuration and sites that the command line would have made."""

from dataclasses import replace
from pathlib import Path

from newscrawl.config.files import blaming
from newscrawl.config.folder import Configuration, load
from newscrawl.config.pipelines import DATE_FILTER, EXTRACTOR, is_store, with_reservation
from newscrawl.config.settings import ExtractorSection, Settings
from newscrawl.config.site import Site, build_site
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.sites import build_sites
from newscrawl.errors import ConfigError
from newscrawl.library.messages import Call, Crawl, Setup


def configuration_for(setup: Setup, crawl: Crawl | None) -> Configuration:
    if not isinstance(setup.config, Path):
        with blaming("config"):
            configuration = Configuration(Path.cwd(), Settings.model_validate(setup.config))
    elif setup.config.exists():
        configuration = load(setup.config)
    else:
        raise ConfigError(f"config: {setup.config} does not exist; `newscrawl init {setup.config}` writes it")
    settings = with_reading(configuration.settings, crawl) if crawl else configuration.settings
    if crawl and crawl.output:
        return replace(configuration, settings=settings, output=crawl.output)
    steps = with_reservation(settings.scrapy.ITEM_PIPELINES) if crawl else (EXTRACTOR, DATE_FILTER)
    changes = {"ITEM_PIPELINES": tuple(name for name in steps if not is_store(name)), "FEEDS": {}}
    settings = settings.model_copy(update={"scrapy": settings.scrapy.model_copy(update=changes)})
    return replace(configuration, settings=settings, output=setup.scratch)


def with_reading(settings: Settings, call: Call) -> Settings:
    with blaming("arguments"):
        section = ExtractorSection.model_validate({**settings.article_master_extractor.model_dump(), **call.reading})
    return settings.model_copy(update={"article_master_extractor": section})


def sites_for(call: Call, configuration: Configuration) -> list[Site]:
    entries = ((f"URL {number}", {**call.keys, "url": url}) for number, url in enumerate(call.urls, 1))
    sites = build_sites(entries, configuration.folder, configuration.settings, {})
    return [replace(site, timeout=call.timeout) for site in sites]


def page_sites(call: Call, settings: Settings) -> dict[str, Site | str]:
    """A site for each URL, or what is wrong with the URL. A mistake in the other arguments is a `ConfigError`."""
    with blaming("arguments"):
        SiteEntry.parse({**call.keys, "url": "https://example.com/"})
    sites: dict[str, Site | str] = {}
    for url in call.urls:
        try:
            with blaming(""):
                site = build_site(SiteEntry.parse({**call.keys, "url": url}), settings)
            sites[url] = replace(site, timeout=call.timeout)
        except ConfigError as error:
            sites[url] = str(error).removeprefix(": url: ")
    return sites
