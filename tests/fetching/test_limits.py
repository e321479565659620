import base64
import gzip
import ssl

import psutil
import pytest
import trustme
from support.command import wait_until
from support.pages import article, feed, sitemap, sitemap_index
from support.web import Answer, redirect

SECRET = "s3cr3t-t0ken"


@pytest.fixture
def self_signed():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    return context


def test_every_request_has_a_total_deadline(web, serve, corpus):
    mute = serve()
    mute["/robots.txt"], web["/drip"], web["/silent"] = mute.silence, web.drip, web.silence
    url = web.with_feed([*web.publish([1, 2]), "/drip", "/silent"])
    run = corpus.configure(url, mute.url(), Scrapy={"DOWNLOAD_TIMEOUT": 2}).run(expect=1)
    assert corpus.paths() == ["/news/1", "/news/2"]
    assert "2 timeout" in run.out
    assert "robots.txt (timeout: no whole answer within 2 seconds)" in run.err


def test_pages_and_sitemaps_are_bounded_also_after_decompression(web, corpus):
    bomb = gzip.compress(b"<urlset>" + b" " * 70 * 2**20, 1)
    web["/large"] = article("large", extra="x" * 200_000)
    web["/packed"] = Answer(gzip.compress(web.routes["/large"].encode()), headers={"Content-Encoding": "gzip"})
    web["/sitemap.xml"] = sitemap_index(map(web.url, ["/a.xml", "/bomb.xml.gz", "/bomb.xml"]))
    web["/a.xml"] = sitemap(map(web.url, [*web.publish([1]), "/large", "/packed"])) + " " * 200_000
    web["/bomb.xml.gz"], web["/bomb.xml"] = bomb, Answer(bomb, headers={"Content-Encoding": "gzip"})
    run = corpus.configure(web.url("/sitemap.xml"), Scrapy={"DOWNLOAD_MAXSIZE": 100_000}).run(expect=1)
    assert corpus.paths() == ["/news/1"]
    assert run.err.count("too large: more than 100,000 bytes") == 2
    assert "/bomb.xml.gz: too large: unpacks to more than" in run.err
    assert "/bomb.xml: too large" in run.err


def test_endless_sitemap_indexes_and_redirects_are_cut_off(web, corpus):
    web.otherwise = lambda handler: sitemap_index([web.url(handler.path + "x")])
    web["/robots.txt"], web["/loop"] = "", redirect("/loop")
    web["/sitemap.xml"] = sitemap_index(map(web.url, ["/a.xml", "/deep"]))
    web["/a.xml"] = sitemap(map(web.url, [*web.publish([1]), "/loop"]))
    run = corpus.configure(web.url("/sitemap.xml")).run(expect=1)
    assert corpus.paths() == ["/news/1"]
    assert "sitemaps are nested more than 5 deep" in run.err
    assert "more than 10 redirects" in run.err
    assert (len(web.requested("/deep")), len(web.requested("/loop"))) == (5, 11)


def test_xml_entities_are_refused_and_read_no_file(web, corpus):
    (corpus.home / "private.txt").write_text(SECRET)
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = (
        f'<!DOCTYPE x [<!ENTITY file SYSTEM "{(corpus.home / "private.txt").as_uri()}"><!ENTITY e0 "ha">{laughs}]>'
    )
    web["/sitemap.xml"] = f"{doctype}<urlset><url><loc>{web.url('/news/')}&file;&e9;</loc></url></urlset>"
    web["/feed"] = f"{doctype}<rss><channel><item><link>{web.url('/news/')}&file;&e9;</link></item></channel></rss>"
    sites = (
        {"url": web.url("/sitemap.xml"), "crawler": "SitemapCrawler"},
        {"url": web.url("/feed"), "crawler": "RssCrawler"},
    )
    run = corpus.configure(*sites, Crawler={"fallbacks": {}}).run(expect=1)
    assert run.err.count("defines XML entities") == 2
    assert not web.requested("/news/")


