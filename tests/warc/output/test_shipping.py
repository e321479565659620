import errno
import os
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support.archives import ONLY_WARC, finished, records, still_open
from support.command import wait_until
from support.internet_archive import ACCESS_KEY, SECRET_KEY, InternetArchive, error

from newscrawl.config.folder import load
from newscrawl.errors import ConfigError, StoreError
from newscrawl.records import Article, Page
from newscrawl.storage.saved_pages import SavedPages
from newscrawl.storage.store import Entry
from newscrawl.warc.output import shipping
from newscrawl.warc.output.shipping import Shipper, UploadTally
from newscrawl.warc.output.store import WarcStore

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)
URL = "http://gazette.example/1"
ENTRY = Entry(1, Article(url=URL, date_download=NOON), Path("no-such.html"), Page(URL, b"<p>Hello</p>", None, NOON))


@pytest.fixture
def archive():
    with closing(InternetArchive()) as stand_in:
        yield stand_in


@pytest.fixture
def store(corpus):
    """Open, with one page written."""
    with closing(WarcStore(load(corpus.configure(Warc={"prefix": "a-b"}).folder))) as opened:
        opened.open()
        opened.write([ENTRY])
        yield opened


@pytest.fixture
def file(corpus, store):
    store.close()
    (path,) = finished(corpus.folder)
    return path


def shipper(corpus, settings):
    return Shipper(load(corpus.configure(Warc=settings).folder))


def saved_page(corpus):
    with closing(SavedPages(load(corpus.folder))) as pages:
        found = pages.find(ENTRY, None)
    return found and found.read()


def crawling(corpus, web, settings, **entry):
    site = {"url": web.with_feed(web.publish([1, 2, 3])), **entry}
    return corpus.configure(site, Warc=settings, Scrapy={"ITEM_PIPELINES": ONLY_WARC, "LOG_LEVEL": "DEBUG"})


def test_moved_files_are_extracted_again_and_reset_where_they_are(web, corpus):
    crawling(corpus, web, {"move_to": "ready", "max_size": 3000}).run()
    moved = list((corpus.folder / "ready").iterdir())
    assert (len(moved) > 1, finished(corpus.folder)) == (True, [])
    assert {f"/news/{number}" for number in (1, 2, 3)} < {each.path for each in records(*moved)}

    (other := corpus.folder / "ready" / "other.warc.gz").touch()
    crawling(corpus, web, {})
    assert "3 the same" in corpus.run("reextract").out
    corpus.run("reset", "warc", "--yes")
    assert list(other.parent.iterdir()) == [other]


def test_a_crawl_whose_files_cannot_be_moved_keeps_them_and_exits_1(web, corpus):
    (corpus.folder / "ready").write_text("a file in the way")
    assert "could not be moved" in crawling(corpus, web, {"move_to": "ready"}).run(expect=1).err
    assert finished(corpus.folder)


def test_a_daemon_uploads_each_file_when_it_is_finished_and_logs_no_key(web, corpus, archive):
    settings = archive.settings | {"secret_key": "${IA_SECRET}", "max_age": 0.5, "delete_uploaded": True}
    daemon = crawling(corpus, web, settings, daemonize="1h").start(env={"IA_SECRET": SECRET_KEY})
    wait_until(lambda: "3 new" in daemon.err and archive.files and not any((corpus.folder / "warc").iterdir()))
    run = daemon.stop()
    assert ACCESS_KEY not in run.err
    assert SECRET_KEY not in run.err
    for name, content in archive.files.items():
        (corpus.home / name).write_bytes(content)
    assert {"/news/1", "/news/2", "/news/3"} < {each.path for each in records(*corpus.home.glob("*.warc.gz"))}


@pytest.mark.parametrize("is_killed", [True, False])
def test_an_upload_that_is_cut_short_is_made_good_by_the_next_run(web, corpus, archive, is_killed):
    archive.may_answer.clear()
    crawl = crawling(corpus, web, archive.settings | {"delete_uploaded": True}).start()
    wait_until(lambda: archive.files)
    if is_killed:
        crawl.popen.kill()
        crawl.finish(expect=-9)
    else:
        assert "3 new" in crawl.stop().out
    (path,) = finished(corpus.folder)
    assert archive.files == {path.name: path.read_bytes()}

    archive.may_answer.set()
    corpus.run()
    assert finished(corpus.folder) == []
    assert len(archive.puts) == len(archive.files) == 2


