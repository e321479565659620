"""The corpus queries that only the dashboard takes to their edges."""

import pytest
from sqlalchemy import update
from support.shelf import Shelf

from newscrawl.corpus.activity import DAYS, Activity, activity_by_site
from newscrawl.corpus.differences import DiffPassage, changed_paragraphs, differences
from newscrawl.corpus.index import full_text
from newscrawl.corpus.query import parse_query
from newscrawl.corpus.search import matching
from newscrawl.corpus.selection import MOST_NAMES_COMPARED, Selection
from newscrawl.errors import ConfigError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.schema import articles
from newscrawl.times import DAY


@pytest.fixture
def shelf(corpus):
    with Ledger(corpus.folder) as ledger:
        yield Shelf(ledger)


def test_articles_count_on_the_day_in_utc_that_they_were_stored(shelf):
    midnight = 20_000 * DAY
    first = midnight - (DAYS - 1) * DAY
    times = [first - 1, first, midnight - DAY, midnight - 1, midnight, midnight + 2 * DAY]
    shelf.store([shelf.article() for _ in times])
    with shelf.ledger.transaction() as connection:
        for number, stored_at in enumerate(times, 1):
            connection.execute(update(articles).where(articles.c.id == number).values(stored_at=stored_at))
    activity = shelf.ledger.read(activity_by_site, midnight + 60)
    assert activity == {"gazette.example": Activity([1, *[0] * (DAYS - 3), 2, 2], 3, times[-1])}


@pytest.mark.parametrize(("most_ranked_by_text", "unrelated"), [(1, 10), (100, 0)])
def test_only_a_hurried_search_leaves_very_many_matches_unscored(shelf, monkeypatch, most_ranked_by_text, unrelated):
    monkeypatch.setattr(full_text, "MOST_RANKED_TOGETHER", 1)
    monkeypatch.setattr(full_text, "MOST_RANKED_BY_TEXT", most_ranked_by_text)
    shelf.add("title", title="Ferry")
    shelf.add("older", "ferry ferry")
    shelf.add("unwanted", "ferry bus")
    shelf.add("newer", "a ferry")
    shelf.store([shelf.article() for _ in range(unrelated)])
    assert shelf.found("ferry -bus") == ["title", "older", "newer"]

    with shelf.index.caught_up(full_text.FullText()) as snapshot:
        asked = (full_text.Search(parse_query("ferry -bus"), (), 2, offset, is_hurried=True) for offset in range(4))
        pages = [[hit.url.rpartition("/")[2] for hit in matching(snapshot, each)[1]] for each in asked]
    assert pages == [["title", "newer"], ["newer", "older"], ["older"], []]


def test_a_mistyped_site_is_recognised_among_many(shelf):
    shelf.store([shelf.article(site=f"{number:03}.example") for number in range(MOST_NAMES_COMPARED + 100)])
    with pytest.raises(ConfigError, match=r"did you mean '499\.example'"):
        shelf.ledger.read(Selection(sites=("499.exampel",)).site_names)


def test_a_paragraph_break_that_was_added_is_shown():
    assert changed_paragraphs(differences("One.\nTwo.\nThree. Four.", "One.\nTwo.\nThree.\nFour.")) == [
        2,
        [DiffPassage("same", "Three."), DiffPassage("removed", " "), DiffPassage("added", "¶")],
        1,
    ]
