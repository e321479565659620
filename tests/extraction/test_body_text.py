import json

import pytest

import newscrawl
from newscrawl.extraction.builtin import reading

URL = "https://gazette.example/news/harbour-bridge-opens"
HEADLINE = "Harbour bridge opens after years of delay"
PARAGRAPHS = [
    "The new harbour bridge opened to traffic this morning, three years later than the council had first promised.",
    "Engineers said that storms and a shortage of steel had held up the work, and that the cost had nearly doubled.",
    "Shop owners on both banks hope that the crossing will bring back the customers whom they lost during the works.",
    "The ferry, which has carried commuters for more than a century, will keep running until the end of the summer.",
    "Cyclists have a lane of their own, although it ends at a busy roundabout on the northern side of the water.",
    "An inquiry into the delays begins next month, and is expected to hear from about forty witnesses by Christmas.",
]
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "World", "Business", "Sport", "Arts"))


def paragraphs(texts=PARAGRAPHS):
    return "".join(f"<p>{text}</p>" for text in texts)


def page(body, *, head="", after="", headline=HEADLINE):
    return f"""<html><head><title>{headline} | Gazette</title>{head}</head><body>
        <header><nav><ul>{MENU}</ul></nav></header>
        <main><article><h1>{headline}</h1>{body}</article>{after}</main>
        <footer><p>© 2024 Gazette Media. All rights reserved.</p></footer></body></html>"""


def lines(html):
    return (newscrawl.from_html(html, URL).maintext or "").split("\n")


def json_ld(**properties):
    entity = json.dumps({"@type": "NewsArticle", "headline": HEADLINE, **properties}).replace("</", "<\\/")
    return f'<script type="application/ld+json">{entity}</script>'


def test_paragraphs_are_joined_by_one_newline_without_headline_menu_or_footer():
    assert lines(page(paragraphs())) == PARAGRAPHS


@pytest.mark.parametrize(
    "advert",
    [
        '<div class="ad">Advertisement</div>',
        '<aside class="advert"><p>Save 20% on garden furniture at Greenhouse, this week only. Order today!</p></aside>',
        '<div class="ad-banner"><a href="https://shop.example/">Buy the best mattress of the year now</a></div>',
    ],
)
def test_containers_split_by_an_advert_are_joined_without_it(advert):
    first, second = (f'<div class="text">{paragraphs(half)}</div>' for half in (PARAGRAPHS[:3], PARAGRAPHS[3:]))
    assert lines(page(first + advert + second)) == PARAGRAPHS


@pytest.mark.parametrize(
    "furniture",
    [
        "<figure><img src=a.jpg><figcaption>The bridge at dawn, from the south. Photo: Bo Sample</figcaption></figure>",
        '<p>Read more: <a href="/ferry">Ferry crews vote to strike over the summer timetable</a></p>',
        '<div class="newsletter"><p>Sign up for our newsletter to get the news in your inbox.</p></div>',
        '<div class="share"><a href="/f">Facebook</a> <a href="/m">Email</a></div>',
        "<script>var story = 'This is a long sentence in a script, which no reader ever sees.'</script>",
    ],
)
def test_furniture_between_paragraphs_is_left_out(furniture):
    assert lines(page(paragraphs(PARAGRAPHS[:3]) + furniture + paragraphs(PARAGRAPHS[3:]))) == PARAGRAPHS


def test_byline_and_comments_longer_than_the_article_are_left_out():
    comment = "I have crossed that river every day for {} years, and nobody ever asked us what we wanted. " * 3
    comments = "".join(f'<li class="comment"><b>Reader</b><p>{comment.format(n, n, n)}</p></li>' for n in range(12))
    body = f'<p class="byline">By Ada Example, 3 May 2024</p><div class="article-body">{paragraphs()}</div>'
    assert lines(page(body, after=f'<section id="comments"><ol>{comments}</ol></section>')) == PARAGRAPHS


def test_subheadings_lists_and_quotes_are_kept_in_order():
    inner = ["What it cost", "Steel: 40 million", "Labour: 25 million", "We got there in the end, the mayor said."]
    markup = "<h2>{}</h2><ul><li>{}</li><li>{}</li></ul><blockquote><p>{}</p></blockquote>".format(*inner)
    html = page(paragraphs(PARAGRAPHS[:3]) + markup + paragraphs(PARAGRAPHS[3:]))
    assert lines(html) == PARAGRAPHS[:3] + inner + PARAGRAPHS[3:]


def test_line_breaks_separate_paragraphs():
    assert lines(page(f"<div>{'<br><br>'.join(PARAGRAPHS)}</div>")) == PARAGRAPHS


def test_inline_markup_neither_splits_words_nor_joins_them():
    marked = PARAGRAPHS[0].replace("The new harbour", "<b>T</b>he\n <a href=/x>new</a> <x-term>harbour</x-term>")
    assert lines(page(paragraphs([marked, *PARAGRAPHS[1:]]))) == PARAGRAPHS


