"""The pages about sites: their health, their coverage, and one site in full."""

from contextlib import suppress
from dataclasses import dataclass

from werkzeug.exceptions import NotFound

from newscrawl.corpus import charts
from newscrawl.corpus.activity import FailedLink, last_stored, some_failures
from newscrawl.corpus.citations import Citation
from newscrawl.ledger.opening import NotCrawledError
from newscrawl.web import asking
from newscrawl.web.asking import Paging
from newscrawl.web.dashboard_data import DashboardData
from newscrawl.web.rendering import Renderer
from newscrawl.web.site_rows import ORDERS, STATES

SITES_ON_A_PAGE = 50
LATEST_ARTICLES = 8
FAILURES_OF_A_KIND = 3


@dataclass(frozen=True, slots=True)
class SitePages:
    """The dashboard's overview, coverage and site pages."""

    source: DashboardData
    render: Renderer

    def overview(self) -> str:
        state, order = asking.choice("state", STATES), asking.choice("sort", ORDERS) or "attention"
        part, paging = asking.text("name").casefold(), Paging.asked(SITES_ON_A_PAGE)
        figures = self.source.figures()
        rows = [row for row in figures.rows() if state in ("", row.health.state) and part in row.name.casefold()]
        rows.sort(key=ORDERS[order])
        paging = paging.among(len(rows))
        return self.render("overview.html", figures=figures, rows=paging.cut(rows), paging=paging, order=order)

    def coverage(self) -> str:
        paging, figures = Paging.asked(SITES_ON_A_PAGE), self.source.figures()
        rows = sorted(figures.rows(), key=lambda row: -row.totals.gaps)
        paging = paging.among(len(rows))
        return self.render(
            "all_coverage.html",
            survey=figures.survey,
            sites=[figures.survey.coverage_of(row.name) for row in paging.cut(rows)],
            gaps=[row.totals.gaps for row in rows if row.totals.gaps],
            paging=paging,
        )

    def site(self) -> str:
        name, figures = asking.text("name"), self.source.figures()
        if name not in figures.checkup.sites:
            # An article from WARC input may name only the host of its site.
            if len(on_host := [each for each in figures.checkup.sites if each.partition("/")[0] == name]) != 1:
                raise NotFound("No site has this name. The overview lists them all.")
            (name,) = on_host
        covered = figures.survey.coverage_of(name)
        reasons = [reason for reason, _ in covered.total.reasons() if charts.series_of(reason) == "failed"]
        latest: list[Citation] = []
        failures: list[FailedLink] = []
        with suppress(NotCrawledError), self.source.opened() as ledger:
            latest = ledger.read(last_stored, name, LATEST_ARTICLES)
            failures = ledger.read(some_failures, name, reasons, FAILURES_OF_A_KIND)
        return self.render(
            "site.html", figures=figures, row=figures.row(name), covered=covered, latest=latest, failures=failures
        )
