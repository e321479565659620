import json
import time
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.extraction.builtin import extract
from newscrawl.extraction.builtin.metadata.person_names import split_names
from newscrawl.extraction.document import Document
from newscrawl.records import Locale, Page

URL = "https://www.gazette.example/news/bridge"
HEADLINE = "Harbour bridge opens after years of delay"
SENTENCES = (
    "The new harbour bridge opened to traffic this morning, three years later than the council had first promised.",
    "Engineers said that storms and a shortage of steel had held up the work, and that the cost had nearly doubled.",
    "Shop owners on both banks hope that the crossing will bring back the customers whom they lost during the works.",
    "The ferry, which has carried commuters for more than a century, will keep running until the end of the summer.",
)
BODY = "".join(f"<p>{sentence} {sentence}</p>" for sentence in SENTENCES)


def read(head="", lines="", *, body=BODY, after="", lang="en", headline=HEADLINE, url=URL, **locale):
    html = f"""<html lang="{lang}"><head>{head}</head><body>
        <nav><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>
        <article><h1>{headline}</h1>{lines}<div class="article-body">{body}</div></article>{after}</body></html>"""
    return extract(Document(Page(url, html, downloaded=datetime(2024, 7, 1, 12, tzinfo=UTC)), Locale(**locale)))


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def json_ld(*others, **properties):
    graph = [*others, {"@type": "NewsArticle", **properties}]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


def published(content):
    return meta("article:published_time", content)


def dated(article):
    return article.date_publish and (article.date_publish.isoformat(), article.date_precision, article.date_source)


def test_metadata_outranks_the_date_in_the_url():
    article = read(published("2024-06-09T08:30:00Z"), url="https://gazette.example/2024/06/14/bridge")
    assert dated(article) == ("2024-06-09T08:30:00+00:00", "second", "meta")


@pytest.mark.parametrize("path", ["2024/06/14/bridge", "bridge-20240614.html", "2024/jun/14/bridge"])
def test_the_url_dates_a_page_that_has_no_other_date(path):
    assert dated(read(url=f"https://gazette.example/{path}")) == ("2024-06-14T00:00:00", "day", "url")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's zone")
@pytest.mark.parametrize("machine_zone", ["UTC", "America/Los_Angeles"])
def test_the_pages_zone_is_kept_whatever_the_machines(machine_zone):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", machine_zone)
        time.tzset()
        article = read(json_ld(datePublished="2024-01-01T00:30+09:00"), timezone="Europe/Paris")
    time.tzset()
    assert dated(article) == ("2024-01-01T00:30:00+09:00", "minute", "json_ld")


def test_a_time_without_a_zone_takes_the_sites_but_a_day_does_not():
    assert dated(read(published("2024-06-09 08:30"), timezone="Europe/Paris"))[0] == "2024-06-09T08:30:00+02:00"
    assert dated(read(published("2024-06-09 08:30")))[0] == "2024-06-09T08:30:00"
    assert dated(read(published("2024-06-09"), timezone="Europe/Paris"))[:2] == ("2024-06-09T00:00:00", "day")


def test_a_date_declared_in_utc_is_given_on_the_clock_that_readers_see():
    article = read(published("2024-06-10T01:49:09Z"), "<p>June 9, 2024 at 6:49 p.m.</p>")
    assert dated(article)[0] == "2024-06-09T18:49:09-07:00"


@pytest.mark.parametrize(
    ("comment_time", "expected"),
    [("2024-05-05T10:00:00-04:00", "2024-05-03T22:41:00-04:00"), ("2024-05-05", "2024-05-04T02:41:00+00:00")],
)
def test_a_utc_time_moves_to_the_day_that_readers_see_if_the_page_gives_away_its_zone(comment_time, expected):
    comment = f'<div class="comments"><time datetime="{comment_time}">Sunday</time><p>Well said.</p></div>'
    article = read(published("2024-05-04T02:41:00Z"), "<p>May 3, 2024</p>", after=comment)
    assert article.date_publish.isoformat() == expected


