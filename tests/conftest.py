import os
import signal
import sys
from contextlib import ExitStack, closing

import pytest

pytest.register_assert_rewrite("support")

from support.browser import chromium  # noqa: E402
from support.command import Corpus  # noqa: E402
from support.servers import SERVERS, NotInstalledError, RabbitMQ  # noqa: E402
from support.web import Web  # noqa: E402
from support.web_archives import Pywb  # noqa: E402

import newscrawl  # noqa: E402
from newscrawl.config.folder import load  # noqa: E402
from newscrawl.ledger.opening import open_ledger  # noqa: E402
from newscrawl.processes.current import usable_cores  # noqa: E402

# Haystack reads this when it is imported.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
# A shell's background job ignores Ctrl-C, and so would the commands that tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """Tests spend part of their time waiting, which would leave cores idle."""
    return usable_cores() + 1


def pytest_collection_modifyitems(items):
    """Most tests show what they need by their fixtures, and the others carry their mark."""
    for item in items:
        names = {*item.fixturenames, *(mark.args[0] for mark in item.iter_markers("xdist_group"))}
        if "request" in names and hasattr(item, "callspec"):  # A parameter may name a fixture.
            names |= {value for value in item.callspec.params.values() if isinstance(value, str)}
        if not names.isdisjoint([*SERVERS, "rabbitmq", "pywb", "ngircd", "make_fleet", "browser"]):
            item.add_marker(pytest.mark.server)
        if "serve" in names:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    """Loading a config folder puts it on the path, where its modules would hide those of a later test."""
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def serve():
    """Starts a further server each time it is called."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(closing(Web(*arguments, **options)))


@pytest.fixture
def web(serve):
    return serve()


@pytest.fixture
def corpus(tmp_path):
    with closing(Corpus(tmp_path)) as folder:
        yield folder


def _server_fixture(name, kind, scope="session"):
    @pytest.fixture(scope=scope, name=name)
    def running():
        try:
            with kind() as server:
                yield server
        except NotInstalledError as absence:
            (pytest.fail if os.environ.get("NEWSCRAWL_TEST_NO_SKIP") == "1" else pytest.skip)(str(absence))

    return running


mysql, postgresql, elasticsearch, redis = (_server_fixture(name, kind) for name, kind in SERVERS.items())
rabbitmq = _server_fixture("rabbitmq", RabbitMQ)
pywb = _server_fixture("pywb", Pywb)
# While it is open, Playwright holds the thread's event loop.
browser = _server_fixture("browser", chromium, scope="module")


@pytest.fixture(params=["sqlite", "mysql", "postgresql"])
def fleet_section(request):
    """`[Fleet]` for an empty ledger in each kind of database."""
    return {} if request.param == "sqlite" else {"ledger": request.getfixturevalue(request.param).new_url()}


@pytest.fixture
def ledger(corpus, fleet_section):
    corpus.sections["Fleet"] = fleet_section
    with open_ledger(load(corpus.configure().folder)) as opened:
        yield opened


@pytest.fixture
def rechecking(corpus):
    """A corpus that looks again, on every run, at what its feeds still list."""
    corpus.sections["Crawler"] = {"hours_to_pass_for_redownload_by_rss_crawler": 0}
    return corpus


@pytest.fixture(autouse=True, scope="session")
def _engines():
    yield
    newscrawl.close()


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def quick():
    """Settings that wait for no delay and no retry."""
    return {"Scrapy": {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}, "Crawler": {"workers": 1}}
