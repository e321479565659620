"""Prints a coverage report. The summary comes last, where it stays on the screen."""

import click

from newscrawl.cli.tables import show_table
from newscrawl.corpus.coverage import Coverage, CoverageCounts, SiteCoverage, share
from newscrawl.corpus.day_kinds import counted_days
from newscrawl.discovery.days import named
from newscrawl.text import counted, plain_line

# A weekly has hundreds of ranges of empty days. The JSON has them all.
MOST_RANGES = 12
# Laid out by hand: there can be many thousands of these rows, and rich takes a millisecond for each.
_PERIOD_ROW = "  {:10} {:>9} {:>9} {:>9} {:>10}   {}"
_SOURCE_ROW = "  {:14} {:>9} {:>9}   {}"
_SUMMARY = ("Site", "Found", "Stored", "Dropped", "Waiting", "Undated", "Paywalled", "Gaps", "Days not reached")


def show_coverage(report: Coverage) -> None:
    head = _PERIOD_ROW.format(report.by.capitalize(), "Found", "Stored", "Waiting", "Paywalled", "Dropped")
    for site in report.sites:
        if site.periods or site.days:
            rows = [head, *(_period_row(*each) for each in site.periods.items()), ""] if site.periods else []
            name = click.style(plain_line(site.site), bold=True)
            click.echo("\n".join([name, *rows, *_source_lines(site), *_day_lines(site), ""]))

    summary = [
        _summary_row(plain_line(site.site), site.total, len(site.gaps), site.days.counts() if site.days else None)
        for site in report.sites
    ]
    if len(summary) != 1:
        summary.append(
            _summary_row("All sites", report.total, sum(len(site.gaps) for site in report.sites), report.days)
        )
    show_table(_SUMMARY, summary)
    if report.days:
        unknown = sum(site.days is None for site in report.sites)
        click.echo(
            f"\nIn all: {counted_days(report.days)}" + f"; not known for {counted(unknown, 'site')}" * bool(unknown)
        )
    if report.total.dropped:
        click.echo(f"\nDropped: {report.total.dropped_by_reason()}")
    if gaps := [f"  {plain_line(site.site)}: {gap}" for site in report.sites for gap in site.gaps]:
        click.echo(
            "\n".join(["\nGaps, where a site that normally publishes has nothing, or no source has reached:", *gaps])
        )
    if report.unplaced:
        click.echo(f"\nLeft out: {counted(report.unplaced, 'link')}, dropped or waiting, of unknown date or language.")


def _source_lines(site: SiteCoverage) -> list[str]:
    if not site.sources:
        return []
    rows = (_SOURCE_ROW.format(each.name, f"{each.listed:,}", f"{each.alone:,}", each.reached) for each in site.sources)
    return [_SOURCE_ROW.format("Source", "Listed", "Alone", "Reaches"), *rows, f"  {site.missing}", ""]


def _day_lines(site: SiteCoverage) -> list[str]:
    if not (days := site.days):
        return ["  Days: it is not known which of them its sources reach"]
    kinds = (
        ("Covered but empty", days.empty),
        ("Waiting", days.waiting),
        ("Not reached by any source", days.not_reached),
    )
    return [f"  Days: {days}", *(f"  {words}: {named(ranges, MOST_RANGES)}" for words, ranges in kinds if ranges)]


def _period_row(period: str, counts: CoverageCounts) -> str:
    numbers = (f"{each:,}" for each in (counts.found, counts.stored, counts.waiting, counts.paywalled))
    return _PERIOD_ROW.format(period, *numbers, counts.dropped_by_reason())


def _summary_row(name: str, counts: CoverageCounts, gaps: int, days: dict[str, int] | None) -> list[str]:
    numbers = (f"{each:,}" for each in (counts.found, counts.stored, sum(counts.dropped.values()), counts.waiting))
    shares = share(counts.undated, counts.stored), share(counts.paywalled, counts.stored)
    return [name, *numbers, *shares, str(gaps), f"{days['not_reached']:,}" if days else "-"]
