import random
from collections import Counter
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.corpus.differences import LONGEST_UNHALVED, differences

TEXT = st.lists(st.sampled_from(["sea", "wall", " ", ". ", "\n", "京", "。", "é", "-"])).map("".join)


def changes(old, new):
    return [(passage.kind, passage.text) for passage in differences(old, new) if passage.kind != "same"]


def test_only_the_changed_words_are_marked():
    assert changes("Two died. It cost 5 million.\nThe end.", "Three died. It cost 5 million.\nThe bitter end.") == [
        ("removed", "Two"),
        ("added", "Three"),
        ("added", "bitter "),
    ]
    assert changes("事故造成三人死亡。", "事故造成五人死亡。") == [("removed", "三"), ("added", "五")]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(TEXT, TEXT, st.sampled_from([0, LONGEST_UNHALVED]))
def test_the_passages_spell_both_texts(old, new, longest_unhalved):
    with patch("newscrawl.corpus.differences.LONGEST_UNHALVED", longest_unhalved):
        passages = differences(old, new)
    assert "".join(each.text for each in passages if each.kind != "added") == old
    assert "".join(each.text for each in passages if each.kind != "removed") == new


def test_one_edit_in_a_very_long_repetitive_text_is_found():
    words = random.Random(0).choices(["sea", "wall", "ferry"], k=30_000)
    assert changes(" ".join([*words, "old", *words]), " ".join([*words, "new", *words])) == [
        ("removed", "old"),
        ("added", "new"),
    ]


def test_many_scattered_edits_are_found_and_a_moved_sentence_does_not_spoil_them():
    old = [f"Item {number} is sold. " for number in range(3000)]
    new = [each.replace("sold", "kept") if at % 5 == 2 else each for at, each in enumerate(old)]
    new.insert(5, moved := new.pop(1500))
    found = Counter(changes("".join(old), "".join(new)))
    assert found == {("removed", "sold"): 600, ("added", "kept"): 600, ("added", moved): 1, ("removed", moved): 1}
