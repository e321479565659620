"""Who is let in, and what a browser is told."""

from base64 import b64encode

import pytest
from support.command import wait_until
from werkzeug import Request
from werkzeug.exceptions import BadRequest

from newscrawl.web.access import AccessGuard

pytestmark = pytest.mark.xdist_group("dashboard")

TOKEN = "correct-horse-battery-staple"


def basic(login):
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:8484"])
def test_loopback_answers_to_its_own_names(filled, host):
    assert filled.get("/", {"Host": host}).status == 200


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "[::2]", ""])
def test_loopback_refuses_any_other_name_and_says_nothing(filled, host):
    for path in ("/", "/metrics", "/nothing"):
        refusal = filled.get(path, {"Host": host, "X-Forwarded-Host": "localhost"})
        assert (refusal.status, refusal.body) == (
            400,
            "This dashboard answers only as localhost or a loopback address.\n",
        )


def test_a_malformed_name_is_refused_by_the_server_and_by_the_gate_behind_it(filled):
    headers = {"Host": "evil.example@localhost", "X-Forwarded-Host": "localhost"}
    # Some releases of waitress refuse it themselves, in their own words.
    refusals = [filled.get(path, headers) for path in ("/", "/metrics", "/nothing")]
    ((status, body),) = {(each.status, each.body) for each in refusals}
    assert status == 400
    assert filled.corpus.folder.name not in body
    assert "<" not in body
    with pytest.raises(BadRequest, match="only as localhost"):
        AccessGuard("127.0.0.1").check(Request({"HTTP_HOST": headers["Host"]}))


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_nothing_can_be_sent(filled, method):
    assert filled.get("/", method=method).status == 405


@pytest.mark.parametrize("path", ["/", "/nothing", "/metrics", "/icon.svg"])
def test_every_answer_confines_the_browser(filled, path):
    headers = filled.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("no-referrer", "nosniff")


def test_another_address_needs_a_good_token(corpus):
    assert "needs a token" in corpus.run("serve", "--port", 0, "--host", "0.0.0.0", expect=2).err
    refusal = corpus.run("serve", "--port", 0, "--host", "0.0.0.0", env={"NEWSCRAWL_TOKEN": "hunter2"}, expect=2).err
    assert "at least 16" in refusal
    assert "hunter2" not in refusal


def test_the_token_admits_prometheus_and_a_browser_and_is_never_shown(corpus, dashboard, browser):
    corpus.configure(Dashboard={"token": TOKEN}, Scrapy={"LOG_LEVEL": "DEBUG"})
    served = dashboard("--host", "0.0.0.0")
    wrong = [basic(f"{TOKEN}:"), basic(f"me:{TOKEN}x"), basic("me:é"), {"Cookie": f"token={TOKEN}"}]
    wrong += [
        {"Authorization": each} for each in ("", "Bearer", f"Bearer {TOKEN[:-1]}", "Basic é", "Basic !", "Digest a=b")
    ]
    assert {served.get(path, headers).status for headers in wrong for path in ("/", "/metrics", "/nothing")} == {401}
    assert served.get("/", token=TOKEN).status == 401
    prometheus = {"Authorization": f"Bearer {TOKEN}", "Host": "crawler.example"}
    wait_until(lambda: served.get("/metrics", prometheus).status == 200)

    with browser.new_context(http_credentials={"username": "me", "password": TOKEN}) as context:
        page = context.new_page()
        page.goto(served.root)
        page.get_by_role("link", name="Coverage").click()
        assert page.inner_text("h1") == "Coverage"
        assert TOKEN not in page.url + page.content()
    run = served.process.stop()
    assert TOKEN not in run.out + run.err