def test_links_and_redirects_reach_neither_other_schemes_nor_private_hosts(web, serve, corpus):
    inside = serve()
    inside.publish([2])
    port = inside.host.partition(":")[2]
    (corpus.home / "local.html").write_text(article("local"))
    local_file = (corpus.home / "local.html").as_uri()
    # The user names `localhost` only, so these spellings of its address are not theirs.
    private = [f"http://{host}:{port}/news/2" for host in ("127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]")]
    web["/inward"], web["/to-file"] = redirect(private[0]), redirect(local_file)
    web["/feed"] = feed([*web.publish([1]), *private, "/inward", "/to-file", local_file, "data:text/html,<p>x"])
    site = web.url("/feed").replace("127.0.0.1", "localhost")
    run = corpus.configure(site).run()
    assert corpus.paths() == ["/news/1"]
    assert not inside.seen
    assert "5 private address, 1 bad redirect" in run.out
    corpus.configure(site, Crawler={"allow_private_hosts": ["127.0.0.1"]}).run()
    assert corpus.paths() == ["/news/1", "/news/2"]


def test_a_sites_headers_go_to_that_site_only_and_no_secret_is_logged_or_stored(web, serve, corpus):
    other = serve()
    web["/away"] = redirect(other.url(other.publish([2])[0]))
    web["/feed"] = feed([*web.publish([1]), "/away", "/gone", other.url(other.publish([3])[0])])
    headers = {"x-api-key": SECRET, "Cookie": f"id={SECRET}", "User-Agent": "member"}
    site = {"url": web.url("/feed").replace("//", f"//ada:{SECRET}@"), "headers": headers}
    run = corpus.configure(site, MySQL={"password": SECRET}, Scrapy={"LOG_LEVEL": "DEBUG"}).run()
    login = base64.b64encode(f"ada:{SECRET}".encode()).decode()
    assert len(corpus.articles()) == 3
    for each in web.seen:
        assert [each.headers[name] for name in [*headers, "Authorization"]] == [*headers.values(), f"Basic {login}"]
    written = [path.read_bytes().decode("latin-1") for path in [*corpus.files(), *corpus.folder.glob("ledger*")]]
    for text in (run.out, run.err, *written, *(str(each.headers) for each in other.seen)):
        assert SECRET not in text
        assert login not in text


def test_certificates_are_verified_unless_the_user_says_otherwise(serve, corpus, self_signed):
    web = serve(tls=self_signed)
    url = web.with_feed(web.publish([1]))
    assert "TLS certificate has an unknown issuer" in corpus.configure(url).run(expect=1).err
    assert not web.seen
    corpus.configure(url, Crawler={"check_certificate": False}).run()
    assert corpus.paths() == ["/news/1"]


def test_a_proxy_from_the_environment_is_used_and_is_no_way_in(web, serve, corpus):
    proxy = serve()
    site = web.url("/feed").replace("127.0.0.1", "localhost")
    proxy[site] = feed(["/news/1", proxy.url("/admin")])
    proxy[site.replace("/feed", "/news/1")] = article(1)
    run = corpus.configure(site).run(env={"http_proxy": proxy.root})
    assert corpus.paths() == ["/news/1"]
    assert "1 private address" in run.out
    assert not web.seen


def test_a_crawl_listens_on_no_port(web, corpus):
    web.otherwise = web.silence
    process = corpus.configure(web.url()).start()
    wait_until(lambda: web.seen)
    states = [each.status for each in psutil.Process(process.popen.pid).net_connections()]
    assert states == [psutil.CONN_ESTABLISHED]
    process.stop()


def test_cookies_are_sent_back_and_make_the_crawl_download_nothing_of_its_own(web, serve, corpus):
    proxy = serve()
    web["/feed"] = Answer(feed(web.publish([1])), headers={"Set-Cookie": "consent=yes"})
    web["/robots.txt"] = Answer(headers={"Set-Cookie": "other=1; Domain=gazette.example"})
    # Any request of Scrapy's own for the public suffix list would fail at this proxy, and be logged.
    run = corpus.configure(web.url("/feed")).run(env={"https_proxy": proxy.root})
    assert web.seen[-1].headers["Cookie"] == "consent=yes"
    assert "suffix" not in run.err.lower()
