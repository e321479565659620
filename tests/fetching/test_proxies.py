"""The proxy variables, in every client."""

import gzip
import os
from contextlib import closing

import pytest
import trustme
from support.archives import ONLY_WARC
from support.captures import packed, story
from support.certificates import serving
from support.internet_archive import InternetArchive
from support.pages import article
from support.proxy import PASSWORD, Proxy
from support.web import Answer

import newscrawl
from newscrawl.errors import ConfigError
from newscrawl.fetching.proxies import proxies, proxy_for

CA = trustme.CA()
TLS = serving(CA.issue_cert("127.0.0.1"))
SOCKS = f"socks5://ada:{PASSWORD}@127.0.0.1:1"
LISTING = ("cc-news", "--since", "2024-03", "--until", "2024-03", "--dry-run")


@pytest.fixture
def variables(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    def set_all(**values):
        for name, value in values.items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.mark.parametrize(
    ("proxy_tls", "server_tls"), [(None, None), (None, TLS), (TLS, TLS)], ids=["plain", "tunnel", "TLS in TLS"]
)
def test_crawls_downloads_and_uploads_go_through_all_proxy(serve, corpus, proxy_tls, server_tls):
    web, mirror, direct = serve(tls=server_tls), serve(tls=server_tls), serve("127.0.0.2")
    mirror["/crawl-data/CC-NEWS/2024/03/warc.paths.gz"] = gzip.compress(
        b"crawl-data/CC-NEWS/2024/03/CC-NEWS-20240306000000-00001.warc.gz"
    )
    CA.cert_pem.write_to_path(roots := corpus.home / "roots.pem")
    with closing(InternetArchive(server_tls)) as archive, closing(Proxy(web, mirror, archive, tls=proxy_tls)) as proxy:
        env = {"ALL_PROXY": proxy.url, "no_proxy": "127.0.0.2", "SSL_CERT_FILE": str(roots)}
        sites = (each.with_feed(each.publish([number])) for number, each in enumerate((web, direct)))
        scrapy = {"ITEM_PIPELINES": ONLY_WARC, "LOG_LEVEL": "DEBUG"}
        corpus.configure(*sites, Scrapy=scrapy, Warc=archive.settings, CcNews={"base_url": mirror.url()})
        runs = corpus.run(env=env), corpus.run(*LISTING, env=env)
    assert (corpus.sql("select count(*) from links where fate = 'stored'"), len(archive.files)) == ([(2,)], 1)
    assert set(proxy.seen) == {web.host, mirror.host, archive.root.partition("//")[2]}
    assert not any(PASSWORD in run.out + run.err for run in runs)


def test_videos_go_through_all_proxy(web, corpus):
    web["/clips/1"] = article(1, extra='<video src="/film.mp4"></video>')
    web["/film.mp4"] = Answer(bytes(999), content_type="video/mp4")
    with closing(Proxy(web)) as proxy:
        site = {"urls": web.url(), "videoregex": "/clips/"}
        web["/"] = '<a href="/clips/1">A clip</a>'
        corpus.configure(site).run(env={"all_proxy": proxy.url})
    assert "/film.mp4" in web.requested()
    assert len(proxy.seen) == len(web.seen)


def test_the_library_follows_all_proxy_or_refuses(web, variables):
    url = web.url(web.publish([1])[0])
    with closing(Proxy(web)) as proxy, closing(newscrawl):
        variables(all_proxy=proxy.url)
        assert newscrawl.from_url(url, delay=0).title
        variables(all_proxy=SOCKS)
        with pytest.raises(ConfigError, match="names a socks5 proxy"):
            newscrawl.from_url(url)
    assert len(proxy.seen) == len(web.seen) == 2


def test_only_commands_that_make_requests_refuse_a_socks_proxy(web, corpus):
    env = {"all_proxy": SOCKS}
    (file := corpus.home / "a.warc.gz").write_bytes(packed(story(1)))
    with closing(InternetArchive()) as archive:
        sections = {"Scrapy": {"ITEM_PIPELINES": ONLY_WARC}, "CcNews": {"base_url": web.url()}}
        corpus.configure(web.url(), **sections).run("warc", file, env=env)
        corpus.run("export", corpus.home / "all.jsonl", env=env)
        corpus.configure(web.url(), Warc=archive.settings | {"move_to": "ready"}, **sections).run(
            "ctl", "move", env=env
        )
        for command, status in ((["crawl"], 2), (["check"], 2), (LISTING, 2), (["ctl", "upload"], 1)):
            run = corpus.run(*command, env=env, expect=status)
            assert "all_proxy (or ALL_PROXY) names a socks5 proxy" in run.err + run.out
            assert (len(run.err.splitlines()) <= 1, PASSWORD in run.err + run.out) == (True, False)
    assert (web.seen, archive.puts) == ([], [])


@pytest.mark.parametrize("name", ["http_proxy", "HTTPS_PROXY", "all_proxy"])
@pytest.mark.parametrize(
    "value", [SOCKS, "SOCKS5H://p", f"http://ada:{PASSWORD}/@p:1", f"http://ada:1#{PASSWORD}@p", "http://[", "/p.sock"]
)
def test_a_proxy_that_cannot_be_used_is_refused_without_its_password(variables, name, value):
    variables(**{name: value})
    with pytest.raises(ConfigError, match=name) as raised:
        proxies()
    assert PASSWORD not in str(raised.value)


def test_a_schemes_own_proxy_outranks_all_proxy_which_may_then_be_of_any_kind(variables):
    variables(http_proxy="one:3128", all_proxy="HTTPS://two/", no_proxy="inside.test")
    urls = ("http://gazette.test/", "https://gazette.test/", "https://www.inside.test/")
    assert list(map(proxy_for, urls)) == ["http://one:3128", "https://two", None]
    variables(https_proxy="three", all_proxy=SOCKS)
    assert proxies() == {"http": "http://one:3128", "https": "http://three"}
    variables(http_proxy=SOCKS, no_proxy="*")
    assert proxies() == {}
