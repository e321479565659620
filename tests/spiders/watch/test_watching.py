from support.command import wait_until
from support.pages import article, feed, headline, hub


def test_an_imported_service_file_is_crawled_with_its_live_pages_as_versions(web, corpus):
    news = web.publish([1, 2, 3])
    web["/"] = hub([news[0], "/about", "/ticker/flood"]) + f'<script>more = ["{news[1]}"]</script>'
    web["/ticker/flood"] = [article(9, text="morning"), article(9, text="evening")]
    service = corpus.home / "web__gazette.py"
    service.write_text(
        f"refresh = 4\nversion = 20240305.01\nurls = [{web.url()!r}, {web.with_feed(news[2:])!r}]\n"
        "regex = [r'/NEWS/\\d+', '/ticker/']\nvideoregex = []\nliveregex = ['/ticker/']\nwikidata = 'Q123'\n"
    )
    corpus.configure()
    (corpus.folder / "input_data.hjson").write_text(corpus.run_bare("import", service).out)

    corpus.run("--once")
    web["/news/1"] = article(1, text="edited")
    corpus.run("--once")

    assert corpus.paths() == [*news, "/ticker/flood", "/ticker/flood"]
    assert [(each["title"], each["version"]) for each in corpus.articles()] == [
        (headline(number), version) for number, version in [(1, 1), (2, 1), (3, 1), (9, 1), (9, 2)]
    ]
    assert {(each["site"], each["wikidata"]) for each in corpus.articles()} == {("gazette", "Q123")}
    assert sorted(web.requested("/news")) == news
    assert web.requested("/about") == []


def test_a_daemon_polls_at_refresh_and_takes_any_page_but_does_not_scan_it(web, corpus):
    web["/feed"] = feed([web.url("/list/1")])
    web["/list/1"], web["/list/2"] = hub(["/list/3"]), hub([])
    daemon = corpus.configure({"urls": [web.url("/gone"), web.url("/feed")], "refresh": 0.2}).start()
    wait_until(lambda: corpus.paths() == ["/list/1"])
    web["/feed"] = feed([web.url("/list/2"), web.url("/list/1")])
    wait_until(lambda: len(corpus.paths()) == 2)
    assert "/gone: HTTP error: 404" in daemon.stop().err
    assert web.requested("/list") == ["/list/1", "/list/2"]


def test_a_slow_regex_or_dead_urls_fail_their_own_site_alone(serve, corpus):
    slow, dead, good = serve(), serve(), serve()
    slow["/"] = hub(["/" + "a" * 60 + "!"])
    good["/"] = hub(good.publish([1]))
    corpus.configure({"urls": slow.url(), "regex": r"/(a|aa)+(a|aa)+$"}, {"urls": dead.url()}, {"urls": good.url()})
    run = corpus.run(expect=1)
    assert "simplify it" in run.err
    assert "none of its urls could be read" in run.err
    assert corpus.paths() == ["/news/1"]
