import errno
import gzip
import os
import random
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.archives import assert_warcio_passes, finished, of_kind, records, still_open

from newscrawl.config.folder import load
from newscrawl.drops import Drop
from newscrawl.errors import ConfigError, StoreError
from newscrawl.records import Article, Link, Page
from newscrawl.storage.saved_pages import SavedPages
from newscrawl.storage.store import Entry
from newscrawl.warc.output import volume
from newscrawl.warc.output.exchange import Exchange
from newscrawl.warc.output.store import WarcStore

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)


@contextmanager
def opened(folder, settings=""):
    (folder / "config.cfg").write_text(f"[Warc]\n{settings}")
    store = WarcStore(load(folder))
    store.open()
    with closing(store):
        yield store


def exchange(number, body=b"<p>Hello</p>", **details):
    return Exchange(url=f"http://gazette.example/{number}", began=NOON, body=body, **details)


def entry(folder, number, body=b"<p>Hello</p>", encoding=None, version=1):
    url = f"http://gazette.example/{number}"
    article = Article(url=url, version=version, date_download=NOON)
    return Entry(number, article, folder / f"{number}.html", Page(url, body, encoding, NOON))


def saved(folder, each):
    with closing(SavedPages(load(folder))) as pages:
        found = pages.find(each, None)
    return found and found.read()


def kinds(folder):
    return [each.kind for each in records(*finished(folder))]


def test_a_page_that_was_not_downloaded_is_a_resource_and_is_stored_once(tmp_path):
    first = entry(tmp_path, 1, "Привет".encode("cp1251"), "windows-1251")
    for _ in range(2):
        with opened(tmp_path) as store:
            store.write([first])
            store.write([first, Entry(2, Article(), tmp_path / "no-page.html")])
    (record,) = of_kind("resource", tmp_path)
    assert kinds(tmp_path) == ["warcinfo", "resource"]
    assert record.stored == first.page.body
    assert record.fields["Content-Type"] == "text/html; charset=windows-1251"
    assert datetime.fromisoformat(record.fields["WARC-Date"]) == NOON
    assert saved(tmp_path, first) == first.page
    assert_warcio_passes(tmp_path)


def test_content_from_a_listing_is_not_passed_off_as_what_its_url_served(tmp_path):
    plain = entry(tmp_path, 1)
    with opened(tmp_path) as store:
        store.write([replace(plain, page=replace(plain.page, link=Link(plain.page.url, content="<p>Hello</p>")))])
    assert kinds(tmp_path) == ["warcinfo", "conversion"]
    assert saved(tmp_path, plain) == plain.page


def test_a_page_that_was_recorded_is_not_stored_again_by_a_later_process(tmp_path):
    with opened(tmp_path) as store:
        store.record([exchange(1)])
        store.write([entry(tmp_path, 1)])
    with opened(tmp_path) as store:
        store.write([entry(tmp_path, 1)])
    assert kinds(tmp_path) == ["warcinfo", "request", "response"]


def test_each_version_leads_to_its_own_page_even_if_its_url_answered_again(tmp_path):
    versions = [entry(tmp_path, 1, b"first"), entry(tmp_path, 1, b"other", version=2), entry(tmp_path, 2, "tëxt")]
    with opened(tmp_path) as store:
        store.record([exchange(1, b"first"), exchange(1, b"other")])
        store.write(versions)
    assert [saved(tmp_path, each).body for each in versions] == [b"first", b"other", "tëxt".encode()]


