"""Fills a ledger with invented articles that have the size and the word frequencies of real ones."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

import numpy as np
from sqlalchemy import bindparam, insert, update

from newscrawl.drops import Reason
from newscrawl.ledger import schema
from newscrawl.ledger.articles import derived_columns
from newscrawl.ledger.database import Ledger
from newscrawl.records import Article
from newscrawl.text import hash64
from newscrawl.urls import host_of, url_key

SITES = 50
DAYS = 730
VOCABULARY = 200_000
MEAN_WORDS = 550
BATCH = 1000
_SYLLABLES = [consonant + vowel for consonant in "tnsrldhcmfpgwbvk" for vowel in "eaoiu"]
_REASONS = (Reason.NOT_ARTICLE, Reason.NOT_ARTICLE, Reason.DATE, Reason.IGNORED, Reason.STATUS, Reason.TIMEOUT)
_ARCHIVE = (
    update(schema.articles)
    .filter_by(key=bindparam("of"), version=bindparam("number"))
    .values(standing=schema.Standing.SUPERSEDED)
)


def word(rank: int) -> str:
    """The word at this place in the order of frequency, from 0."""
    rest, last = divmod(rank, len(_SYLLABLES))
    return (word(rest - 1) if rest else "") + _SYLLABLES[last] + "n" * (rank % 3 == 1)


def character(rank: int) -> str:
    return chr(0x4E00 + rank % 5000)


class _Writer:
    """One article in 20 is in Chinese, and one in 20 is the one before with another opening."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        weights = 1 / np.arange(1, VOCABULARY + 1)
        self._ranks = self.random.choice(VOCABULARY, 4_000_000, p=weights / weights.sum())
        self._words = np.array([word(rank) for rank in range(VOCABULARY)], object)
        self._characters = np.array([character(rank) for rank in range(VOCABULARY)], object)
        self._last = ""

    def article(self, number: int, site: str) -> Article:
        is_chinese = number % 20 == 0
        length = int(self.random.gamma(3, MEAN_WORDS / 3)) + 60
        ranks = self._ranks[self.random.integers(len(self._ranks), size=length)]
        words = (self._characters if is_chinese else self._words)[ranks].tolist()
        join, stop = ("".join, "。\n") if is_chinese else (" ".join, ".”\n")
        text = stop.join(join(words[at : at + 50]) for at in range(30, length, 50))
        self._last = f"{join(words[30:40])}\n{self._last}" if number % 20 == 10 else text
        published = datetime(2023, 1, 1, tzinfo=UTC) + timedelta(seconds=int(self.random.integers(DAYS * 86400)))
        return Article(
            url=f"https://{site}/news/{number}",
            site=site,
            source_domain=site,
            title=join(words[:9]),
            description=join(words[9:30]),
            maintext=self._last,
            authors=["Ada Quill"],
            language="zh" if is_chinese else "en",
            date_publish=published if number % 37 else None,
            date_download=published,
            paywalled=number % 41 == 0,
            is_article=True,
        )


def invented_articles(count: int) -> Iterator[Article]:
    writer = _Writer()
    for number in range(count):
        yield writer.article(number, f"gazette-{int(SITES * writer.random.random() ** 2)}.example")


def store(ledger: Ledger, articles: Iterable[Article]) -> None:
    """Fills an empty ledger with the articles, and as many dropped links."""
    site_ids: dict[str, int] = {}
    numbered = enumerate(articles)
    with ledger.transaction() as connection:
        while batch := list(islice(numbered, BATCH)):
            versions, links = [], []
            for number, article in batch:
                site_id = site_ids.setdefault(host_of(article.url), len(site_ids) + 1)
                versions.append(_version(article, number, site_id))
                links += _links(article, number, site_id) if article.version == 1 else []
            earlier = [{"of": each["key"], "number": each["version"] - 1} for each in versions if each["version"] > 1]
            for statement, rows in (
                (insert(schema.articles), versions),
                (insert(schema.links), links),
                (_ARCHIVE, earlier),
            ):
                if rows:
                    connection.execute(statement, rows)
        sites = [{"id": at, "key": hash64(name), "name": name, "digests": {}} for name, at in site_ids.items()]
        connection.execute(insert(schema.sites), sites)


def _version(article: Article, number: int, site_id: int) -> dict:
    return derived_columns(article) | {
        "key": url_key(article.url),
        "extraction": 0,
        "version": article.version,
        "standing": schema.Standing.CURRENT,
        "site_id": site_id,
        "path": f"data/{number}.html",
        "path_key": number,
        "stored_at": 1.7e9 + number,
        "serial": number // 20 + 1,
    }


def _links(article: Article, number: int, site_id: int) -> list[dict]:
    reason, other = _REASONS[number % len(_REASONS)], f"{article.url}/more"
    listed = article.date_publish and article.date_publish.isoformat()
    shared = {"site_id": site_id, "origin": "sitemap", "found_at": 1.7e9, "modified": listed, "depth": 0, "position": 0}
    stored = {"url": article.url, "fate": schema.Fate.STORED, "reason": None, "article_key": url_key(article.url)}
    fate = schema.Fate.FAILED if reason.is_failure else schema.Fate.SKIPPED
    dropped = {"url": other, "fate": fate, "reason": reason, "article_key": None}
    return [shared | each | {"key": url_key(each["url"])} for each in (stored, dropped)]
