"""What commit b4bddcf stored opens whole, and the crawl goes on."""

import csv
import json
import shutil
from base64 import b64decode
from pathlib import Path

import pytest
from pyarrow import parquet
from support.read_only import make_read_only
from support.servers import SERVERS
from support.store_contract import ServerBench

from newscrawl.records import STORED_FIELDS

# One test at a time can serve the articles' addresses.
pytestmark = pytest.mark.xdist_group("released corpus")

FIXTURE = Path(__file__).with_name("b4bddcf")
ADDRESS, PORT = "127.0.0.77", 28417
ROOT = f"http://{ADDRESS}:{PORT}"
FILE_STORES = ("HtmlFileStorage", "JsonFileStorage", "WarcStorage")
# Each version, the oldest first.
RECORDS = sorted(
    (json.loads(path.read_bytes()) | {"file": path.with_suffix("")} for path in FIXTURE.rglob("*.html.json")),
    key=lambda each: (each["url"], each["version"]),
)
CURRENT = {each["url"]: each for each in RECORDS}
VERSIONS = [("1", 1), ("2", 1), ("2", 2), ("3", 1), ("4", 1), ("7", 1)]


def restore_sql(server, section, name):
    dump = (FIXTURE / name).read_text("utf-8")
    for statement in dump.split(";\n")[:-1] if server.scheme == "mysql" else [dump]:
        server.sql(section, statement)


def restore_store(name, server, section):
    if name == "redis":
        values = json.loads((FIXTURE / "store.redis.json").read_bytes())
        with server.client(section) as client:
            client.mset({key: b64decode(value) for key, value in values.items()})
    elif name == "elasticsearch":
        for setting, index in json.loads((FIXTURE / "store.elasticsearch.json").read_bytes()).items():
            server.call("PUT", f"/{section[setting]}", {"mappings": index["mappings"]})
            for key, document in index["documents"].items():
                server.call("PUT", f"/{section[setting]}/_doc/{key}", document)
    else:
        server.sql(None, f"CREATE DATABASE {server.quote}{section.get('db') or section['database']}{server.quote}")
        restore_sql(server, section, f"store.{name}.sql")


def configure(corpus, *stores, **sections):
    pipelines = {f"newscrawl.pipelines.{name}": 200 + at for at, name in enumerate((*FILE_STORES, *stores))}
    rechecking = {"hours_to_pass_for_redownload_by_rss_crawler": 0}
    site = {"url": f"{ROOT}/feed", "name": "Gazette"}
    return corpus.configure(site, Scrapy={"ITEM_PIPELINES": pipelines}, Crawler=rechecking, **sections)


@pytest.fixture
def copied(corpus):
    shutil.copytree(FIXTURE / "corpus", corpus.folder, dirs_exist_ok=True)
    return configure(corpus)


@pytest.fixture(params=["sqlite", "mysql", "postgresql"])
def released(request, copied):
    if request.param != "sqlite":
        server = request.getfixturevalue(request.param)
        url = server.new_url()
        restore_sql(server, dict.fromkeys(("db", "database"), url.rpartition("/")[2]), f"ledger.{request.param}.sql")
        copied.sections["Fleet"] = {"ledger": url}
        (copied.folder / "ledger.sqlite").unlink()
    return configure(copied)


@pytest.fixture
def site(serve):
    """Serves the pages as they were last stored. Its feed no longer lists the links that are waiting."""
    web = serve(ADDRESS, port=PORT)
    for url, record in CURRENT.items():
        web[url.removeprefix(ROOT)] = record["file"].read_text("utf-8")
    web.publish([5, 6, 8])
    web.with_feed([f"/news/{number}" for number in (1, 2, 3, 4)])
    return web


def edit(site):
    site["/news/2"] = site.routes["/news/2"].replace("later withdrew its objection", "has now upheld its objection")


def asked(corpus, *arguments, **options):
    return json.loads(corpus.run(*arguments, "--json", **options).out)


def numbered(records):
    return sorted((each["url"].rpartition("/")[2], each["version"]) for each in records)


