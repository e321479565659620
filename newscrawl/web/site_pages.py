"""The pages about sites: their health, their coverage, and one site in full."""

from contextlib import suppress
from dataclasses import dataclass

from werkzeug.exceptions import NotFound

from newscrawl.corpus import charts
from newscrawl.corpus.activity import Failure, last_stored, some_failures
from newscrawl.corpus.citations import Citation
from newscrawl.corpus.selection import NotCrawledError
from newscrawl.web import asking
from newscrawl.web.asking import Paging
from newscrawl.web.rendering import Renderer
from newscrawl.web.site_rows import ORDERS, STATES
from newscrawl.web.source import Source

SITES_ON_A_PAGE = 50
LATEST_ARTICLES = 8
FAILURES_OF_A_KIND = 3


@dataclass(frozen=True, slots=True)
class SitePages:
    source: Source
    render: Renderer

    def overview(self) -> str:
        state, order = asking.choice("state", STATES), asking.choice("sort", ORDERS) or "attention"
        part, paging = asking.text("name").casefold(), Paging.asked(SITES_ON_A_PAGE)
        survey = self.source.fresh_survey()
        rows = [row for row in survey.sites.values() if state in ("", row.state) and part in row.name.casefold()]
        rows.sort(key=ORDERS[order])
        paging = paging.among(len(rows))
        return self.render("overview.html", survey=survey, rows=paging.cut(rows), paging=paging, order=order)

    def coverage(self) -> str:
        paging, survey = Paging.asked(SITES_ON_A_PAGE), self.source.fresh_survey()
        rows = sorted(survey.sites.values(), key=lambda row: -row.gaps)
        paging = paging.among(len(rows))
        return self.render(
            "all_coverage.html",
            survey=survey,
            sites=[survey.coverage_of(row.name) for row in paging.cut(rows)],
            gaps=[row.gaps for row in rows if row.gaps],
            paging=paging,
        )

    def site(self) -> str:
        name, survey = asking.text("name"), self.source.fresh_survey()
        if name not in survey.sites:
            raise NotFound("No site has this name. The overview lists them all.")
        covered = survey.coverage_of(name)
        reasons = [reason for reason, _ in covered.total.reasons() if charts.series_of(reason) == "failed"]
        latest: list[Citation] = []
        failures: list[Failure] = []
        with suppress(NotCrawledError), self.source.opened() as index:
            latest = index.ledger.read(last_stored, name, LATEST_ARTICLES)
            failures = index.ledger.read(some_failures, name, reasons, FAILURES_OF_A_KIND)
        return self.render(
            "site.html", survey=survey, row=survey.sites[name], covered=covered, latest=latest, failures=failures
        )