def test_files_rotate_by_size_without_parting_a_request_from_its_response(tmp_path):
    noise = random.Random(1)
    entries = [entry(tmp_path, number, noise.randbytes(30_000 if number == 9 else 2000)) for number in range(20)]
    with opened(tmp_path, "max_size = 10kB") as store:
        store.record([exchange(each.key, each.page.body) for each in entries])
        store.write(entries)
        assert len(still_open(tmp_path)) == 1
    for path in finished(tmp_path):
        info, *rest = records(path)
        assert [each.kind for each in (info, *rest)] == ["warcinfo"] + ["request", "response"] * (len(rest) // 2)
        assert path.stat().st_size <= 10_000 or [each.path for each in rest] == ["/9", "/9"]
    assert [each.path for each in of_kind("response", tmp_path)] == [f"/{number}" for number in range(20)]
    assert [saved(tmp_path, each) for each in entries] == [each.page for each in entries]


def test_a_file_cut_at_any_byte_is_repaired_to_its_last_whole_exchange(tmp_path):
    with opened(tmp_path) as store:
        ends = [0]
        for number in range(2):
            store.record([exchange(number)])
            ends.append(still_open(tmp_path)[0].stat().st_size)
    (path,) = finished(tmp_path)
    whole = path.read_bytes()
    for cut in range(len(whole) + 1):
        volume.while_open(path).write_bytes(whole[:cut])
        assert volume.whole_size(path, 0) == max(end for end in ends if end <= cut)
    volume.while_open(path).write_bytes(whole + bytes(5000))  # What a power cut can leave.
    assert volume.whole_size(path, 0) == len(whole)


def test_a_page_that_repair_cut_off_is_stored_again(tmp_path):
    entries = [entry(tmp_path, 1), entry(tmp_path, 2)]
    with opened(tmp_path) as store:
        store.write(entries)
    (path,) = finished(tmp_path)
    os.truncate(path.rename(volume.while_open(path)), volume.while_open(path).stat().st_size - 3)
    with opened(tmp_path) as store:
        assert [each.path for each in of_kind("resource", tmp_path)] == ["/1"]
        store.write(entries)
    assert [each.path for each in of_kind("resource", tmp_path)] == ["/1", "/2"]


def test_a_failed_flush_leaves_no_trace_and_writing_goes_on(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with opened(tmp_path) as store:
        for number in (1, 2):
            with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left on device"):  # noqa: PT012
                patch.setattr(os, "fsync", fail)
                store.write([entry(tmp_path, -number)])
            store.write([entry(tmp_path, number)])
    assert [each.path for each in records(*finished(tmp_path))] == ["", "/1", "/2"]
    assert saved(tmp_path, entry(tmp_path, -2)) is None


def test_reset_and_repair_leave_the_files_of_others_alone(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    ours.mkdir()
    theirs.mkdir()
    with opened(theirs, "directory = ../warc") as neighbour:
        neighbour.record([exchange(1)])
        (tmp_path / "warc" / "newscrawl-mine.warc.gz").write_text("kept")
        before = set((tmp_path / "warc").iterdir())
        with opened(ours, "directory = ../warc") as store:
            store.write([entry(ours, 1)])
            store.reset()
            assert set((tmp_path / "warc").iterdir()) == before
            store.write([entry(ours, 1)])
    assert saved(ours, entry(ours, 1)).body == b"<p>Hello</p>"


def test_a_second_writer_is_refused_before_it_can_cut_the_open_file(tmp_path):
    with opened(tmp_path) as store:
        store.record([exchange(1)])
        with pytest.raises(StoreError, match="another newscrawl"):
            WarcStore(load(tmp_path)).open()
        assert still_open(tmp_path)


def test_a_folder_that_cannot_be_made_fails_at_the_start(tmp_path):
    (tmp_path / "warc").write_text("")
    with pytest.raises(StoreError, match="cannot write WARC files to"):
        WarcStore(load(tmp_path)).open()


def test_a_damaged_record_is_not_taken_for_the_page(tmp_path):
    with opened(tmp_path) as store:
        store.write([entry(tmp_path, 1)])
    (path,) = finished(tmp_path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(Drop, match="unreadable"):
        saved(tmp_path, entry(tmp_path, 1))


def test_a_request_whose_body_is_left_out_says_so(tmp_path):
    with opened(tmp_path) as store:
        store.record([exchange(1), exchange(2, method="POST")])
    assert [each.fields["WARC-Truncated"] for each in of_kind("request", tmp_path)] == [None, "unspecified"]


def test_odd_answers_make_valid_records(tmp_path):
    odd = [(b"X-Lines", b"a\r\n\r\nb"), (b"X-Long", b"x" * 60_000), (b"Transfer-Encoding", b"chunked")]
    with opened(tmp_path) as store:
        store.record([exchange(1, response_headers=odd), exchange(2, b"", status=799), exchange(3, is_cut_short=True)])
    responses = of_kind("response", tmp_path)
    assert [each.stored for each in responses] == [b"<p>Hello</p>", b"", b"<p>Hello</p>"]
    assert [each.fields["WARC-Truncated"] for each in responses] == [None, None, "disconnect"]
    assert b"chunked\r\n" not in gzip.decompress(finished(tmp_path)[0].read_bytes())
    assert_warcio_passes(tmp_path)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("max_size = big", "max_size: give a size"),
        ("max_size = 100", "such as 500MB"),
        ("max_age = 0", "max_age: must be greater"),
        ("prefix = ../up", "prefix: must start"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, line, complaint):
    (tmp_path / "config.cfg").write_text(f"[Warc]\n{line}")
    with pytest.raises(ConfigError, match=complaint):
        load(tmp_path)


def test_a_response_keeps_the_content_type_that_its_request_had_too(tmp_path):
    headers = [(b"Content-Type", b"application/json"), (b"X-Key", b"secret")]
    with opened(tmp_path) as store:
        store.record([exchange(1, b"{}", method="POST", request_headers=headers, response_headers=headers)])
    (response,) = of_kind("response", tmp_path)
    assert (response.http["Content-Type"], response.http["X-Key"]) == ("application/json", "[withheld]")