def assert_opens_whole(corpus, **options):
    file = corpus.home / "all.jsonl"
    assert asked(corpus, "export", file, **options)["sites"] == {"Gazette": 4, "wire.test": 1}
    for record in map(json.loads, file.read_text("utf-8").splitlines()):
        old = dict(CURRENT[record["url"]])
        old["localpath"] = str(corpus.folder / old.pop("file").relative_to(FIXTURE / "corpus"))
        assert tuple(record) == STORED_FIELDS
        assert record.items() >= (old | {"is_partial": False, "date_removed": None, "archive_url": None}).items()
    totals = {each["site"]: each["total"] for each in asked(corpus, "report", **options)["sites"]}
    assert {name: (each["stored"], each["waiting"]) for name, each in totals.items()} == {
        "Gazette": (4, 2),
        "wire.test": (1, 0),
    }
    assert asked(corpus, "search", "harbour", "--site", "Gazette", **options)["total"] == 4
    assert "withdrew its objection.+}" in corpus.run("history", f"{ROOT}/news/2", **options).out
    assert Path(asked(corpus, "why", f"{ROOT}/news/3", **options)["article"]["path"]).is_file()
    assert [each["site"] for each in asked(corpus, "status", **options)] == ["Gazette"]


def test_it_opens_whole_and_goes_on_with_no_false_version(released, site):
    assert_opens_whole(released)
    released.run()
    assert sorted(site.requested("/news")) == [f"/news/{number}" for number in (1, 2, 4, 5, 6)]
    assert numbered(released.articles()) == sorted([*VERSIONS, ("5", 1), ("6", 1)])

    edit(site)
    site.with_feed([f"/news/{number}" for number in (1, 2, 3, 8)])
    released.run()
    assert numbered(released.articles()) == sorted([*VERSIONS, ("5", 1), ("6", 1), ("2", 3), ("8", 1)])
    # What WARC input stored is known at first, and then checked again like any other article.
    assert site.requested("/news/3") == ["/news/3"]


def test_it_opens_whole_when_it_is_read_only(copied):
    before = (copied.folder / "ledger.sqlite").read_bytes()
    assert_opens_whole(copied, **make_read_only(copied.folder))
    assert (copied.folder / "ledger.sqlite").read_bytes() == before


def test_its_report_counts_each_article_under_its_surest_source_and_judges_no_day(copied):
    gazette, wire = asked(copied, "report")["sites"]
    assert (gazette["days"], gazette["missing"]["estimate"]) == (None, None)
    assert [(each["source"], each["listed"], each["alone"]) for each in gazette["sources"]] == [
        ("feed", 3, 0),
        ("warc", 1, 1),
    ]
    assert [(each["source"], each["alone"]) for each in wire["sources"]] == [("warc", 1)]


def test_its_exports_have_todays_columns(copied):
    for name in ("all.csv", "all.parquet"):
        copied.run("export", copied.home / name)
    with (copied.home / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["is_partial"] for row in csv.DictReader(file)] == ["false"] * 5
    table = parquet.read_table(copied.home / "all.parquet")
    assert (tuple(table.column_names), table["is_partial"].to_pylist()) == (STORED_FIELDS, [False] * 5)


def test_its_warc_files_give_back_every_page(copied):
    pages = {path: path.read_bytes() for path in copied.folder.rglob("*.html")}
    for path in pages:
        path.unlink()
    assert "6 versions synced" in copied.run("sync", "html").out
    assert {path: path.read_bytes() for path in pages} == pages


def test_the_loss_of_its_ledger_is_noticed(copied):
    (copied.folder / "ledger.sqlite").write_bytes(b"")
    assert "but articles are stored" in copied.run(expect=1).err


@pytest.mark.parametrize("name", SERVERS)
def test_its_database_stores_gain_the_new_fields_and_take_the_next_version(copied, site, name, request):
    server = request.getfixturevalue(name)
    with ServerBench.on(server, copied.folder) as bench:
        restore_store(name, server, bench.section)
        edit(site)
        configure(copied, server.pipeline, **bench.sections).run()
        held = bench.held()
        assert numbered(held) == sorted([*VERSIONS, ("5", 1), ("6", 1), ("2", 3)])
        assert bench.versions(archive=True) == [("2", 1), ("2", 2)]
    assert {(each["is_partial"], each["date_removed"], each["archive_url"]) for each in held} == {(False, None, None)}
    texts = {(each["url"], each["version"]): each["maintext"] for each in held}
    assert texts.items() >= {(each["url"], each["version"]): each["maintext"] for each in RECORDS}.items()
