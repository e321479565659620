import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.corpus.index import full_text
from newscrawl.corpus.query import parse_query
from newscrawl.corpus.search import search
from newscrawl.corpus.selection import Selection
from newscrawl.corpus.snippets import snippet

TEXTS = {
    "wall": "The sea wall was repaired, and the ferry’s crew had COVID-19.",
    "apart": "A wall by the sea collapsed near the bridge.",
    "zh": "北京大学今天发布了iPhone研究报告。",
    "zh-apart": "南京的北方有一所大学。",
    "ja": "東京都は新しいｺﾝﾋﾟｭｰﾀを導入した。",
    "ko": "서울에서 회의가 열렸다.",
    "th": "รัฐบาลประกาศนโยบายใหม่",
    "de": "Die Straße am Café in Łódź: Bundes\xadtag.",
    "hi": "भारत की राजधानी",
    "ru": "Правительство приняло закон.",
    "ar": "أعلنت الحُكُومَة اليوم",
}
QUERIES = {
    "sea wall": "apart wall",
    '"sea wall"': "wall",
    "“sea wall”": "wall",
    "ferry OR bridge": "apart wall",
    "sea AND ferry": "wall",
    "sea -ferry": "apart",
    'wall NOT "sea wall"': "apart",
    "repair*": "wall",
    "repair": "",
    "fe*": "wall",
    "wall b*": "apart",
    "пр*": "ru",
    "-ferry": "",
    "ferry's covid-19": "wall",
    '(ferry: "crew': "wall",
    "and": "wall",
    "北京": "zh",
    "京": "ja zh zh-apart",
    "大学 研究": "zh",
    "IPHONE": "zh",
    "コンピュータ": "ja",
    "서울": "ko",
    "นโยบาย": "th",
    "strasse cafe lodz bundestag": "de",
    "भारत": "hi",
    "भरत": "",
    "ПРАВИТЕЛЬСТВО": "ru",
    "الحكومة": "ar",
    '*"(^': "",
}
ODD = st.lists(st.sampled_from([*"\"*-+()^:{}\\' \0\n\udc80é京½", "OR", "NOT", "AND", "NEAR", "sea", "title"])).map(
    "".join
)


def marked(text, query):
    pieces = snippet(text, parse_query(query).terms).pieces()
    return "".join(f"<{piece}>" if is_match else piece for piece, is_match in pieces)


def test_words_phrases_and_operators_are_found_in_any_script(shelf):
    shelf.store([shelf.article(name, text) for name, text in TEXTS.items()])
    assert {query: " ".join(sorted(shelf.found(query))) for query in QUERIES} == QUERIES


@pytest.mark.parametrize("fleet_section", ["sqlite"], indirect=True)  # A query never reaches the ledger.
def test_no_query_is_an_error(shelf):
    shelf.add("wall", TEXTS["wall"])

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(ODD)
    def check(query):
        assert shelf.found(query) in ([], ["wall"])

    check()
    assert shelf.found(" OR ".join(f"word{number} -other{number}" for number in range(600)) + " OR sea") == ["wall"]


def test_a_query_in_another_encoding_is_no_error(shelf):
    shelf.add("wall", TEXTS["wall"])
    assert '"total": 1' in shelf.run("search", "ferry\udcff", "--json").stdout


def test_a_dashed_word_on_the_command_line_is_part_of_the_query(shelf):
    shelf.store([shelf.article(name, text) for name, text in TEXTS.items()])
    run = shelf.run("search", "sea", "-crew", "--->", "--limit", "5")
    assert ("Story apart" in run.stdout, run.stderr) == (True, "Found 1 article.\n")


@pytest.mark.parametrize("most_ranked_together", [100, 1])
def test_titles_and_repeats_rank_first_on_every_page(shelf, monkeypatch, most_ranked_together):
    monkeypatch.setattr(full_text, "MOST_RANKED_TOGETHER", most_ranked_together)
    filler = "and so on " * 20
    shelf.add("twice", f"ferry {filler} ferry")
    shelf.add("title", filler, title="New ferry")
    shelf.add("once", f"ferry {filler} bus")
    shelf.store([shelf.article(text=filler) for _ in range(5)])
    assert shelf.found("ferry") == ["title", "twice", "once"]
    assert [shelf.found("ferry", 1, offset) for offset in range(4)] == [["title"], ["twice"], ["once"], []]
    assert search(shelf.index, "ferry", Selection(), 1).total == 3


def test_a_snippet_marks_the_words_as_they_were_written():
    assert marked(TEXTS["de"], "strasse cafe") == "Die <Straße> am <Café> in Łódź: Bundes\xadtag."
    assert marked(TEXTS["zh"], "大学 iphone") == "北京<大学>今天发布了<iPhone>研究报告。"
    assert marked("The wall. The sea wall, repaired.", '"sea wall" sea rep*') == "The wall. The <sea wall>, <repaired>."


def test_a_snippet_is_the_short_stretch_with_the_most_terms():
    text = f"A ferry.\nOne ferry. {'Other words. ' * 50}The ferry hit the bridge. {'More words. ' * 50}"
    shown = marked(text, "ferry bridge")
    assert "The <ferry> hit the <bridge>." in shown
    assert shown[0] == shown[-1] == "…"
    assert len(shown) < 260


@pytest.mark.parametrize("filler", ["Other words. ", "other words ", "海堤。", "海堤"])
def test_a_match_is_shown_from_deep_in_a_text_with_no_paragraph_break(filler):
    assert "The <ferry> left" in marked(f"{filler * 2001} The ferry left {filler * 2000}", "ferry")
