"""The promises that SQLite, MariaDB and PostgreSQL all keep."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from sqlalchemy import event, select, update
from support.pages import article, feed, headline
from support.servers import PASSWORD, free_port
from support.shelf import reserve

from newscrawl.config.folder import load
from newscrawl.drops import Drop, Reason
from newscrawl.errors import StoreError
from newscrawl.ledger import intake, queue, schema, sites
from newscrawl.ledger.column_types import Now
from newscrawl.ledger.opening import open_ledger
from newscrawl.records import Article, Link, Origin

FAILURES = select(schema.sites.c.failures)


def new_site(ledger):
    with ledger.transaction() as connection:
        return sites.begin_run(connection, "Gazette", {}).site_id


def test_writers_of_several_processes_take_turns(ledger, corpus):
    def count_up(_):
        with open_ledger(load(corpus.folder)) as own:
            for _ in range(15):
                with own.transaction() as connection:
                    connection.execute(update(schema.sites).values(failures=connection.scalar(FAILURES) + 1))

    new_site(ledger)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count_up, range(4)))
    assert ledger.read(lambda connection: connection.scalar(FAILURES)) == 60


def test_processes_that_start_together_make_one_ledger(corpus, mysql, postgresql):
    for server in (mysql, postgresql):
        configuration = load(corpus.configure(Fleet={"ledger": server.new_url()}).folder)

        def versions(_, configuration=configuration):
            with open_ledger(configuration) as own:
                return own.read(lambda connection: connection.scalars(select(schema.about.c.version)).all())

        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(versions, range(4))) == [[2]] * 4


def test_a_reader_sees_one_moment_and_waits_for_no_writer(ledger):
    new_site(ledger)
    with ledger.transaction(writes=False) as reader:
        with ledger.transaction() as writer:
            writer.execute(update(schema.sites).values(failures=7))
            assert reader.scalar(FAILURES) == 0
        assert reader.scalar(FAILURES) == 0
    assert ledger.read(lambda connection: connection.scalar(FAILURES)) == 7


@pytest.mark.parametrize("fleet_section", ["mysql"], indirect=True)
def test_a_connection_that_breaks_as_it_is_handed_out_gives_one_line(ledger):
    event.listen(ledger.backend.engine, "checkout", lambda connection, *_: connection.close())
    with pytest.raises(StoreError, match="cannot use the ledger"), ledger.backend.single_statements():
        pass


def test_the_clock_is_in_unix_seconds(ledger):
    before, now, after = time.time(), ledger.read(lambda connection: connection.scalar(select(Now()))), time.time()
    assert before - 0.01 < now < after + 0.01


def test_any_text_and_any_date_is_kept(ledger):
    site_id, odd = new_site(ledger), "𝕹ews ж %s ? \\ ' \0"
    moment = datetime(2024, 12, 31, 23, 59, 59, 999999)
    story = Article(url="https://gazette.example/1", title=odd, maintext=odd * 20_000, date_publish=moment)
    with ledger.transaction() as connection:
        link = Link("https://gazette.example/" + "ж" * 4000, Origin.FEED, title=odd)
        intake.add(connection, intake.Intake(site_id, 0, 0, lambda _: None), [link])
        (queued,) = queue.take(connection, site_id, 5)
        queue.settle(connection, [queue.Outcome(queued, Drop(Reason.STATUS, odd))])
        reserve(connection, story, site_id, lambda _: ledger.folder / "a", ledger.folder)
        row = connection.execute(select(schema.articles)).one()
    assert queued.link.url == link.url
    assert queued.link.title[:-1] == odd[:-1]
    assert json.loads(row.record)["maintext"] == story.maintext
    assert row.date_publish == moment


def test_the_queue_is_served_in_order_of_position(ledger):
    site_id = new_site(ledger)
    links = [Link(f"https://gazette.example/{number}", Origin.PAGE, position=number % 3) for number in range(9)]
    with ledger.transaction() as connection:
        intake.add(connection, intake.Intake(site_id, 0, 0, lambda _: None), links)
        taken = [each.link.url[-1] for _ in range(3) for each in queue.take(connection, site_id, 4)]
    assert "".join(taken) == "036147258"


def test_a_corpus_is_crawled_revised_read_and_reset(corpus, web, fleet_section):
    corpus.sections["Fleet"] = fleet_section
    corpus.configure(web.with_feed(web.publish(range(3))), Crawler={"hours_to_pass_for_redownload_by_rss_crawler": 0})
    corpus.run()
    web["/news/1"] = article(1, text="corrected")

    assert "0 new, 3 known, 1 updated" in corpus.run().out
    assert (corpus.folder / "ledger.sqlite").exists() != bool(fleet_section)
    assert json.loads(corpus.run("status", "--json").out)[0]["state"] == "ok"
    assert headline(2) in corpus.run("search", '"number 2"').out
    assert "4 the same" in corpus.run("reextract").out
    corpus.run("reset", "--yes")
    assert corpus.files() == []
    assert "3 new, 0 known" in corpus.run().out


@pytest.mark.parametrize("server", ["mysql", "postgresql"])
def test_a_corpus_takes_its_ledger_along_to_a_server(corpus, web, server, request):
    feed = web.with_feed(web.publish(range(3)))
    corpus.configure(feed).run()
    corpus.sections["Fleet"] = {"ledger": request.getfixturevalue(server).new_url()}
    web.with_feed(web.publish(range(5)))

    assert "2 new, 3 known" in corpus.configure(feed).run().out
    assert corpus.paths() == [f"/news/{number}" for number in range(5)]
    assert (corpus.folder / "ledger.sqlite.moved").exists()


def test_an_article_or_entry_that_mysql_has_no_room_for_fails_alone(corpus, web, mysql):
    corpus.sections["Fleet"] = {"ledger": mysql.new_url()}
    long_text = " The council met again." * 5000
    web["/whole"] = feed([web.url("/entry")]).replace("</item>", f"<description>{long_text}</description></item>")
    whole = {"url": web.url("/whole"), "crawler": "RssCrawler", "store_content": True}
    corpus.configure(web.with_feed(web.publish(range(2))), whole)
    web["/news/0"] = article(0).replace("</p>", f"{long_text}</p>", 1)
    mysql.sql(None, "SET GLOBAL max_allowed_packet = 102400")
    try:
        run = corpus.run()
    finally:
        mysql.sql(None, "SET GLOBAL max_allowed_packet = DEFAULT")
    assert "1 new, 0 known, 2 failed" in run.out
    assert f"{web.url('/entry')}: too large" in run.err
    assert [detail for (detail,) in corpus.sql("select detail from links where reason = 'too large'")] == [
        "the ledger's max_allowed_packet, 102,400 bytes, has no room for it"
    ]


def test_another_programs_database_is_left_alone(corpus, web, postgresql):
    url = postgresql.new_url()
    section = {"database": url.rpartition("/")[2]}
    postgresql.sql(section, "create table articles (id int)")
    run = corpus.configure(web.url(), Fleet={"ledger": url}).run(expect=1)
    assert "has another program's table articles" in run.err
    assert postgresql.sql(section, "select tablename from pg_tables where schemaname = 'public'") == [
        {"tablename": "articles"}
    ]


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("db.invalid/news?hunter2", 2, "expected a URL such as postgresql://"),
        ("sqlite:///hunter2", 2, "expected a URL such as postgresql://"),
        ("postgresql://news:a@hunter2@127.0.0.1:{port}/news", 2, "write @ as %40"),
        ("mysql://news:hunter2@127.0.0.1:{port}", 2, "name a database"),
        ("${{NEWSCRAWL_NO_SUCH_URL}}", 2, "NEWSCRAWL_NO_SUCH_URL is not set"),
        ("mysql://news:hunter2@127.0.0.1:{port}/news", 1, "cannot use the ledger mysql://127.0.0.1:"),
        ("postgres://news:hunter2@127.0.0.1:{port}/news", 1, "cannot use the ledger postgres://127.0.0.1:"),
        ("mysql://news:hunter2@127.0.0.1:{port}/news?colour=red", 2, "colour"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(corpus, web, url, status, message):
    run = corpus.configure(web.url(), Fleet={"ledger": url.format(port=free_port())}).run("status", expect=status)
    assert message in run.err
    assert "hunter2" not in run.err


def test_a_crawl_prints_no_password(corpus, web, postgresql):
    corpus.configure(web.with_feed(web.publish([1])), Fleet={"ledger": "${LEDGER}"}, Scrapy={"LOG_LEVEL": "DEBUG"})
    run = corpus.run(env={"LEDGER": postgresql.new_url()})
    assert "1 new" in run.out
    assert not any(each in run.out + run.err for each in (PASSWORD, "p%40ss"))
