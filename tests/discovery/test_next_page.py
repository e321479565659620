"""The next page of a paged list or article."""

import pytest

from newscrawl import next_page

SITE = "https://gazette.example"


def found(path, body, head=""):
    url = next_page(f"<html><head>{head}</head><body><h1>News</h1>{body}</body></html>", SITE + path)
    return url and url.removeprefix(SITE)


def link(target, text="", attributes=""):
    return f'<a href="{target}" {attributes}>{text}</a> '


@pytest.mark.parametrize(
    ("here", "others", "wanted"),
    [
        ("/", ["/page/9/", "/sport/page/2/"], "/page/2/"),
        ("/index.html", [], "/page/2/"),
        ("/politik/seite-4", ["/politik/seite-3", "/politik/seite-6"], "/politik/seite-5"),
        ("/haberler?sayfa=2&kat=1", ["/haberler?sayfa=3&kat=2"], "/haberler?kat=1&sayfa=3"),
        ("/news?page=0", ["/news?page=2"], "/news?page=1"),
        ("/news/?PAGEN_1=7", [], "/news/?PAGEN_1=8"),
        ("/news?start=20", ["/news?start=60", "/news?start=0"], "/news?start=40&limit=20"),
    ],
)
def test_the_address_of_the_following_page_needs_no_label(here, others, wanted):
    assert found(here, "".join(link(each, "<svg></svg>") for each in [*others, wanted])) == wanted


@pytest.mark.parametrize(
    "current",
    ["<b>۲</b>", '<a href="#">2</a>', '<a href="/fa/list_7_2.html">2</a>', '<a class="active" href="/fa/x2">2</a>'],
)
def test_a_row_of_numbers_gives_the_one_after_the_current(current):
    row = [link("/fa/", "1"), current, link("/fa/list_7_3.html", "۳"), link("/fa/list_7_4.html", "4")]
    assert found("/fa/list_7_2.html", f"<ul><li>{'<li>'.join(row)}</ul>") == "/fa/list_7_3.html"


@pytest.mark.parametrize(
    "markup",
    [
        link("/index2.html", "Older posts"),
        link("/index2.html", "Ältere Beiträge"),
        link("/index2.html", "Следующая"),
        link("/index2.html", "下一页"),
        link("/index2.html", "الصفحة التالية"),
        link("/index2.html", "»"),
        link("/index2.html", '<img src="a.png" alt="Suivante">'),
        link("/index2.html", "Edellinen vai ei", 'rel="next"'),
        f'<p class="pager-next">{link("/index2.html", "Ɲɛfɛ")}</p>',
    ],
)
def test_a_label_in_any_language_decides_an_unclear_address(markup):
    assert found("/", link("/about-2", "About us") + markup) == "/index2.html"
    assert found("/", link("/index2.html", "Second edition")) is None


@pytest.mark.parametrize(
    "button",
    [
        '<button data-url="/api/more?section=3&amp;offset=12">Cargar más</button>',
        '<div class="load-more" hx-get="/api/more?section=3&amp;offset=12"></div>',
        '<a href="javascript:void(0)" data-next-url="/api/more?section=3&amp;offset=12">もっと見る</a>',
        '<form action="/api/more"><input type="hidden" name="section" value="3">'
        '<button name="offset" value="12">Meer laden</button></form>',
    ],
)
def test_a_load_more_button_gives_the_address_in_its_markup(button):
    assert found("/deportes", button) == "/api/more?section=3&offset=12"


@pytest.mark.parametrize("label", ["2", "Page 2", "Suivant"])
def test_pages_may_count_from_zero(label):
    assert found("/news", link("/news?page=2", "3") + link("/news?page=1", label)) == "/news?page=1"
    assert found("/news", link("/news?page=1", "1") + link("/news?page=2", label)) == "/news?page=2"


def test_a_first_page_has_no_previous_one_so_that_word_means_older():
    assert found("/", link("/index2.html", "Articles précédents")) == "/index2.html"
    assert found("/", link("/?page=1", "Negyedik nyelven írt felirat")) == "/?page=1"
    assert found("/", link("/?page=1", "1")) is None
    both = link("/?after=900", "Bir iki üç") + link("/?before=880", "Dört beş altı")
    assert found("/?before=890", both) == "/?before=880"


def test_older_entries_follow_whichever_way_the_pages_count_or_the_arrows_point():
    down = link("/page/42", "Newer") + link("/page/40", "Older")
    assert found("/page/41", down) == "/page/40"
    assert found("/page/1", link("/page/2", "Newer")) is None
    assert found("/page/3", link("/page/4", "« Previous entries") + link("/page/2", "Next entries »")) == "/page/4"
    assert found("/page/4", link("/page/3", "Next entries »", 'class="next"')) is None
    cursor = "/search?updated-max=2024-03-05T10:00:00Z&max-results=7"
    assert found("/", link(cursor, "Postagens mais antigas")) == cursor


@pytest.mark.parametrize(
    ("here", "markup"),
    [
        ("/news/bridge-opens", link("/news/ferry-sinks", "Next", 'rel="next"')),
        ("/news/12", link("/news/13", "Next story")),
        ("/news/12", link("/news/13", "The council votes to close the harbour for a whole year", 'rel="next"')),
        ("/?p=4120", link("/?p=4121", "Next", 'rel="next"')),
        ("/news", link("/news/2", "Read more")),
        ("/2024/03/05", link("/2024/03/06", "Next")),
        ("/2024/03", f"<table><tr><td>1<td>{link('/2024/03/2', '2')}</table>"),
        ("/news/bridge-opens", link("/news/bridge-opens/comment-page-2", "Next")),
        ("/forum", f"<p>{link('/topic/7', '1')}{link('/topic/7?page=2', '2')}</p>"),
        ("/", f"<p>4 March {link('/news/harbour-report-for-the-year-2024', '5')}</p>"),
        ("/", link("https://elsewhere.example/?page=2", "Next")),
        ("/page/3", f"<p>{link('/', '1')}{link('/page/2', '2')}<b>3</b></p>"),
    ],
)
def test_another_story_day_or_list_is_no_next_page(here, markup):
    assert found(here, markup) is None


def test_the_head_may_name_it_and_a_base_counts():
    assert found("/story", "", '<link rel="next" href="/story/2">') == "/story/2"
    assert found("/a/b/page/2", link("page/3"), '<base href="/a/b/">') == "/a/b/page/3"


def test_odd_numbers_and_addresses_are_passed_over():
    odd = [f"/page/{'9' * 5000}", f"/?page={'9' * 5000}", "/?page=²", "http://[", "/?page=%ff", "mailto:a@b"]
    assert found("/", "".join(link(each, text) for each in odd for text in ("Next", "²", "9" * 5000))) is None


def test_wrong_arguments_are_named():
    with pytest.raises(ValueError, match="whole address"):
        next_page("<p>", "/news")
    with pytest.raises(TypeError, match="html must be"):
        next_page(None, SITE)