def test_a_declared_day_gains_the_time_from_the_date_line():
    article = read(published("2024-06-09"), '<p><time datetime="2024-06-09T08:30+01:00">Sunday</time></p>')
    assert dated(article) == ("2024-06-09T08:30:00+01:00", "minute", "markup")


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        (json_ld(dateModified="2024-06-20", datePublished="2024-06-09"), "<p>Updated June 20, 2024</p>"),
        ("", "<p>Updated June 20, 2024</p><p>Published June 9, 2024</p>"),
        (meta("article:modified_time", "2024-06-20"), "<p>June 9, 2024 | Updated June 20, 2024</p>"),
        (json_ld(datePublished="2024-06-20", dateModified="2024-06-20"), "<p>First published June 9, 2024</p>"),
        (published("2024-06-09") + meta("og:image", "/2024/05/01/a.jpg"), ""),
        (published("0001-01-01T00:00:00Z") + json_ld(datePublished="1970-01-01T00:00:00Z"), "<p>9 June 2024</p>"),
        (published("2031-01-01"), "<p>9 June 2024</p>"),
        ('<script>window.data = {"publishedAt": "2024-06-09"}</script>', ""),
    ],
)
def test_the_day_of_publication_wins(head, lines):
    assert read(head, lines).date_publish == datetime(2024, 6, 9)


@pytest.mark.parametrize(
    ("note", "year"),
    [
        ("This article was originally published on 26 Sep 2019", 2019),
        ("Her novel was first published on 3 May 2001", 2022),
    ],
)
def test_a_note_of_first_publication_outranks_the_date_line(note, year):
    assert read(lines="<p>30 Sep 2022</p>", body=f"{BODY}<p>{note}</p>").date_publish.year == year


def test_another_time_on_the_same_day_does_not_replace_the_declared_one():
    article = read(published("2024-06-09 08:30"), '<p>Live at <time datetime="2024-06-09T19:05+01:00">7:05</time></p>')
    assert dated(article)[0] == "2024-06-09T08:30:00"


def test_a_date_of_change_says_that_it_is_one():
    assert dated(read(meta("article:modified_time", "2024-06-20")))[2] == "meta_modified"


TEASERS = """<aside class="related"><ul>
    <li><a href="/a">Ferry fares rise again</a> <time datetime="2024-06-25">25 June 2024</time></li>
    <li><a href="/b">Market hall to close</a> <time datetime="2024-05-02">2 May 2024</time></li></ul></aside>
    <section id="comments"><div class="comment"><span class="comment-author">Cy Reader</span>
    <time datetime="2024-06-11T10:00:00Z">11 June 2024</time><p>About time too.</p></div></section>"""


def test_teasers_and_comments_lend_neither_date_nor_author():
    assert dated(read(lines="<p>9 June 2024</p>", after=TEASERS)) == ("2024-06-09T00:00:00", "day", "text")
    bare = read(after=TEASERS)
    assert (bare.date_publish, bare.authors) == (None, [])


def test_a_teasers_json_ld_is_not_the_articles():
    teaser = {"@type": "NewsArticle", "url": "https://www.gazette.example/other", "datePublished": "2024-01-01"}
    assert read(json_ld(teaser, url=URL, datePublished="2024-06-09")).date_publish == datetime(2024, 6, 9)
    assert read(json_ld(teaser, datePublished="2024-06-09")).date_publish == datetime(2024, 6, 9)


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        (published("2024-07-03T08:00:00Z"), ""),
        (published("2024-06"), "<p>June 2024</p>"),
        (meta("og:image", "/2024/05/01/a.jpg"), "<p>3 hours ago</p>"),
    ],
)
def test_a_future_or_partial_date_is_null(head, lines):
    article = read(head, lines)
    assert (article.date_publish, article.date_source, article.date_precision) == (None, None, None)


def test_tomorrow_is_allowed_where_it_has_begun():
    assert read(published("2024-07-02")).date_publish == datetime(2024, 7, 2)
    assert read(published("2024-07-02"), timezone="Europe/Paris").date_publish is None


