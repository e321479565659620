"""Has an earlier release write a small corpus, and keeps it with dumps of its databases. See README.md."""

import json
import os
import shutil
import subprocess
import sys
from base64 import b64encode
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

from support import web as web_module
from support.captures import packed, response, story
from support.command import Corpus
from support.pages import article
from support.servers import HOST, PASSWORD, SERVERS, program

ADDRESS = ("127.0.0.77", 28417)
SITE = {"url": "http://{}:{}/feed".format(*ADDRESS), "name": "Gazette"}
# The articles record it.
HOME = Path("/tmp/gazette")
ARCHIVE = HOME / "archive.warc.gz"
FILE_STORES = ("HtmlFileStorage", "JsonFileStorage", "WarcStorage")
FURNISHED = (
    '<p class="byline">By Ada Quill</p><figure><img src="/quay.jpg"><figcaption>The quay at dawn</figcaption></figure>'
    "<h2>Grüße aus 北京</h2><ul><li>Ferries run on Monday</li><li>Buses do not</li></ul><p>Post Views: 17</p></article>"
)


def crawl(corpus, web):
    web.publish([1, 2, 4])
    web["/news/1"] = article(1).replace("</article>", FURNISHED)
    web.with_feed(["/news/1", "/news/2"])
    corpus.configure(SITE).run()
    web["/news/2"] = article(2).replace("</article>", "<p>The board later withdrew its objection.</p></article>")
    corpus.run()
    captured = response(web.url("/news/3"), article(3)), response(web.url("/news/8"), "Sorry", "500 Server Error")
    ARCHIVE.write_bytes(packed(*captured, story(7, "wire.test")))
    corpus.run("warc", ARCHIVE)
    web.with_feed(["/news/4", "/news/5", "/news/6"])
    corpus.configure(SITE | {"limit": 1, "beam": 1}).run()


def sql_dump(server, database):
    if server.scheme == "mysql":
        command = [program("mariadb-dump"), "--no-defaults", "--compact", "--skip-extended-insert", "-unews"]
        command += ["--default-character-set=utf8mb4", f"--port={server.port}"]
    else:
        command = [program("pg_dump"), "--inserts", "--no-owner", "-Unews", f"--port={server.port}"]
    login = os.environ | {"MYSQL_PWD": PASSWORD, "PGPASSWORD": PASSWORD}
    dump = subprocess.run([*command, f"--host={HOST}", database], env=login, check=True, capture_output=True).stdout
    # Comments, and commands that only the server's own client knows.
    lines = dump.decode().split("\n")
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\", "/*")))


def store_dumps(servers, sections):
    yield "store.mysql.sql", sql_dump(servers["mysql"], sections["MySQL"]["db"])
    yield "store.postgresql.sql", sql_dump(servers["postgresql"], sections["Postgresql"]["database"])
    with servers["redis"].client(sections["Redis"]) as client:
        values = {name.decode(): b64encode(client[name]).decode() for name in sorted(client.keys())}
    yield "store.redis.json", json.dumps(values, indent=1)
    indices, call = {}, servers["elasticsearch"].call
    for setting in ("index_current", "index_archive"):
        call("POST", f"/{(index := sections['Elasticsearch'][setting])}/_refresh")
        documents = {hit["_id"]: hit["_source"] for hit in call("GET", f"/{index}/_search")["hits"]["hits"]}
        indices[setting] = call("GET", f"/{index}/_mapping")[index] | {"documents": documents}
    yield "store.elasticsearch.json", json.dumps(indices)


def main(target):
    os.environ["NEWSCRAWL_TEST_NO_FORK"] = "1"
    with ExitStack() as held:
        HOME.mkdir()
        held.callback(shutil.rmtree, HOME)
        servers = {name: held.enter_context(kind()) for name, kind in SERVERS.items()}
        bind = web_module._Server
        with patch.object(web_module, "_Server", lambda _, handler: bind(ADDRESS, handler)):
            web = held.enter_context(closing(web_module.Web(ADDRESS[0])))
        corpus = held.enter_context(closing(Corpus(HOME)))
        stores = (*FILE_STORES, *(each.pipeline for each in servers.values()))
        corpus.sections = {each.section_name: each.section() for each in servers.values()} | {
            "Scrapy": {"ITEM_PIPELINES": {f"newscrawl.pipelines.{name}": 200 + at for at, name in enumerate(stores)}},
            "Crawler": {"hours_to_pass_for_redownload_by_rss_crawler": 0},
        }
        crawl(corpus, web)
        shutil.copytree(corpus.folder, target / "corpus", ignore=shutil.ignore_patterns("config.cfg"))
        dumps = dict(store_dumps(servers, corpus.sections))
        for name in ("mysql", "postgresql"):
            # The release takes its ledger along to a server.
            corpus.configure(SITE, Fleet={"ledger": (url := servers[name].new_url())}).run("warc", ARCHIVE)
            dumps[f"ledger.{name}.sql"] = sql_dump(servers[name], url.rpartition("/")[2])
            (corpus.folder / "ledger.sqlite.moved").rename(corpus.folder / "ledger.sqlite")
    for name, dump in dumps.items():
        (target / name).write_text(dump, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
