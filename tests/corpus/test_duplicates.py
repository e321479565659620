import json
import random

from support.pages import sentences

from newscrawl.corpus.index import file


def story(seed, length=300):
    chance = random.Random(seed)
    return [f"word{chance.randrange(3000)}" for _ in range(length)]


def text(*parts):
    return " ".join(word for part in parts for word in part)


def test_edited_and_shortened_copies_are_grouped_and_shared_boilerplate_is_not(shelf, monkeypatch):
    monkeypatch.setattr(file, "BATCH", 2)
    wire, footer = story(1), story(2, 80)
    shelf.add("wire", text(wire), site="wire.example", published="2024-03-01")
    shelf.add("other", text(story(3), footer))
    shelf.add("edited", text(["changed" if at % 30 == 0 else word for at, word in enumerate(wire)], footer))
    shelf.add("quoting", text(story(4), wire[:90], footer))
    shelf.add("cut", text(wire[:180]).upper(), published="2024-03-02", paywalled=True)
    assert shelf.groups() == [["wire", "cut", "edited"]]


def test_copies_that_cut_different_figures_are_grouped_and_a_template_with_other_figures_is_not(shelf):
    wire, form = story(1), story(2)
    shelf.add("whole", text(["12"], wire[:-20]), published="2024-03-01")
    shelf.add("cut", text(wire[20:], ["47"]), published="2024-03-02")
    for figure in ("12", "47"):
        shelf.add(f"form {figure}", text(form[:50], [figure], form[50:]))
    assert shelf.groups() == [["whole", "cut"]]


def test_chinese_copies_are_grouped(shelf):
    chance = random.Random(0)
    first, second = ("".join(chr(0x4E00 + chance.randrange(800)) for _ in range(500)) for _ in range(2))
    shelf.store([shelf.article("a", first), shelf.article("b", second), shelf.article("c", f"新华社电，{first[:450]}")])
    assert [sorted(group) for group in shelf.groups()] == [["a", "c"]]


def test_articles_made_of_the_same_stock_phrases_stay_apart(shelf):
    shelf.store([shelf.article(text=sentences(seed, 12)) for seed in range(200)])
    assert shelf.groups() == []


def test_a_shared_notice_or_no_text_makes_no_duplicates_unless_the_titles_agree(shelf):
    for body, paywalled in (("", False), ("Hi", False), (text(story(1, 30)), False), (text(story(2, 120)), True)):
        shelf.store([shelf.article(text=body, paywalled=paywalled) for _ in range(2)])
    for name in ("a", "b"):
        shelf.add(name, text(story(3, 30)), site=f"{name}.example", title="Ferry sinks")
    assert shelf.groups() == [["a", "b"]]


def test_a_late_original_unites_its_halves(shelf):
    wire = story(1, 600)
    shelf.add("head", text(wire[:350]))
    shelf.add("tail", text(wire[250:]))
    assert shelf.groups() == []
    shelf.add("whole", text(wire))
    assert shelf.groups() == [["head", "tail", "whole"]]


def test_a_new_version_stays_in_its_group_only_while_it_is_alike(shelf):
    shelf.add("a", text(story(1)))
    shelf.add("b", text(story(1)))
    assert shelf.groups() == [["a", "b"]]
    shelf.add("b", text(story(1), ["corrected"]))
    assert shelf.groups() == [["a", "b"]]
    shelf.add("b", text(story(2)))
    assert shelf.groups() == []


def test_unique_keeps_the_earliest_among_the_chosen_articles(shelf):
    shelf.add("undated", text(story(1)))
    shelf.add("london", text(story(1)), site="london.example", published="2024-03-01T08:00:00+00:00")
    shelf.add("tokyo", text(story(1)), site="tokyo.example", published="2024-03-01T12:00:00+09:00")
    shelf.add("alone", text(story(2)))

    def kept(*options):
        manifest = json.loads(shelf.run("export", shelf.folder / "out.jsonl", "--json", *options).stdout)
        lines = (shelf.folder / "out.jsonl").read_text().splitlines()
        return {json.loads(line)["url"].rpartition("/")[2] for line in lines}, manifest["duplicates_left_out"]

    assert kept("--unique") == ({"tokyo", "alone"}, 2)
    assert kept("--unique", "--site", "london.example", "--site", "gazette.example") == ({"london", "alone"}, 1)
    assert kept() == ({"undated", "london", "tokyo", "alone"}, 0)
    assert shelf.run("duplicates", "london.example/london").stdout.count("https://") == 3
    assert shelf.run("duplicates", "gazette.example/alone").stdout == ""