def test_a_copy_for_another_screen_size_appears_once():
    assert lines(page(f"<div>{paragraphs()}</div><div>{paragraphs()}</div>")) == PARAGRAPHS


def test_a_table_row_is_one_line():
    table = "<table><tr><td>Length of the deck</td><td>410 metres</td></tr></table>"
    assert "Length of the deck | 410 metres" in lines(
        page(paragraphs(PARAGRAPHS[:3]) + table + paragraphs(PARAGRAPHS[3:]))
    )


@pytest.mark.parametrize(
    ("headline", "texts"),
    [
        (
            "港口大桥正式通车",
            [
                "新的港口大桥今天上午正式通车，比原计划晚了三年。",
                "工程师表示，风暴和钢材短缺拖慢了工程进度。",
                "两岸商户希望大桥能带回流失的顾客。",
            ],
        ),
        (
            "افتتاح جسر الميناء",
            [
                "افتتح جسر الميناء الجديد أمام حركة المرور صباح اليوم، بعد تأخير دام ثلاث سنوات.",
                "وقال المهندسون إن العواصف ونقص الفولاذ أخرا العمل.",
            ],
        ),
        (
            "เปิดสะพานท่าเรือแห่งใหม่",
            ["สะพานท่าเรือแห่งใหม่เปิดให้รถสัญจรเมื่อเช้านี้ หลังจากล่าช้ามาสามปี", "วิศวกรกล่าวว่าพายุและการขาดแคลนเหล็กทำให้งานล่าช้า"],
        ),
        (
            "बंदरगाह का पुल खुला",
            [
                "नया पुल आज सुबह यातायात के लिए खोल दिया गया, जिसमें तीन साल की देरी हुई।",
                "इंजीनियरों ने कहा कि तूफ़ान और इस्पात की कमी से काम रुका रहा।",
            ],
        ),
    ],
    ids=["Chinese", "Arabic", "Thai", "Hindi"],
)
def test_short_items_are_read_in_any_script(headline, texts):
    article = newscrawl.from_html(page(paragraphs(texts), headline=headline), URL)
    assert (article.maintext, article.is_article) == ("\n".join(texts), True)


@pytest.mark.parametrize(
    "stated",
    ["\n\n".join(PARAGRAPHS), paragraphs(), paragraphs().replace("<", "&lt;").replace(">", "&gt;")],
    ids=["text", "HTML", "escaped HTML"],
)
@pytest.mark.parametrize("shell", [page("<p>Loading…</p>", head="{}"), "<head>{}</head><div id=app></div>"], ids=len)
def test_a_body_that_is_only_in_json_ld_is_read(stated, shell):
    article = newscrawl.from_html(shell.format(json_ld(articleBody=stated)), URL)
    assert (article.maintext, article.is_article) == ("\n".join(PARAGRAPHS), True)


def test_the_shown_text_is_preferred_to_a_copy_that_has_lost_its_paragraphs():
    assert lines(page(paragraphs(), head=json_ld(articleBody=" ".join(PARAGRAPHS)))) == PARAGRAPHS


def test_text_behind_a_paywall_is_not_taken_from_json_ld():
    head = json_ld(articleBody="\n".join(PARAGRAPHS), isAccessibleForFree=False)
    article = newscrawl.from_html(page(paragraphs(PARAGRAPHS[:1]), head=head), URL)
    assert (article.maintext, article.paywalled) == (PARAGRAPHS[0], True)


@pytest.mark.parametrize(
    ("description", "expected"), [(PARAGRAPHS[0], PARAGRAPHS), ("Local news, every day of the year", [""])]
)
def test_paragraphs_in_a_script_are_read_only_if_the_description_matches(description, expected):
    state = json.dumps({"story": {"html": paragraphs()}}).replace("<", "\\u003c")
    assert lines(f'<meta name="description" content="{description}"><script>render({state})</script>') == expected


def test_an_article_with_only_a_score_keeps_its_other_fields():
    assert newscrawl.from_html(page("4 - 2"), URL).title == HEADLINE


@pytest.mark.parametrize("html", ["", b"", "<html></html>", "<frameset></frameset>", "<p>\u200b</p>"])
def test_a_page_without_text_is_not_an_article(html):
    article = newscrawl.from_html(html)
    assert (article.maintext, article.is_article) == (None, False)


def test_a_failure_in_the_body_is_logged_and_spares_the_metadata(monkeypatch, caplog):
    monkeypatch.setattr(reading, "find_body", lambda *_: 1 / 0)
    article = newscrawl.from_html(page(paragraphs()), URL)
    assert (article.title, article.maintext) == (HEADLINE, None)
    assert URL in caplog.text
