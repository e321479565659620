"""An article's address gives that article, and a site's gives the site."""

import pytest
from support.pages import article, hub
from support.web import redirect

from newscrawl.discovery.url_shapes import UrlShape, shape_of

LONG = "/news/council-approves-the-new-bridge"


@pytest.fixture
def paper(web, corpus):
    corpus.configure()
    web["/"] = web["/sport"] = hub(web.publish(range(3)))
    web[LONG], web["/news/gone"] = article("bridge"), redirect("/")
    return web.with_sitemap(web.publish(range(3)))


@pytest.mark.parametrize("paths", [["/news/1", LONG], ["/news/1", "/news/2"]])
@pytest.mark.parametrize("way", ["file", "arguments", "import"])
def test_a_list_of_articles_gives_exactly_those(paper, corpus, paths, way):
    urls = [paper.url(path) for path in paths]
    (corpus.home / "urls.txt").write_text("\ufeff# Mine\r\n" + "\r\n".join(urls * 2))
    if way == "import":
        (corpus.folder / "input_data.hjson").write_text(corpus.run_bare("import", "urls.txt").out)
    for _ in range(2):
        corpus.run("crawl", *{"file": ["urls.txt"], "arguments": urls, "import": []}[way])
    assert corpus.paths() == paths
    assert set(paper.requested()) == {"/robots.txt", *paths}


def test_a_mixed_list_gives_its_sites_whole_and_its_articles_alone(paper, serve, corpus):
    other = serve()
    other.with_sitemap(other.publish([7, 8]))
    (corpus.home / "urls.txt").write_text(f"{paper.url('/sport')}\n{other.url('/news/7')}")
    corpus.run("crawl", "urls.txt")
    assert corpus.paths() == ["/news/0", "/news/1", "/news/2", "/news/7"]


def test_a_withdrawn_article_does_not_stand_for_its_site(paper, corpus):
    corpus.start("crawl", paper.url("/news/gone")).popen.wait(60)
    assert set(paper.requested()) == {"/robots.txt", "/news/gone", "/"}


@pytest.mark.parametrize(
    ("name", "message"), [("missing.txt", "there is no file"), ("sites.csv", "`newscrawl import sites.csv`")]
)
def test_a_file_that_is_no_url_list_is_refused(corpus, name, message):
    (corpus.home / "sites.csv").write_text("url,name\nlocalhost:1,Gazette")
    assert message in corpus.run("crawl", name, expect=2).err


SHAPES = {
    UrlShape.SITE: "/ /en-gb/ /index.php /feed/ /a/2024/03/sitemap-1.xml /?feed=rss2 /wp-json/wp/v2/posts",
    UrlShape.ARTICLE: f"{LONG}?utm_source=rss /2024/mar/05/bridge /?p=12 /inland/bruecke-1234567.html /articles/c4n7x",
    UrlShape.UNSURE: "/sport /2024/03/ /news/science-and-environment /rss/1234567 /tag/a-very-long-name-of-a-tag",
}


@pytest.mark.parametrize(
    ("shape", "path"), [(shape, each) for shape, paths in SHAPES.items() for each in paths.split()]
)
def test_an_address_has_the_shape_of_what_it_names(shape, path):
    assert shape_of(f"https://gazette.example{path}") is shape
