import json
import ssl
import threading
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.certificates import issue_certificates
from support.servers import HOST, PASSWORD
from support.web import Answer

from newscrawl.errors import ConfigError, StoreError
from newscrawl.storage.elasticsearch import BULK
from newscrawl.storage.store import write_each

pytestmark = pytest.mark.xdist_group("elasticsearch")

LOGINS = (f"Basic {b64encode(f'ada:{PASSWORD}'.encode()).decode()}", "ApiKey a2V5")


def as_json(content, status=200):
    return Answer(json.dumps(content), status, content_type="application/json")


def properties(bench):
    index = bench.section["index_current"]
    return bench.server.call("GET", f"/{index}/_mapping")[index]["mappings"]["properties"]


@pytest.fixture
def guarded(bench):
    """Settings for a proxy that demands TLS, a client certificate and a login, as the test server cannot."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content = 401, json.dumps({"error": {"reason": "unable to authenticate"}}).encode()
            if self.headers["Authorization"] in LOGINS:
                with closing(HTTPConnection(HOST, bench.server.port)) as connection:
                    connection.request(self.command, self.path, body, dict(self.headers))
                    answer = connection.getresponse()
                    status, content = answer.status, answer.read()
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_PUT = do_GET  # noqa: N815

    tls = issue_certificates(bench.folder)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=bench.folder / "ca_cert_path")
    context.load_cert_chain(bench.folder / "server.pem")
    context.verify_mode = ssl.CERT_REQUIRED
    with ThreadingHTTPServer((HOST, 0), Proxy) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield {"port": proxy.server_port, "username": "ada", "secret": PASSWORD, **tls}
        proxy.shutdown()


def test_it_logs_in_over_tls_with_a_password_or_a_key(bench, guarded):
    bench.open(**guarded).write(first := bench.entry(1))
    bench.open(**guarded | {"username": None, "secret": None, "api_key": "a2V5"}).write(second := bench.entry(2))
    bench.assert_holds(first, second)


@pytest.mark.parametrize(
    ("keys", "error", "why"),
    [
        ({"secret": "hunter2"}, StoreError, "HTTP 401: unable to authenticate; check username and secret"),
        ({"ca_cert_path": None}, StoreError, "certificate verify failed"),
        ({"host": "localhost"}, StoreError, "mismatch"),
        ({"client_cert_path": "absent.pem"}, ConfigError, "client_cert_path: .*absent.pem does not exist"),
        ({"client_key_path": "ca_cert_path"}, ConfigError, "PEM"),
        ({"api_key": "two\nlines"}, ConfigError, "on one line"),
        ({"mapping": {"properties": ["title"]}}, ConfigError, "mapping: expected"),
        ({"index_current": "news*"}, ConfigError, "one index of its own"),
        ({"index_current": "same", "index_archive": "same"}, ConfigError, "one index of its own"),
        ({"index_current": "Capitals"}, StoreError, "must be lowercase"),
        ({"mapping": {"title": {"type": "string"}}}, StoreError, r"No handler for type \[string\]"),
    ],
)
def test_wrong_settings_fail_at_the_start_and_say_why(bench, guarded, keys, error, why):
    with pytest.raises(error, match=why):
        bench.open(**guarded | keys)


@pytest.mark.parametrize("answer", [Answer("<h1>Hello</h1>"), as_json({}, 500), as_json({"status": "ok"})])
def test_a_server_of_another_kind_is_one_line(bench, web, answer):
    web.otherwise = answer
    with pytest.raises(StoreError, match="not the answer expected"):
        bench.open(port=int(web.host.partition(":")[2]))


@pytest.mark.parametrize(
    ("version", "why"),
    [
        ({"number": "6.8.23"}, "it is version 6.8.23; this needs Elasticsearch 7"),
        ({"number": "2.19.0", "distribution": "opensearch"}, "HTTP 400: unsupported parameters"),
    ],
)
def test_a_server_that_is_too_old_is_named_at_the_start(bench, web, version, why):
    web.otherwise = as_json({"error": {"reason": "unsupported parameters"}}, 400)
    web["/"] = as_json({"version": version})
    with pytest.raises(StoreError, match=why):
        bench.open(port=int(web.host.partition(":")[2]))


def test_a_write_to_a_shard_that_is_down_fails_with_the_servers_reason(bench):
    index = bench.section["index_archive"]
    nowhere = {"settings": {"index.routing.allocation.require._name": "no-such-node"}}
    bench.server.call("PUT", f"/{index}?wait_for_active_shards=0", nowhere)
    try:
        with pytest.raises(StoreError, match="primary shard is not active"):
            bench.open()
    finally:
        bench.server.call("DELETE", f"/{index}")


@pytest.mark.parametrize("is_whole_request", [True, False])
def test_a_busy_server_is_asked_again_after_a_pause_but_not_for_ever(bench, web, monkeypatch, is_whole_request):
    def relay(handler):
        body = handler.body if handler.command == "POST" else None
        with closing(HTTPConnection(HOST, bench.server.port)) as connection:
            connection.request(handler.command, handler.path, body, dict(handler.headers))
            return as_json(json.load(connection.getresponse()))

    rejection = {"status": 429, "error": {"type": "es_rejected_execution_exception"}}
    busy = as_json(rejection, 429) if is_whole_request else as_json({"items": [{"index": rejection}]})
    monkeypatch.setattr("newscrawl.storage.elasticsearch.PAUSES", [0] * 5)
    web.otherwise = relay
    bench.open().open(port=int(web.host.partition(":")[2]))
    web[f"/{bench.section['index_current']}/{BULK}"] = [*[busy] * 5, relay, busy]
    bench.write(first := bench.entry(1))
    with pytest.raises(StoreError, match="HTTP 429: es_rejected"):
        bench.write(bench.entry(2))
    bench.assert_holds(first)


def test_a_reset_that_cannot_delete_says_why(bench):
    bench.write(bench.entry(1))
    bench.server.call("PUT", f"/{bench.section['index_current']}/_block/write")
    with pytest.raises(StoreError, match="blocked"):
        bench.store.reset()


def test_a_users_mapping_outranks_ours_and_is_completed_by_it(bench):
    bench.open(mapping={"dynamic": "strict", "properties": {"title": {"type": "text", "analyzer": "german"}}})
    bench.write(first := bench.entry(1))
    bench.assert_holds(first)
    assert (properties(bench)["title"]["analyzer"], properties(bench)["date_publish"]["type"]) == ("german", "date")


def test_an_ancestor_is_the_id_of_the_previous_version_in_the_archive(bench):
    bench.write(bench.entry(1), bench.entry(1, 2))
    (current,) = bench.read()
    previous = bench.server.call("GET", f"/{bench.section['index_archive']}/_doc/{current['ancestor']}")["_source"]
    assert (previous["version"], previous["ancestor"]) == (1, None)


def test_an_index_of_news_please_gains_our_fields_and_keeps_its_documents_through_a_reset(bench):
    index, theirs = bench.section["index_current"], {"url": "https://gazette.example/news/1", "version": 2}
    bench.server.call("POST", f"/{index}/_doc", theirs)
    bench.write(first := bench.entry(1))
    bench.assert_holds(first)
    assert properties(bench)["date_publish_utc"]["type"] == "date"
    bench.store.reset()
    assert bench.read() == [theirs]


def test_one_refused_article_is_reported_and_keeps_no_other_out(bench):
    entries = [bench.entry(number, section="sport" if number == 3 else None) for number in range(6)]
    refusals = write_each(bench.open(mapping={"section": {"type": "long"}}).store, entries)
    assert ["failed to parse field [section]" in str(each) for each in refusals] == [each == 3 for each in range(6)]
    bench.assert_holds(*entries[:3], *entries[4:])


def test_a_version_that_cannot_be_archived_is_not_overwritten(bench):
    bench.write(first := bench.entry(1))
    bench.server.call("PUT", f"/{bench.section['index_archive']}/_block/write")
    with pytest.raises(StoreError, match="blocked"):
        bench.write(bench.entry(1, 2))
    bench.assert_holds(first)
    with pytest.raises(StoreError, match="blocked"):
        bench.open()


def test_an_unreadable_index_does_not_pass_for_an_empty_one(bench):
    bench.write(first := bench.entry(1))
    settings = f"/{bench.section['index_current']}/_settings"
    bench.server.call("PUT", settings, {"index.blocks.read": True})
    with pytest.raises(StoreError, match="blocked"):
        bench.write(bench.entry(1, 2))
    bench.server.call("PUT", settings, {"index.blocks.read": False})
    bench.assert_holds(first)
