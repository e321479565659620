"""Prints a coverage report. The summary comes last, where it stays on the screen."""

import click

from newscrawl.cli.tables import show_table
from newscrawl.corpus.coverage import Coverage, CoverageCounts, share
from newscrawl.text import counted, plain_line

# Laid out by hand: there can be many thousands of these rows, and rich takes a millisecond for each.
_PERIOD_ROW = "  {:10} {:>9} {:>9} {:>9} {:>10}   {}"
_SUMMARY = ("Site", "Found", "Stored", "Dropped", "Waiting", "Undated", "Paywalled", "Gaps")


def show_coverage(report: Coverage) -> None:
    head = _PERIOD_ROW.format(report.by.capitalize(), "Found", "Stored", "Waiting", "Paywalled", "Dropped")
    for site in report.sites:
        if site.periods:
            rows = (_period_row(period, counts) for period, counts in site.periods.items())
            click.echo("\n".join([click.style(plain_line(site.site), bold=True), head, *rows, ""]))

    summary = [_summary_row(plain_line(site.site), site.total, len(site.gaps)) for site in report.sites]
    if len(summary) != 1:
        summary.append(_summary_row("All sites", report.total, sum(len(site.gaps) for site in report.sites)))
    show_table(_SUMMARY, summary)
    if report.total.dropped:
        click.echo(f"\nDropped: {report.total.dropped_by_reason()}")
    if gaps := [f"  {plain_line(site.site)}: {gap}" for site in report.sites for gap in site.gaps]:
        click.echo("\n".join(["\nGaps, where a site that normally publishes has nothing:", *gaps]))
    if report.unplaced:
        click.echo(f"\nLeft out: {counted(report.unplaced, 'link')}, dropped or waiting, of unknown date or language.")


def _period_row(period: str, counts: CoverageCounts) -> str:
    numbers = (f"{each:,}" for each in (counts.found, counts.stored, counts.waiting, counts.paywalled))
    return _PERIOD_ROW.format(period, *numbers, counts.dropped_by_reason())


def _summary_row(name: str, counts: CoverageCounts, gaps: int) -> list[str]:
    numbers = (f"{each:,}" for each in (counts.found, counts.stored, sum(counts.dropped.values()), counts.waiting))
    return [name, *numbers, share(counts.undated, counts.stored), share(counts.paywalled, counts.stored), str(gaps)]
