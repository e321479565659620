"""Precision and recall of the near-duplicate groups, on lightly edited copies of real texts.

    python -m benchmarks.duplicates CORPUS

Every labelled text of the corpus is an original. Half of them get one to three copies, each edited separately, and
all arrive in random order. Both figures count pairs of articles, so two copies must also be grouped with each other.
"""

import argparse
import random
import re
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import pages
from benchmarks.invented_corpus import store
from newscrawl.corpus.duplicates import largest_groups
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.selection import Selection
from newscrawl.ledger.database import Ledger
from newscrawl.records import Article

LEAST_PRECISION = 0.99
LEAST_RECALL = 0.95
LIGHT = 0.03
HEAVIER = (0.06, 0.10)
# Each copy loses up to this share of its paragraphs.
MOST_CUT = 0.2

_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")
_CREDITS = (
    "Reporting by Ada Quill; editing by Tom Reed.",
    "This story first appeared on the wire. All rights reserved.",
)


def edited(text: str, most_changed: float, chance: random.Random) -> str:
    """As a desk would: words replaced, removed and added, paragraphs cut, a date line and a credit put in."""
    paragraphs = [each for each in text.split("\n") if each.strip()]
    for _ in range(int(len(paragraphs) * chance.uniform(0, MOST_CUT))):
        del paragraphs[chance.choice([-1, chance.randrange(len(paragraphs))])]
    words, changed = _TOKEN.findall(text), chance.uniform(most_changed / 3, most_changed)

    def edit(word: re.Match) -> str:
        if chance.random() >= changed:
            return word[0]
        return chance.choice(["", chance.choice(words), f"{word[0]} {chance.choice(words)}"])

    body = _TOKEN.sub(edit, "\n".join(paragraphs)).replace("’", "'")
    return f"{chance.choice(['', 'LONDON (Wire) - '])}{body}\n{chance.choice(['', *_CREDITS])}"


def measure(originals: list[dict], most_changed: float) -> tuple[float, float, int]:
    chance, articles = random.Random(0), []
    for number, label in enumerate(originals):
        articles.append(Article(url=f"https://first.example/{number}", title=label["title"], maintext=label["text"]))
        for copy in range(chance.randint(1, 3) if number % 2 else 0):
            title = chance.choice([label["title"], f"Copy {copy} of story {number}"])
            text = edited(label["text"], most_changed, chance)
            articles.append(Article(url=f"https://copy-{copy}.example/{number}", title=title, maintext=text))
    chance.shuffle(articles)
    with TemporaryDirectory() as name, Ledger(Path(name)) as ledger:
        store(ledger, articles)
        groups = largest_groups(Index(ledger), Selection(), len(articles)).groups
    found = [_story(one.url) == _story(other.url) for group in groups for one, other in combinations(group, 2)]
    true_pairs = sum(size * (size - 1) // 2 for size in Counter(_story(each.url) for each in articles).values())
    return sum(found) / max(len(found), 1), sum(found) / true_pairs, true_pairs


def _story(url: str) -> str:
    return url.rpartition("/")[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    # The same page can be in a corpus twice.
    labels = {label["text"]: label for label, _ in pages(parser.parse_args().corpus) if label.get("text")}
    originals = [{"title": None} | label for label in labels.values()]
    print(f"{len(originals)} texts; targets for light edits: precision {LEAST_PRECISION}, recall {LEAST_RECALL}")
    figures = {share: measure(originals, share) for share in (LIGHT, *HEAVIER)}
    for share, (precision, recall, pairs) in figures.items():
        edits = f"{share / 3:.0%} to {share:.0%} of words changed" + " (light)" * (share == LIGHT)
        print(f"{edits:36} precision {precision:.4f}  recall {recall:.4f}  of {pairs} pairs")
    precision, recall, _ = figures[LIGHT]
    return int(precision < LEAST_PRECISION or recall < LEAST_RECALL)


if __name__ == "__main__":
    sys.exit(main())
