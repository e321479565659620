"""What a real crawl leaves in its WARC files."""

import gzip
import random
import resource
import zlib
from base64 import b64encode

import brotli
from support.archives import WARC_AND_JSON, assert_warcio_passes, finished, of_kind, records, still_open
from support.command import wait_until
from support.pages import article, feed
from support.web import Answer, redirect
from warcio.archiveiterator import ArchiveIterator

PIPELINES = {"ITEM_PIPELINES": WARC_AND_JSON}


def chunked(body, *headers):
    def answer(handler):
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n"
        chunks = (body[start : start + 100] for start in range(0, len(body), 100))
        framed = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)
        handler.wfile.write(head + b"".join(each + b"\r\n" for each in headers) + b"\r\n" + framed + b"0\r\n\r\n")

    return answer


def stored_paths(corpus):
    urls = corpus.sql("SELECT json_extract(record, '$.url') FROM articles WHERE standing = 'current'")
    return {"/" + url.split("/", 3)[3] for (url,) in urls}


def test_every_exchange_is_recorded_as_a_request_and_its_response(corpus, web, serve):
    web.with_sitemap([*web.publish([1]), "/old", "/gone"])
    web.publish([2])
    web["/old"] = redirect("/news/2", 301)
    other = serve()
    sites = {"url": web.url(), "crawler": "SitemapCrawler"}, other.with_feed(other.publish([3]))
    corpus.configure(*sites, Scrapy=PIPELINES).run()

    info, *rest = records(*finished(corpus.folder))
    assert (info.kind, info.fields["WARC-Filename"]) == ("warcinfo", finished(corpus.folder)[0].name)
    requests, responses = rest[::2], rest[1::2]
    served = [(each.url(seen.path), str(seen.status)) for each in (web, other) for seen in each.seen]
    assert sorted((each.fields["WARC-Target-URI"], each.http.get_statuscode()) for each in responses) == sorted(served)
    assert {"/robots.txt", "/sitemap.xml", "/feed", "/old", "/gone", "/news/2"} <= {each.path for each in responses}
    for request, response in zip(requests, responses, strict=True):
        assert (request.kind, response.kind, response.fields.protocol) == ("request", "response", "WARC/1.1")
        assert request.fields["WARC-Concurrent-To"] == response.fields["WARC-Record-ID"]
        assert request.fields["WARC-Date"] == response.fields["WARC-Date"]
        assert response.fields["WARC-Payload-Digest"]
    (sent,) = (seen.headers.items() for seen in web.seen if seen.path == "/news/1")
    (request,) = (each for each in requests if each.path == "/news/1")
    assert sorted(request.http.headers) == sorted(sent)
    assert request.fields["WARC-IP-Address"] == "127.0.0.1"
    assert not still_open(corpus.folder)
    assert_warcio_passes(corpus.folder)


def test_headers_are_true_to_the_stored_bytes_however_the_page_was_sent(corpus, web):
    pages = {f"/news/{number}": article(number).encode() for number in range(4)}
    sent = {
        "/news/0": pages["/news/0"],
        "/news/1": gzip.compress(pages["/news/1"]),
        "/news/2": brotli.compress(pages["/news/2"]),
        "/news/3": zlib.compress(pages["/news/3"], wbits=-15),
    }
    web["/news/0"] = chunked(sent["/news/0"], b"X-Place: K\xf6ln", b"X-Twice: a", b"X-Twice: b")
    web["/news/1"] = chunked(sent["/news/1"], b"Content-Encoding: gzip")
    web["/news/2"] = Answer(sent["/news/2"], headers={"Content-Encoding": "br"})
    web["/news/3"] = Answer(sent["/news/3"], headers={"Content-Encoding": "deflate"})
    corpus.configure({"url": [web.url(path) for path in pages]}, Scrapy=PIPELINES).run()

    responses = {each.path: each for each in of_kind("response", corpus.folder) if each.path in pages}
    assert {path: each.stored for path, each in responses.items()} == sent
    assert [responses[path].http["Content-Encoding"] for path in pages] == [None, "gzip", "br", "deflate"]
    for each in responses.values():
        assert (each.http["Content-Length"], each.http["Transfer-Encoding"]) == (str(len(each.stored)), None)
    (path,) = finished(corpus.folder)
    assert b"X-Place: K\xf6ln\r\nX-Twice: a\r\nX-Twice: b\r\n" in gzip.decompress(path.read_bytes())
    with path.open("rb") as file:
        zipped = (
            each
            for each in ArchiveIterator(file)
            if each.rec_type == "response" and each.http_headers["Content-Encoding"] == "gzip"
        )
        assert next(zipped).content_stream().read() == pages["/news/1"]
    assert not of_kind("resource", corpus.folder)
    assert_warcio_passes(corpus.folder)
    assert corpus.run("reextract").out == "0 changed, 4 the same, 0 with no saved page\n"