def test_a_zone_that_puts_the_time_in_the_future_is_dropped():
    assert dated(read(published("2024-07-01T13:30:00Z")))[0] == "2024-07-01T13:30:00"


@pytest.mark.parametrize(
    ("options", "month"),
    [
        ({"lang": "en-US"}, 3),
        ({"lang": "en-GB"}, 5),
        ({"lang": "en-US", "url": "https://gazette.example.ke/bridge"}, 5),
        ({"lang": "en-US", "date_order": "DMY"}, 5),
        ({"lang": "en-US", "after": "<aside><a href=/a>Ferry fares rise</a> 25/04/2024</aside>"}, 5),
    ],
)
def test_numeric_dates_follow_the_sites_order(options, month):
    assert read(lines='<p class="date">03/05/2024</p>', **options).date_publish.month == month


@pytest.mark.parametrize("title", [f"{HEADLINE} | The Gazette", f"The Gazette - {HEADLINE}", "The Gazette"])
def test_the_title_has_no_site_name(title):
    article = read(f"<title>{title}</title>" + meta("og:site_name", "The Gazette"))
    assert (article.title, article.title_page) == (HEADLINE, title)


@pytest.mark.parametrize(
    ("title", "expected"), [("Brücke öffnet", "Brücke öffnet"), ("Bridge opens | Gazette", "Bridge opens")]
)
def test_a_page_without_a_heading_is_titled_by_its_title(title, expected):
    assert read(f"<title>{title}</title>", headline="").title == expected


def test_a_heading_that_ends_in_the_sites_name_loses_it():
    assert read(headline=f"{HEADLINE} | Gazette Online").title == HEADLINE


def test_the_korean_letter_that_stands_for_a_bar_parts_the_site_from_the_title():
    head = "<title>시의회, 공항 전차 노선 승인ㅣ항구일보</title>" + meta("og:site_name", "항구일보")
    assert read(head, headline="").title == "시의회, 공항 전차 노선 승인"


def test_a_dash_inside_the_headline_stays():
    headline = "Bridge opens - and the ferry stays"
    assert read(f"<title>{headline} - Gazette</title>", headline=headline).title == headline


def test_a_drawings_title_is_not_the_pages():
    assert read(lines="<svg><title>Share</title></svg>").title_page is None


def test_a_teasers_author_is_not_credited():
    teaser = '<aside><a href="/a">Ferry fares rise again</a><p class="byline">3 hours ago, Bo Sample</p></aside>'
    assert read(lines='<p class="byline">Ada Example</p>', after=teaser).authors == ["Ada Example"]


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("", "<p>By Ada Example and Bo Sample</p><figure><figcaption>Photo by Cy Lens</figcaption></figure>"),
        ("", '<p>By <a href="/author/a">Ada Example</a> and <a href="/author/b">Bo Sample</a>, Staff Writers</p>'),
        (json_ld({"@id": "#a", "name": "Ada Example"}, author=[{"@id": "#a"}, "Bo Sample"]), ""),
        (
            json_ld(author={"@type": "Organization", "name": "Gazette"}),
            "<p class=byline>By Ada Example & Bo Sample</p>",
        ),
        (meta("author", "Ada Example, Bo Sample") + meta("article:author", "https://social.example/ada"), ""),
    ],
)
def test_authors_are_separate_names(head, lines):
    assert read(head, lines).authors == ["Ada Example", "Bo Sample"]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Von Ada von Beispiel und Bo Muster (dpa)", ["Ada von Beispiel", "Bo Muster"]),
        ("Written by Ada Example on 9 June 2024", ["Ada Example"]),
        ("Por Ada Ortega y Gasset", ["Ada Ortega y Gasset"]),
        ("Ada Ejemplo y Bo Muestra", ["Ada Ejemplo", "Bo Muestra"]),
        ("Ada Example, Jr., Science Editor", ["Ada Example Jr."]),
        ("Ada Example Political Correspondent", ["Ada Example"]),
        ("ada@gazette.example (Ada Example)", ["Ada Example"]),
        ("홍길동 기자", ["홍길동"]),
        ("记者：张三、李四", ["张三", "李四"]),
        ("Ada Example, Dec 9, 2024", ["Ada Example"]),
        ("Ada Example, PhD, MD", ["Ada Example"]),
        ("Share this article", []),
        ("admin", []),
    ],
)
def test_bylines_are_cleaned(byline, names):
    assert split_names(byline) == names