def test_an_open_file_is_neither_moved_nor_uploaded(corpus, store, archive):
    ship = shipper(corpus, archive.settings | {"move_to": "ready"})
    assert (ship.move(), ship.upload(), len(still_open(corpus.folder))) == ([], UploadTally(), 1)


def test_a_move_to_another_disk_shows_only_whole_files_and_survives_a_full_one(corpus, file, monkeypatch):
    content, rename = file.read_bytes(), os.replace

    def within_a_folder_only(source, target):
        if Path(source).parent != Path(target).parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target)

    def half_copy(_, target):
        target.write_bytes(content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", within_a_folder_only)
    ship = shipper(corpus, {"move_to": "ready"})
    with monkeypatch.context() as full:
        full.setattr(shutil, "copyfile", half_copy)
        with pytest.raises(StoreError, match="No space left"):
            ship.move()
    assert (list((corpus.folder / "ready").iterdir()), saved_page(corpus)) == ([], ENTRY.page)

    (moved,) = ship.move()
    assert (moved.read_bytes(), file.exists(), saved_page(corpus)) == (content, False, ENTRY.page)


def test_a_move_to_the_files_own_folder_leaves_them(corpus, file):
    (corpus.folder / "alias").symlink_to(file.parent)
    assert (shipper(corpus, {"move_to": "alias"}).move(), file.exists()) == ([], True)


def test_a_moved_file_is_uploaded_once_with_its_metadata_and_is_kept(corpus, file, archive):
    fields = {"title": "Café news", "subject": ["news", "ferries"], "scan_date": "2024"}
    ship = shipper(corpus, archive.settings | {"move_to": "ready", "upload_metadata": fields})
    (moved,) = ship.move()
    assert (ship.upload(), ship.upload()) == (UploadTally(sent=1, confirmed=1), UploadTally())
    item = f"gazette-{file.name[4:12]}"
    assert archive.items == {item: {file.name: moved.read_bytes()}}
    assert archive.metadata[item] == fields | {"mediatype": ["web"], "title": ["Café news"], "scan_date": ["2024"]}


def test_a_file_is_deleted_only_once_it_is_listed_with_its_checksum(corpus, file, archive, monkeypatch):
    archive.ingests_at_once = False
    ship = shipper(corpus, archive.settings | {"delete_uploaded": True})
    assert (ship.upload(), ship.upload()) == (UploadTally(sent=1, unconfirmed=1), UploadTally(unconfirmed=1))

    archive.staged = [(item, name, content[:-1]) for item, name, content in archive.staged]
    archive.ingest()
    assert (ship.upload(), file.exists()) == (UploadTally(unconfirmed=1), True)

    monkeypatch.setattr(shipping, "RESEND_AFTER", 0)
    assert ship.upload() == UploadTally(sent=1, unconfirmed=1)
    archive.ingest()
    assert (ship.upload(), file.exists()) == (UploadTally(confirmed=1, deleted=1), False)
    assert saved_page(corpus) is None


def test_a_refusal_keeps_the_file_for_the_next_time_and_quotes_no_key(corpus, file, archive):
    settings = archive.settings | {"delete_uploaded": True}
    with pytest.raises(StoreError, match=r"Internet Archive: 403 InvalidAccessKeyId$"):
        shipper(corpus, settings | {"secret_key": "wrong"}).upload()
    archive.answers = [error(503, "SlowDown")]
    with pytest.raises(StoreError, match="503 SlowDown"):
        shipper(corpus, settings).upload()
    assert shipper(corpus, settings).upload() == UploadTally(sent=1, confirmed=1, deleted=1)


SPAM = error(
    503, "SlowDown", "Please reduce your request rate.", "Your upload from ada@example.org appears to be spam."
)
OFFLINE = error(403, "AccessDenied", "Access Denied", "This item has been taken offline")


@pytest.fixture
def files(corpus, store):
    store.rotate()
    store.write([replace(ENTRY, key=2, page=replace(ENTRY.page, body=b"<p>Another</p>"))])
    store.close()
    return finished(corpus.folder)


@pytest.mark.parametrize(("answer", "cause"), [(SPAM, "for spam"), (OFFLINE, "darkened")])
def test_a_final_refusal_costs_no_other_file_and_is_tried_again_only_on_demand(
    corpus, files, archive, answer, cause, caplog
):
    archive.answers = [answer]
    settings = archive.settings | {"delete_uploaded": True}
    with pytest.raises(StoreError, match=rf"(?s){files[0].name}.*{cause}.*info@archive.org.*1 sent") as raised:
        shipper(corpus, settings).upload()
    assert "ada@" not in str(raised.value)
    assert (finished(corpus.folder), list(archive.files)) == (files[:1], [files[1].name])
    assert (shipper(corpus, settings).ship(), len(archive.puts)) == (False, 2)
    assert (cause in caplog.text, "tried again later" in caplog.text) == (True, False)
    assert "1 sent, 1 confirmed" in corpus.run("ctl", "upload").out


def test_a_dark_item_is_sent_nothing_and_its_files_follow_a_new_name(corpus, file, archive):
    archive.ingests_at_once = False
    assert shipper(corpus, archive.settings).upload() == UploadTally(sent=1, unconfirmed=1)
    archive.dark.add(f"gazette-{file.name[4:12]}")
    for _ in range(2):
        with pytest.raises(StoreError, match="darkened"):
            shipper(corpus, archive.settings).upload(insists=True)
    assert len(archive.puts) == 1
    assert shipper(corpus, archive.settings | {"upload_item": "post"}).upload() == UploadTally(sent=1, unconfirmed=1)


def test_the_size_hint_is_that_of_all_the_items_files(corpus, files, archive):
    shipper(corpus, archive.settings).upload()
    assert archive.size_hints == [str(sum(each.stat().st_size for each in files))] * 2


def test_an_answer_that_is_no_record_confirms_nothing(corpus, file, archive, web):
    web.otherwise = "<html>Temporarily offline</html>"
    with pytest.raises(StoreError, match="not an item's record"):
        shipper(corpus, archive.settings | {"metadata_url": web.url(), "delete_uploaded": True}).upload()
    assert file.exists()


def test_the_keys_follow_a_redirect_only_within_the_archive(corpus, file, archive):
    ship, path = shipper(corpus, archive.settings), f"/gazette-{file.name[4:12]}/{file.name}"
    with closing(InternetArchive()) as stranger:
        archive.answers = [(307, {"Location": stranger.root + path}, "")]
        with pytest.raises(StoreError, match="it redirects to"):
            ship.upload()
        assert stranger.puts == []
    archive.answers = [(307, {"Location": f"{path}?node=2"}, "")]
    assert ship.upload() == UploadTally(sent=1, confirmed=1)
    assert archive.puts[-1].endswith("node=2")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"secret_key": None}, "needs access_key and secret_key"),
        ({"secret_key": "${NO_SUCH_KEY}"}, "NO_SUCH_KEY is not set"),
        ({"secret_key": "two words"}, "holds a space"),
        ({"upload_item": "a/b"}, "upload_item: must start with"),
        ({"upload_item": None, "delete_uploaded": True}, "delete_uploaded needs upload_item"),
        ({"upload_url": "http://archive.example"}, "must start with https"),
        ({"upload_metadata": {"a: b": "c"}}, "lower-case words"),
    ],
)
def test_a_bad_setting_is_named_before_any_request(corpus, archive, settings, message):
    with pytest.raises(ConfigError, match=message):
        shipper(corpus, archive.settings | settings)


def test_a_missing_extra_is_named(corpus, archive, monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx", None)
    monkeypatch.delitem(sys.modules, "newscrawl.warc.output.internet_archive", raising=False)
    with pytest.raises(ConfigError, match=r"pip install 'newscrawl\[upload\]'"):
        shipper(corpus, archive.settings)
    assert not shipper(corpus, {}).has_orders
