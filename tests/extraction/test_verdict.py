import pytest

from newscrawl.extraction.document import Document
from newscrawl.extraction.master import extract
from newscrawl.extraction.verdict import is_article
from newscrawl.records import Article, Link, Locale, Origin, Page

SITE = "https://gazette.example"
STORY = "/news/council-approves-tram-line"
HEADLINE = "Council approves new tram line to the airport"
FLASH = "Work on the eleven-kilometre route begins in the spring, and the first trams should run within four years."
TEASER = f'<div class="post"><h2><a href="/n/1">{HEADLINE}</a></h2><p>{FLASH} {FLASH} […]</p></div>'


def kept(title, *paragraphs, path=STORY, origin=Origin.FEED, head=""):
    """Whether the page at `path` is kept when a link to STORY led there."""
    text = "".join(f"<p>{each}</p>" for each in paragraphs)
    html = f'<title>{title} | Gazette</title>{head}<nav><a href="/">Home</a></nav><main><h1>{title}</h1>{text}</main>'
    page = Page(SITE + path, html, link=Link(SITE + STORY, origin))
    return extract(Document(page, Locale())).is_article


@pytest.mark.parametrize("path", [STORY, "/a/1"])
@pytest.mark.parametrize("origin", [Origin.FEED, Origin.PAGE])
@pytest.mark.parametrize(
    "notice",
    [
        ("Your privacy", "We and our partners use cookies to measure audiences.", "Accept all, or see the settings."),
        ("Weiterlesen", "Wir verwenden Cookies für Werbung.", "Sie können Ihre Einwilligung jederzeit widerrufen."),
        ("Bienvenue", "Avec nos partenaires, nous déposons des cookies.", "Vous pouvez les accepter ou les refuser."),
        ("Oops!", "Sorry, the page you are looking for has been moved or removed.", "Try the search box above."),
        ("Error 404: Not Found", "It may have been taken down by the newsroom.", "Our front page has today's news."),
        ("Something went wrong", "We are having trouble showing this story.", "Please try again in a few minutes."),
        ("Just a moment...", "Your browser is being checked before you can go on.", "This takes a few seconds."),
        ("页面不存在", "很抱歉，您访问的内容可能已经被删除或者暂时无法显示。", "请返回首页继续浏览其他新闻。"),
    ],
    ids=lambda notice: notice[0],
)
def test_a_notice_in_place_of_a_story_is_rejected(notice, origin, path):
    assert not kept(*notice, path=path, origin=origin)


@pytest.mark.parametrize(
    "item",
    [
        (HEADLINE, FLASH),
        ("市议会批准机场电车线", "这条十一公里长的线路将于春季开工，首批电车预计四年内投入运营。"),
        ("Missing hiker not found", "Rescuers searched the north face until dark, and will go out again on Friday."),
        ("Regulator fines shop over cookies", "The shop set cookies without the consent of visitors, a court found."),
        ("Flood evacuations pass 1,500", FLASH),
        ("Route 404 closes for a month", FLASH),
    ],
    ids=lambda item: item[0],
)
def test_a_news_flash_from_a_feed_is_kept(item):
    assert kept(*item)


def test_a_dated_story_may_have_the_title_of_a_notice():
    head = '<meta property="article:published_time" content="2024-05-03T09:00:00Z">'
    assert kept("Access denied: the ramps that lead nowhere", FLASH, FLASH, head=head)


@pytest.mark.parametrize("path", ["/", "/news/", "/local/"])
def test_the_section_that_a_withdrawn_story_redirects_to_is_rejected(path):
    assert not kept("Local news", TEASER * 6, path=path)


@pytest.mark.parametrize(
    ("probability", "origin", "path", "listed_title", "verdict"),
    [
        (0.3, Origin.FEED, STORY, None, True),
        (0.3, Origin.NEWS_SITEMAP, f"{STORY}/?from=feed", None, True),
        (None, Origin.GDELT, STORY, None, True),
        (0.3, Origin.SITEMAP, STORY, None, False),
        (0.02, Origin.FEED, STORY, None, False),
        (0.02, Origin.FEED, STORY, HEADLINE, True),
        (0.3, Origin.FEED, "/moved", None, False),
        (0.3, Origin.FEED, "/moved", HEADLINE.upper(), True),
    ],
)
def test_a_list_of_articles_lowers_the_bar_for_the_page_that_it_names(probability, origin, path, listed_title, verdict):
    page = Page(SITE + path, "", link=Link(SITE + STORY, origin, title=listed_title))
    assert is_article(page, Article(title=HEADLINE, maintext=FLASH), probability) == verdict


@pytest.mark.parametrize("origin", [Origin.FEED, Origin.PAGE])
@pytest.mark.parametrize(
    ("title", "path"),
    [
        ("Impressum", "/a/1"),
        ("Contact us", "/?p=7"),
        ("Mentions légales", "/a/1"),
        ("İletişim", "/a/1"),
        ("О нас", "/a/1"),
        ("About the Gazette", "/about/"),
        ("Who writes the Gazette", "/de/ueber-uns.html?from=menu"),
    ],
)
def test_a_page_about_the_site_is_rejected(title, path, origin):
    assert not kept(title, FLASH, "The Gazette is at 1 Quay Street, and opens at nine.", path=path, origin=origin)


@pytest.mark.parametrize(
    ("title", "path", "head"),
    [
        ("About 200 jobs to go at the port", "/news/about-200-jobs-to-go", ""),
        ("Contact lost with trawler", "/news/contact-lost-with-trawler", ""),
        ("Contact", STORY, '<meta property="article:published_time" content="2024-05-03">'),
    ],
)
def test_a_short_item_may_sound_like_a_page_about_the_site(title, path, head):
    assert kept(title, FLASH, "The port has said nothing yet.", path=path, origin=Origin.PAGE, head=head)
