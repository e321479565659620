import json
import lzma

import pytest
from support.servers import Redis

from newscrawl.errors import ConfigError, StoreError

pytestmark = pytest.mark.xdist_group("redis")

URL = "https://gazette.example/news/1"


@pytest.fixture
def client(bench):
    with bench.server.client(bench.section) as connected:
        yield connected


def chain(value):
    document = json.loads(lzma.decompress(value))
    return document["__ancestor"], document["__version"], document["__descendant"]


def test_keys_and_values_are_those_of_news_please(bench, client):
    for version in (1, 2, 3):
        bench.write(bench.entry(1, version))
    assert chain(client[f"CurrentVersions::{URL}"]) == (2, 3, 0)
    assert [chain(client[f"ArchiveVersions::{URL}::{version}"]) for version in (1, 2)] == [(0, 1, 2), (1, 2, 3)]
    assert {client.ttl(name) for name in client.scan_iter()} == {-1}


def test_a_ttl_applies_to_every_key(bench, client):
    bench.open(ttl=600).write(bench.entry(1), bench.entry(1, 2))
    assert [0 < client.ttl(name) <= 600 for name in client.scan_iter()] == [True] * 3


def test_without_an_archive_only_the_current_version_is_kept(bench):
    bench.open(enable_archive=False).write(bench.entry(1))
    bench.write(second := bench.entry(1, 2))
    bench.write(bench.entry(1))
    bench.assert_holds(second)


def test_a_reset_leaves_other_prefixes_and_gives_other_programs_their_keys_back(bench, client):
    theirs = lzma.compress(json.dumps({"url": URL, "__version": 4}).encode())
    client.mset({f"CurrentVersions::{URL}": theirs, "CurrentVersions::elsewhere": theirs, "mine": "kept"})
    client.rpush(f"ArchiveVersions::{URL}::1", "a list")
    bench.open(key_prefix="Collections.").write(bench.entry(1))
    before = {name: client.dump(name) for name in client.scan_iter()}
    for prefix in ("", "*"):
        bench.open(key_prefix=prefix).write(bench.entry(1), bench.entry(1, 2))
        assert chain(client[f"{prefix}CurrentVersions::{URL}"]) == (1, 2, 0)
        bench.store.reset()
        assert {name: client.dump(name) for name in client.scan_iter()} == before


def test_dangerously_flush_db_makes_a_reset_take_everything(bench, client):
    client["mine"] = "lost"
    bench.open(dangerously_flush_db=True)
    assert client.dbsize() == 1
    bench.store.reset()
    assert client.dbsize() == 0


def test_further_keys_reach_the_client(bench, client):
    bench.open(client_name="night-shift", retry_on_error=["redis.BusyLoadingError"])
    assert "night-shift" in [each["name"] for each in client.client_list()]


@pytest.mark.parametrize("keys", [{"retry": "no.such.thing"}, {"socket_timeout": "soon"}, {"encoding": "klingon"}])
def test_a_value_that_the_client_cannot_use_is_a_mistake_in_the_settings(bench, keys):
    with pytest.raises(ConfigError, match=r"\[Redis\]"):
        bench.open(**keys)


def test_a_server_that_quotes_an_unknown_login_command_does_not_expose_the_password(bench):
    class WithoutHello(Redis):
        def _command(self):
            return [*super()._command(), "--rename-command", "HELLO", ""]

    with WithoutHello() as old, pytest.raises(StoreError, match="unknown command") as failure:
        bench.open(port=old.port, password="hunter2", protocol=3)
    assert "hunter2" not in str(failure.value)


def test_a_user_who_may_only_read_fails_at_the_start(bench, client):
    client.execute_command("ACL SETUSER reader on >looking ~* +@read +@connection")
    with pytest.raises(StoreError, match="permissions"):
        bench.open(username="reader", password="looking")


@pytest.mark.parametrize("was_interrupted", [False, True])
def test_values_of_an_earlier_release_gain_the_new_fields_and_keep_their_ttl(bench, client, was_interrupted):
    bench.write(bench.entry(1), second := bench.entry(1, 2))
    for name in client.keys("ArchiveVersions::*" if was_interrupted else "*Versions::*"):
        document = json.loads(lzma.decompress(client[name]))
        del document["is_partial"], document["tags"]
        client.set(name, lzma.compress(json.dumps(document).encode()), ex=600)
    if was_interrupted:
        client["ArticleKeys::adding fields"] = ""
    bench.open()
    lacking = {"is_partial": False, "tags": []}
    bench.assert_holds(bench.entry(1, **lacking), second if was_interrupted else bench.entry(1, 2, **lacking))
    assert 0 < client.ttl(f"ArchiveVersions::{URL}::1") <= 600
    assert client.dbsize() == 3
