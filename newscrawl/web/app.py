"""The dashboard's addresses, and what every answer has in common."""

from importlib.resources import files

from flask import Flask, Response, request
from flask.typing import RouteCallable
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from newscrawl.errors import NewscrawlError
from newscrawl.web import access, metrics
from newscrawl.web.article_pages import ArticlePages
from newscrawl.web.dashboard_data import DashboardData, NotCountedError
from newscrawl.web.rendering import Renderer
from newscrawl.web.site_pages import SitePages

_Answer = tuple[str, int, list[tuple[str, str]]]


def create_app(source: DashboardData, gate: access.AccessGuard) -> Flask:
    app = Flask(__name__, static_folder=None)
    render = Renderer(source)
    sites, articles = SitePages(source, render), ArticlePages(source, render)
    style = _asset("newscrawl.corpus", "style.css") + _asset("newscrawl.web", "dashboard.css")
    icon = _asset("newscrawl.web", "icon.svg")
    views: dict[str, RouteCallable] = {
        "/": sites.overview,
        "/coverage": sites.coverage,
        "/site": sites.site,
        "/search": articles.search,
        "/article": articles.article,
        "/metrics": lambda: _metrics(source),
        "/style.css": lambda: Response(style, mimetype="text/css"),
        "/icon.svg": lambda: Response(icon, mimetype="image/svg+xml"),
    }
    for path, view in views.items():
        app.add_url_rule(path, path, view)

    @app.before_request
    def admit() -> Response | None:
        try:
            gate.check(request)
        except HTTPException as refusal:
            # Not the error page, which names the corpus.
            return _plain(refusal)
        return None

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(access.HEADERS | {"Cache-Control": "private, no-cache"})
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> _Answer:
        return (
            render("error.html", heading=error.name, message=error.description),
            error.code or 500,
            error.get_headers(),
        )

    @app.errorhandler(NewscrawlError)
    def unavailable(error: NewscrawlError) -> _Answer:
        return explain(ServiceUnavailable(str(error)))

    @app.errorhandler(NotCountedError)
    def counting(_: NotCountedError) -> _Answer:
        return render("counting.html"), 503, [("Refresh", "2"), ("Retry-After", "2")]

    return app


def _metrics(source: DashboardData) -> Response:
    try:
        figures = source.figures()
    except NewscrawlError as error:
        return _plain(ServiceUnavailable(str(error)))
    if problem := source.problem:
        # Old figures would pass for a healthy crawl. This way, Prometheus marks the target as down.
        return _plain(ServiceUnavailable(str(problem)))
    return Response(figures.checkup.metrics + figures.survey.metrics, content_type=metrics.CONTENT_TYPE)


def _plain(error: HTTPException) -> Response:
    return Response(f"{error.description}\n", error.code, error.get_headers(), mimetype="text/plain")


def _asset(package: str, name: str) -> bytes:
    return (files(package) / "templates" / name).read_bytes()