def profile(name):
    return f'<a href="/author/{name[:2]}">{name}</a>'


@pytest.mark.parametrize(
    ("head", "lines", "others"),
    [
        (meta("author", "Ada Example, Bo Sample"), "", ["Bo Sample"]),
        ("", f"<p>By {profile('Ada Example')} and {profile('Bo Sample')}</p>", ["Bo Sample"]),
        ("", f"<p>By {profile('Ada Example')}, edited by {profile('Bo Sample')}</p>", []),
        ("", f'<p>By {profile("Ada Example")}, <a href="/local">Local News</a></p>', []),
        (meta("author", "Bo Sample"), "", []),
    ],
)
def test_co_authors_join_the_one_name_in_json_ld(head, lines, others):
    assert read(json_ld(author="Ada Example") + head, lines).authors == ["Ada Example", *others]


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        (["Ada Example", "Harbour Times"], ["Ada Example"]),
        (["Harbour Times", "AFP"], ["Harbour Times", "AFP"]),
        (["Ada Example", "Bo Campbell"], ["Ada Example", "Bo Campbell"]),
        (['{"@type": "Person", "name": "Ada Example"}'], ["Ada Example"]),
    ],
)
def test_the_publisher_is_an_author_only_where_no_person_is(listed, names):
    assert read(json_ld(author=listed), url="https://amp.harbourtimes.example/a").authors == names


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ada (Sample) Example", ["Ada Example"]),
        ("Text & Fotos: Ada Example", ["Ada Example"]),
        ("Ada Example, CFP®", ["Ada Example"]),
        ("Ada Example · min read · Last Modified", ["Ada Example"]),
    ],
)
def test_labels_and_credentials_are_no_names(byline, names):
    assert split_names(byline) == names


def test_the_text_outranks_a_wrong_language_declaration():
    assert read(lang="de").language == "en"


def test_chinese_needs_no_declaration():
    paragraph = (
        "<p>新的港口大橋今天上午正式通車，比市議會最初承諾的時間晚了三年。工程師表示，風暴和鋼材短缺耽誤了工程。</p>"
    )
    assert read(lang="", headline="大橋通車", body=paragraph * 3).language == "zh"


@pytest.mark.parametrize(("options", "code"), [({"lang": "pt-BR"}, "pt"), ({"lang": "", "language": "sv"}, "sv")])
def test_a_text_without_words_takes_the_declared_language_and_keeps_its_other_fields(options, code):
    article = read(published("2024-06-09"), body="4 - 2", headline="Derby", **options)
    assert (article.language, article.title, article.date_publish) == (code, "Derby", datetime(2024, 6, 9))


def test_control_characters_do_not_stop_language_detection():
    assert read(lang="", body=BODY.replace("bridge", "bridge\x01\x85\ufffe")).language == "en"


def test_addresses_are_absolute_and_on_the_web():
    article = read(
        '<link rel="canonical" href="/news/1">'
        + meta("og:image", "data:image/png,x")
        + json_ld(image=[{"url": "a.jpg"}])
    )
    assert article.canonical_url == "https://www.gazette.example/news/1"
    assert article.image_url == "https://www.gazette.example/news/a.jpg"
    unusable = read('<link rel="canonical" href="http://[">' + meta("og:image", "javascript:x()"))
    assert (unusable.canonical_url, unusable.image_url) == (None, None)


def test_without_metadata_the_lead_image_is_the_articles_first_photo():
    article = read(lines='<img src="/icon.png" width="16"><img src="//cdn.example/bridge.jpg">')
    assert article.image_url == "https://cdn.example/bridge.jpg"


