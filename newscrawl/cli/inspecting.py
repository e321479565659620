"""`check` and `extract`, which show what a crawl would find, and store nothing."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import config_option, configured, print_json
from newscrawl.errors import ConfigError
from newscrawl.text import counted

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration
    from newscrawl.config.site import Site
    from newscrawl.engine.probe import SiteCheck
    from newscrawl.ledger.listings import ListingState

# Lends the default keys to a saved page whose address is not known.
_NO_ADDRESS = "https://unknown.invalid/"


@click.command()
@config_option
@click.option("--offline", is_flag=True, help="Only validate the two files; make no request.")
def check(folder: Path | None, offline: bool) -> int:
    """Validate a config folder, and say what each site offers."""
    from newscrawl.config.folder import SETTINGS_FILE

    configuration = configured(folder)
    sites = configuration.read_sites()
    settings_file = configuration.folder / SETTINGS_FILE
    click.echo(f"Settings:  {settings_file}" + ("" if settings_file.exists() else " (absent: the defaults apply)"))
    click.echo(f"Site list: {configuration.site_list}\nArticles:  {configuration.save_path.root}")
    if configuration.fleet.ledger:
        _check_fleet(configuration, offline)
    click.echo("Both files are valid.")
    if offline:
        for site in sites:
            click.echo(f"\n{site.name}\n  {_plan(site)}")
        return 0

    from newscrawl.engine.probe import check_sites

    checks = check_sites(configuration, sites)
    for site, found in zip(sites, checks, strict=True):
        click.echo("\n  ".join([f"\n{site.name}", _plan(site), *_findings(found, site)]))
    return int(any(found.error for found in checks))


@click.command()
@click.argument("source", metavar="FILE_OR_URL")
@config_option
@click.option("--url", help="The address that a saved page came from.")
@click.option(
    "--markdown", is_flag=True, help="Print the text as Markdown, with its headings, lists, quotes and links."
)
def extract(source: str, folder: Path | None, url: str | None, markdown: bool) -> None:
    """Print one page's article as JSON. `-` reads standard input.

    If the site list has an entry for the page's site, its keys apply, as in a crawl.
    """
    from newscrawl.config.folder import Configuration
    from newscrawl.config.settings import Settings
    from newscrawl.extraction.builtin import to_markdown
    from newscrawl.extraction.document import Document
    from newscrawl.extraction.page import extract_page
    from newscrawl.records import Page

    is_url = "://" in source
    configuration = configured(folder, bool(folder)) if folder or is_url else Configuration(Path.cwd(), Settings())
    (given,) = configuration.sites_at([source if is_url else url or _NO_ADDRESS])
    site = _entry_for(given, configuration) if folder or is_url else given
    if is_url:
        from newscrawl.engine.probe import download

        page = download(configuration, site, given)
    else:
        try:
            with click.open_file(source, "rb") as file:
                page = Page(url and given.url, file.read())
        except OSError as error:
            raise ConfigError(f"cannot read {source}: {error.strerror}; a URL must start with https://") from None
    if markdown:
        click.echo(to_markdown(Document(page, site.locale)).encode())
        return
    extracted = extract_page(page, site.extraction_options(site=site.name if page.url else None))
    print_json(extracted.article.get_serializable_dict())
    if page.url and (drop := extracted.rejection or site.window.rejection(extracted.article.date_publish)):
        click.echo(f"A crawl would skip this page: {drop}", err=True)


def _entry_for(given: "Site", configuration: "Configuration") -> "Site":
    from newscrawl.discovery.window import DateWindow
    from newscrawl.warc.input.record_filter import RecordFilter

    has_password = bool(given.headers_for(given.url))
    return given if has_password else RecordFilter(configuration, (), False, DateWindow()).site_of(given.url)


def _check_fleet(configuration: "Configuration", offline: bool) -> None:
    from newscrawl.ledger.opening import backend_of, has_ledger

    click.echo(f"Ledger:    {backend_of(configuration)}")
    if configuration.fleet.broker:
        from newscrawl.fleet.broker import Broker

        broker = Broker(configuration.fleet)
        click.echo(f"Broker:    {broker}")
        if not offline:
            broker.check()
    if not offline:
        has_ledger(configuration)


def _plan(site: "Site") -> str:
    """The entry as it was understood."""
    start, end = site.window.start, site.window.end
    parts = [
        site.url + (f" and {len(site.urls) - 1} more" if len(site.urls) > 1 else ""),
        " then ".join(site.crawlers),
        start and f"from {start}",
        end and f"until {end.replace(microsecond=0)}",
        site.limit and f"at most {site.limit} a run",
        site.interval and f"every {site.interval:g} s",
        f"{site.delay:g} s between requests",
    ]
    return "; ".join(str(part) for part in parts if part)


def _findings(found: "SiteCheck", site: "Site") -> list[str]:
    from newscrawl.discovery.listing import ListingKind

    def content(listing: "ListingState") -> str:
        is_index = listing.children and not listing.size
        return counted(len(listing.children), "listing") if is_index else counted(listing.size, "link")

    lines = [
        f"{each.kind}: {each.url} ({content(each)})"
        for each in found.listings
        if each.kind not in (ListingKind.PAGE, ListingKind.API_PAGE, ListingKind.ARTICLE)
    ]
    lines += [f"one article: {each.url}" for each in found.listings if each.kind is ListingKind.ARTICLE]
    # The pages of an API overlap, and their queries say nothing to a user.
    endpoints = (
        each.url.partition("per_page=")[0][:-1] for each in found.listings if each.kind is ListingKind.API_PAGE
    )
    lines += [f"WordPress API: {endpoint}" for endpoint in dict.fromkeys(endpoints)]
    lines += ["and more"] if found.has_more_listings else []
    lines += _period_findings(found, site)
    lines += [f"problem: {problem}" for problem in found.problems]
    lines += [f"falls back from {reason}" for reason in found.fell_back_because]
    return [*lines, f"cannot be crawled: {found.error}" if found.error else f"will be crawled by {found.crawler}"]


def _period_findings(found: "SiteCheck", site: "Site") -> list[str]:
    from newscrawl.discovery.days import named

    so_far = " read so far" if found.has_more_listings else ""
    lines = [
        f"days in the {origin.replace('_', ' ')}s{so_far}: {named(days) or 'unknown until the pages are read'}"
        for origin, days in found.days.items()
    ]
    if found.missing is not None:
        last_ways = ["links"] * ("RecursiveCrawler" in site.crawlers) + ["web archives"] * bool(site.entry.web_archive)
        ways = ", then ".join(filter(None, [found.way, *last_ways])) or "nothing, as the site offers no way"
        lines.append(
            f"plan: {named(found.missing)} by {ways}" if found.missing else "plan: the listings cover the period"
        )
    return lines


COMMANDS = (check, extract)
