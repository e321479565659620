"""Prints what the corpus tools found. Crawled text passes through `plain_line` on its way to the terminal."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.ledger.schema import Fate
from newscrawl.records import Origin
from newscrawl.text import counted, plain_line

if TYPE_CHECKING:
    from newscrawl.corpus.citations import Citation
    from newscrawl.corpus.differences import DiffPassage
    from newscrawl.corpus.duplicates import Groups
    from newscrawl.corpus.export import Manifest
    from newscrawl.corpus.history import HistoryEntry
    from newscrawl.corpus.search import Results
    from newscrawl.corpus.why import Explanation, LinkHistory

# The characters of unchanged text that are shown on each side of a change.
CONTEXT = 50

_ORIGINS = {
    Origin.GIVEN: "given by you",
    Origin.GDELT: "through GDELT",
    Origin.WARC: "in the WARC file",
    Origin.PAGE: "on the page",
    Origin.WATCHED_PAGE: "as a watched page",
}
_FATES = {
    Fate.QUEUED: "waiting in the queue",
    Fate.TAKEN: "being fetched, or left for the next run",
    Fate.STORED: "stored",
    Fate.SKIPPED: "skipped",
    Fate.RETRY: "failed for now",
    Fate.FAILED: "failed",
}


def show_export(file: Path, manifest: "Manifest") -> None:
    from newscrawl.corpus.export import MANIFEST

    name = click.format_filename(file)
    left_out = f", leaving out {counted(manifest.duplicates_left_out, 'near-duplicate')}" if manifest.unique else ""
    click.echo(f"Wrote {counted(manifest.articles, 'article')} to {name}{left_out}.\nManifest: {name}{MANIFEST}")


def show_results(results: "Results") -> None:
    for hit in results.hits:
        _show_citation(hit)
        pieces = ((plain_line(text), is_match) for text, is_match in hit.snippet.pieces())
        click.echo("".join(click.style(text, "yellow", bold=True) if is_match else text for text, is_match in pieces))
        click.echo()
    shown = f"; these are the best {len(results.hits):,}" if len(results.hits) < results.total else ""
    click.echo(f"Found {counted(results.total, 'article')}{shown}.", err=True)


def show_groups(found: "Groups") -> None:
    for group in found.groups:
        click.secho(plain_line(group[0].title or "(no title)"), bold=True)
        for article in group:
            click.echo(plain_line(f"  {article.date_publish or 'undated':19}  {article.url}"))
        click.echo()
    shown = f"; these are the largest {len(found.groups):,}" if len(found.groups) < found.total else ""
    click.echo(f"Found {counted(found.total, 'group')} of near-duplicates{shown}.", err=True)


def show_explanation(explanation: "Explanation") -> None:
    click.secho(explanation.url, bold=True)
    if article := explanation.article:
        _show_fields(
            ("Stored", f"version {article.version}, {_time(article.stored_at)}"),
            ("Title", article.title),
            ("Published", article.date_publish),
            ("Under", article.url if article.url != explanation.url else None),
            ("File", article.path),
        )
    for sighting in explanation.sightings:
        _show_fields(*_sighting_fields(sighting))
    if explanation.fate is None:
        click.echo("Never found: no feed, sitemap or page that was read led to it.")
        if not explanation.neighbours:
            click.echo("No crawled site is on its host.")
    for site in explanation.neighbours:
        _show_fields(
            ("Site", site.site),
            ("Crawler", site.crawler),
            ("Last run", _time(site.last_run)),
            ("Error", site.last_error),
        )


def show_versions(versions: Sequence["HistoryEntry"]) -> None:
    _show_citation(versions[-1])
    for version in versions:
        click.echo(f"\n{click.style(f'Version {version.version}', bold=True)}, stored {_time(version.stored_at)}")
        for edit in version.edits:
            click.echo(f"  {edit.field}: {counted(edit.words_removed, 'word')} removed, {edit.words_added:,} added")
            click.echo("    " + "".join(_marked(edit.passages)))
        for removal in version.removals:
            click.echo(f"\n{click.style('Taken down', bold=True)}, first seen {_time(removal.seen_at)}")
            for line in filter(None, (removal.detail.partition("; ")[0], removal.title, removal.text)):
                click.echo(f"  {plain_line(line)}")
            if removal.back_at:
                click.echo(f"  Back again {_time(removal.back_at)}")


def _show_citation(article: "Citation") -> None:
    click.secho(plain_line(article.title or "(no title)"), bold=True)
    click.secho(plain_line(f"{(article.date_publish or 'undated')[:10]}  {article.url}"), fg="cyan")


def _show_fields(*fields: tuple[str, str | None]) -> None:
    click.echo()
    for name, value in fields:
        if value:
            click.echo(f"  {name + ':':11}{plain_line(value)}")


def _sighting_fields(link: "LinkHistory") -> Iterator[tuple[str, str | None]]:
    is_start = link.origin is Origin.PAGE and not link.found_on
    place = _ORIGINS.get(link.origin, f"in the {link.origin.replace('_', ' ')}")
    source = "as the site's start page" if is_start else f"{place} {link.found_on or ''}".rstrip()
    listed = {"titled": link.listed_title, "published": link.listed_published, "changed": link.listed_modified}
    drop = link.reason and f"{link.reason}: {link.detail}"
    yield "Site", link.site
    yield "Found", f"{source}, {_time(link.found_at)}"
    yield "Listed as", "; ".join(f"{name} {value}" for name, value in listed.items() if value)
    yield "Visited", _time(link.visited_at) or "never"
    yield "Outcome", _FATES[link.fate] + (f" after {link.attempts} attempts" if link.attempts > 1 else "")
    yield "Last visit" if link.fate is Fate.STORED else "Reason", drop
    yield "Next try", f"in the first run after {_time(link.retry_at)}" if link.retry_at else None


def _marked(passages: Sequence["DiffPassage"]) -> Iterator[str]:
    """As in `git diff --word-diff`, with long unchanged stretches cut out."""
    for at, passage in enumerate(passages):
        text = plain_line(passage.text.replace("\n", " ¶ "))
        if passage.kind == "removed":
            yield click.style(f"[-{text}-]", "red")
        elif passage.kind == "added":
            yield click.style(f"{{+{text}+}}", "green")
        elif len(text) <= 2 * CONTEXT:
            yield text
        else:
            head = f"{text[:CONTEXT].rsplit(' ', 1)[0]} …" if at else ""
            tail = f"… {text[-CONTEXT:].split(' ', 1)[-1]}" if at < len(passages) - 1 else ""
            yield "\n    ".join(filter(None, (head, tail)))


def _time(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC" if moment else None