def test_no_record_holds_a_secret(corpus, web):
    web["/feed"] = Answer(feed([web.url("/news/1")]), headers={"Set-Cookie": "session=hush-jar"})
    web["/news/1"] = Answer(article(1), headers={"X-Api-Key": "hush-key"})
    headers = {"X-Api-Key": "hush-key", "User-Agent": "hush-agent", "Accept": "hush-accept"}
    site = {"url": f"http://reader:hush-word@{web.host}/feed", "headers": headers}
    corpus.configure(site, Scrapy=PIPELINES | {"DEFAULT_REQUEST_HEADERS": {"X-Token": "hush-default"}}).run()

    seen = web.seen[-1].headers
    assert (seen["Cookie"], seen["X-Api-Key"], seen["X-Token"]) == ("session=hush-jar", "hush-key", "hush-default")
    written = gzip.decompress(finished(corpus.folder)[0].read_bytes())
    assert b"hush" not in written
    assert b64encode(b"reader:hush-word") not in written
    assert b"Authorization: [withheld]" in written


def test_a_daemon_finishes_its_file_on_time_while_it_is_idle(corpus, web):
    site = {"url": web.with_feed(web.publish([1])), "daemonize": 3600}
    daemon = corpus.configure(site, Scrapy=PIPELINES, Warc={"max_age": 2}, Crawler={"daemon_spread": 0}).start()
    wait_until(lambda: corpus.articles() and finished(corpus.folder) and not still_open(corpus.folder))
    assert daemon.popen.poll() is None
    assert "/news/1" in {each.path for each in of_kind("response", corpus.folder)}
    daemon.stop()


def test_after_kills_every_stored_article_is_in_a_valid_file(corpus, web):
    paths = web.publish(range(300))
    corpus.configure({"url": web.with_sitemap(paths).url(), "crawler": "SitemapCrawler"}, Scrapy=PIPELINES)
    for reached in (30, 150):
        crawl = corpus.start()
        wait_until(lambda reached=reached: len(web.requested("/news/")) >= reached)
        crawl.popen.kill()
        crawl.popen.wait()
        (left,) = still_open(corpus.folder)
        with left.open("ab") as file:
            file.write(gzip.compress(b"WARC/1.1\r\nWARC-Type: response\r\n")[:-12])  # A kill seldom tears a write.

    assert "which an earlier run left open" in corpus.run().err
    assert (len(finished(corpus.folder)), still_open(corpus.folder)) == (3, [])
    assert stored_paths(corpus) == set(paths) <= {each.path for each in of_kind("response", corpus.folder)}
    assert_warcio_passes(corpus.folder)
    assert corpus.run("reextract").out == "0 changed, 300 the same, 0 with no saved page\n"


def test_a_disk_that_fills_is_a_clear_error_and_loses_nothing(corpus, web):
    noise = random.Random(1)
    paths = [web.publish([number], head=f"<!-- {noise.randbytes(400_000).hex()} -->")[0] for number in range(8)]
    corpus.configure(web.with_feed(paths), Scrapy=PIPELINES)
    limit = (2_000_000, 2_000_000)
    run = corpus.run(expect=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))

    assert f"cannot write WARC files to {corpus.folder / 'warc'}: File too large" in run.err
    assert "connection" not in run.err
    assert stored_paths(corpus) <= {each.path for each in of_kind("response", corpus.folder)} & set(paths) != set(paths)
    assert_warcio_passes(corpus.folder)
    corpus.run()
    assert stored_paths(corpus) == set(paths)