def test_description_section_and_tags_are_plain_text():
    article = read(
        json_ld(description="<p>Roads &amp; rails</p>", articleSection=["Local"], keywords="Port, port,Roads")
    )
    assert (article.description, article.section, article.tags) == ("Roads & rails", "Local", ["Port", "Roads"])


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (json_ld(isAccessibleForFree=False), True),
        (json_ld(hasPart={"isAccessibleForFree": "False"}), True),
        (meta("article:content_tier", "locked"), True),
        (json_ld(isAccessibleForFree="True"), False),
        ("", False),
    ],
)
def test_an_article_marked_as_not_free_is_paywalled(head, expected):
    assert read(head).paywalled is expected


def test_a_failure_in_one_field_costs_only_that_field(caplog):
    article = read(published("2024-06-09 08:30"), timezone="Nowhere/Land")
    assert (article.date_publish, article.title, article.language) == (None, HEADLINE, "en")
    assert "Could not read the date" in caplog.text


KEYS = st.sampled_from(
    ["@id", "@type", "name", "url", "author", "headline", "datePublished", "image", "keywords", "publisher", "hasPart"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 10**13) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


def test_json_ld_of_any_shape_fails_no_field(caplog):
    @settings(derandomize=True, max_examples=150, deadline=None)
    @given(st.dictionaries(KEYS, VALUES, max_size=5))
    def check(properties):
        read(json_ld(**properties))
        assert not caplog.records

    check()


@pytest.mark.parametrize(
    "html", ["", "<title>-</title>", "<time datetime=2024-06-09>", "<p class=author>", "<frameset>"]
)
def test_a_page_without_text_fails_no_field(html, caplog):
    assert extract(Document(Page(None, html), Locale())).authors == []
    assert not caplog.records


def test_authors_in_a_row_of_cards_join_the_one_in_json_ld():
    cards = "".join(f'<li class="card"><a href="mailto:x">{name}</a></li>' for name in ("Bo Sample", "Ada Example"))
    lines = f'<ul>{cards}</ul><p><a href="/topics/council">Harbour Council</a></p>'
    assert read(json_ld(author="Ada Example"), lines).authors == ["Ada Example", "Bo Sample"]


@pytest.mark.parametrize("credit", ["Editor: Ada Example", "Edited by Ada Example"])
def test_an_editor_whom_json_ld_calls_the_author_gives_way_to_the_byline(credit):
    article = read(json_ld(author="Ada Example"), '<p class="byline">By Bo Sample</p>', after=f"<p>{credit}</p>")
    assert article.authors == ["Bo Sample"]


def test_an_author_who_also_edited_the_text_stays():
    lines = "<p>Written and edited by Ada Example</p><p>By Our Staff</p>"
    assert read(json_ld(author="Ada Example"), lines).authors == ["Ada Example"]


@pytest.mark.parametrize("name", ["Ada Example", "김하늘"])
def test_a_person_named_only_in_the_author_tag_is_the_author(name):
    assert read(meta("author", name)).authors == [name]


def test_a_date_line_after_the_standfirst_outranks_a_republication():
    lines = f'<p class="standfirst">{SENTENCES[0]}</p><div>4 min</div><div class="date">4 April 2024</div>'
    assert dated(read(published("2024-06-09T08:30:00+02:00"), lines)) == ("2024-04-04T00:00:00", "day", "text")


def test_a_date_in_a_distant_sidebar_is_not_the_articles():
    sidebar = '<div><time datetime="2024-06-01">1 June 2024</time></div>'
    assert read(body=BODY * 2, after=sidebar).date_publish is None


@pytest.mark.parametrize("label", ["Joined:", "Member since", "Registriert:"])
def test_the_day_on_which_the_writer_joined_yields_to_that_of_the_text(label):
    lines = f"<div>{label} 18 September 2008</div><div>21 January 2009</div>"
    assert str(read(lines=lines).date_publish.date()) == "2009-01-21"
