import io
import zipfile
from datetime import datetime, timedelta

import pytest
from support.command import wait_until
from support.web import Answer


def name(number):
    return f"/v2/{datetime(2024, 2, 29, 23, 30) + timedelta(minutes=15 * number):%Y%m%d%H%M%S}.export.CSV.zip"


def export(*urls):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("export.CSV", "".join(f"1\t20240305\t\t{url}\n" for url in urls))
    return packed.getvalue()


def publish(web, *numbers, newest=None):
    for number in numbers:
        web[name(number)] = export(*map(web.url, web.publish([number])))
    web["/v2/lastupdate.txt"] = f"10 ab {web.url(name(newest or max(numbers)))}\n"
    web.seen.clear()


@pytest.fixture(autouse=True)
def first_run(web, corpus):
    publish(web, -1, 0)
    corpus.configure({"url": web.url("/v2/lastupdate.txt"), "crawler": "GdeltCrawler"}).run()


def test_every_export_since_the_last_run_is_read_once_and_a_late_one_later(web, corpus):
    publish(web, 1, 3, newest=4)
    corpus.run()
    assert corpus.paths() == ["/news/0", "/news/1", "/news/3"]
    publish(web, 2, 4)
    corpus.run()
    assert web.requested("/v2/2") == [name(4), name(2)]
    assert len(corpus.paths()) == 5


def test_a_kill_loses_no_export(web, corpus):
    publish(web, 1, 2, 3)
    web[name(2)] = [web.silence, web.routes[name(2)]]
    process = corpus.start()
    wait_until(lambda: web.requested(name(2)))
    process.popen.kill()
    process.popen.wait()
    publish(web, 4)
    corpus.run()
    assert corpus.paths() == [f"/news/{number}" for number in range(5)]


def test_a_hole_is_given_up_after_a_day_and_nothing_older_than_a_week_is_asked_for(web, corpus):
    web.otherwise = lambda handler: Answer(status=404) if handler.path in (name(500), "/robots.txt") else export()
    publish(web, 700)
    assert "more than 7 days old" in corpus.run().err
    assert web.requested("/v2/2") == [name(number) for number in range(700, 700 - 7 * 96, -1)]
    web.seen.clear()
    corpus.run()
    corpus.run()
    assert web.requested("/v2/2") == [name(500)]


@pytest.mark.parametrize("status", [403, 404, 503])
def test_an_outage_fails_the_site_and_loses_nothing(web, corpus, status):
    publish(web, newest=8)
    web.otherwise = Answer(status=status)
    corpus.run(expect=1)
    publish(web, *range(1, 9))
    web["/robots.txt"] = ""
    corpus.run()
    assert len(corpus.paths()) == 9


def test_a_listing_with_a_future_date_does_not_stop_later_exports(web, corpus):
    web.otherwise = Answer(status=503)
    web["/robots.txt"] = ""
    publish(web, 40_000)
    corpus.run(expect=1)
    publish(web, 1)
    corpus.run()
    assert "/news/1" in corpus.paths()
