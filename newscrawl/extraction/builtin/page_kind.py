"""Tells articles from front pages, listings, shops and forums. A change to the signs needs `python -m training`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from newscrawl.extraction.builtin.body import Body
from newscrawl.extraction.builtin.lexicon import Runs
from newscrawl.extraction.builtin.measures import TAG_BIT
from newscrawl.extraction.builtin.outline import Numbers
from newscrawl.extraction.builtin.scorer import MODELS, Floats, logistic
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.extraction.document import Document

_DECLARED_KINDS = {
    "article": re.compile(r"article|blogposting|recipe"),
    "news": re.compile(r"news\w*article|liveblog"),
    "listing": re.compile(r"collectionpage|itemlist|searchresults|profile"),
    "product": re.compile(r"product|offer"),
    "forum": re.compile(r"forum|qapage|question"),
    "site": re.compile(r"website"),
}
_PATH_KINDS = {
    "listing": re.compile(
        r"/(?:tags?|topics?|the(?:ma|men|mes?)|temas?|etiquetas?|[ck]ategor\w*|sections?|seccion|rubri\w+|ressort|"
        r"aut(?:h?ors?|oren|eurs?|ore)|profiles?|people|staff|by|search|suche|archives?)(?:/[^/]*)?$|/page/\d+$"
    ),
    "shop": re.compile(r"/(?:products?|shop\w*|store|collections?|item|itm|dp|p|c)/"),
    "forum": re.compile(r"forum|thread|/(?:t|questions|discussions?|comments)/|(?:view|show)topic|/topic/\d"),
    "dated": re.compile(r"(?:19|20)\d\d[/-]?\d\d[/-]?.*[^\W\d]"),
    "story": re.compile(
        r"/(?:news|arti[ck]\w*|stor(?:y|ies)|noticias?|nachrichten|actualites?)/.*(?:\w-\w+-\w+-|\d\.s?html?$|\d{5})"
    ),
    "numbered": re.compile(r"\d{5}"),
}
_URL = re.compile(r"(?:[^/?#]*//[^/?#]*)?(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?")
_INDEX_FILE = re.compile(r"/(?:index|default|home)\.\w+$")
_PRICE = re.compile(r"[$€£]")
_LONGEST_URL = 500
_HEADLINE_SIZE = 25
_STORY_ADDRESS_ODDS = 1.5
_DOUBTS = ("schema_product", "schema_forum", "path_listing", "path_shop", "path_forum", "query_listing", "is_root")
_FULL_TEXT = 1000
_CLEAR_TEXT = 0.9
_FEWEST_LISTED = 3
_MOSTLY_LINKS = 0.7

Signs = dict[str, float]


def claims_of(document: Document) -> Signs:
    """What a page's metadata and address say that it is."""
    return _declared(document) | _address(document)


class KindEvidence:
    """The evidence on one page: what it declares, its address, and how its text hangs together."""

    def __init__(self, claims: Signs, body: Body) -> None:
        self.values = claims | _text(body)
        measures, outline = body.measures, body.measures.outline
        page_classes = measures.layout.boxes.element[0].attr("class") or ""
        main = outline.box[(body.beliefs * measures.size).argmax()]
        around = np.flatnonzero(outline.around(main))[-12:].tolist()
        captions = [text for text in measures.texts if len(text) < _HEADLINE_SIZE]
        self.values["prices"] = len(_PRICE.findall("".join(captions)))
        self.runs = {
            "main_names": Runs.of([" ".join([page_classes[:300], *(measures.box_names[box] for box in around)])]),
            "all_names": measures.names.distinct(),
            "short_texts": Runs.of([" ".join(captions)]).distinct(),
        }

    def row(self, lexicons: Iterable[Numbers]) -> Floats:
        scores = [runs.scores(lexicon)[0] for runs, lexicon in zip(self.runs.values(), lexicons, strict=True)]
        return np.array([[*self.values.values(), *scores]], np.float32)


@dataclass(frozen=True, slots=True)
class KindModel:
    """Gives the probability that a page is an article."""

    lexicons: Numbers
    """A row for each of `KindEvidence.runs`."""
    trees: Forest

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "kind_lexicon.npz", allow_pickle=False) as lexicon:
            return cls(lexicon["lexicons"], Forest.load(folder / "kind.npz"))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "kind_lexicon.npz", lexicons=self.lexicons)
        self.trees.save(folder / "kind.npz")

    def article_probability(self, document: Document, body: Body) -> float:
        claims = claims_of(document)
        if _is_beyond_doubt(claims, body):
            return 1.0
        if not _is_dated(claims) and _is_list_of_links(body):
            return 0.0
        signs = KindEvidence(claims, body)
        # Few training pages leave the trees in doubt at such an address, too few to learn its worth from.
        at_story_address = claims["path_story"] and not claims["path_listing"]
        log_odds = self.trees.log_odds(signs.row(self.lexicons))
        return float(logistic(log_odds + np.float32(_STORY_ADDRESS_ODDS * at_story_address))[0])


@cache
def shipped_kind_model() -> KindModel:
    return KindModel.load(MODELS)


def _is_dated(claims: Signs) -> bool:
    return bool(claims["published"] or claims["stated_published"])


def _is_beyond_doubt(claims: Signs, body: Body) -> bool:
    """A declared article with a date, a headline and plenty of clear text, as most news pages are."""
    is_declared = claims["schema_article"] or (claims["og_article"] and (claims["path_story"] or claims["path_dated"]))
    has_headline = body.measures.is_headline[body.measures.headline]
    if not (is_declared and _is_dated(claims) and has_headline) or any(claims[doubt] for doubt in _DOUBTS):
        return False
    sizes = body.measures.size[body.blocks]
    size = sizes.sum()
    return bool(size > _FULL_TEXT and sizes.dot(body.beliefs[body.blocks]) > _CLEAR_TEXT * size)


def _is_list_of_links(body: Body) -> bool:
    """Whether most of the text is in lines that are mostly a link."""
    measures = body.measures
    sizes, is_link = measures.size[body.blocks], measures.linked[body.blocks] > 0.5
    if (links := np.count_nonzero(is_link)) < _FEWEST_LISTED or sizes.dot(is_link) < _MOSTLY_LINKS * sizes.sum():
        return False
    # A link that is never closed takes in the paragraphs after it, but it has only one address.
    return bool(len({link.attr("href") for link in measures.layout.region.select("a[href]")}) >= links)


def _declared(document: Document) -> Signs:
    types = document.json_ld_types
    og_type = (document.first_meta("og:type") or "").lower()
    return {
        **{f"schema_{kind}": len(pattern.findall(types)) for kind, pattern in _DECLARED_KINDS.items()},
        **{f"og_{kind}": kind in og_type for kind in ("article", "website", "product", "profile")},
        "published": bool(document.first_meta("article:published_time", "datepublished", "pubdate", "date")),
        "stated_published": any("datePublished" in entity for entity in document.json_ld),
        "author": bool(document.first_meta("author", "article:author")),
    }


def _address(document: Document) -> Signs:
    url = (document.page.url or document.first_meta("og:url") or "")[:_LONGEST_URL].lower()
    parts = _URL.match(url)
    assert parts, "every part of the pattern is optional"
    path, query = _INDEX_FILE.sub("", parts["path"]).rstrip("/"), parts["query"] or ""
    segments = path.split("/")
    return {
        "has_url": bool(url),
        "is_root": bool(url) and not path and not query,
        "path_depth": len(segments) - 1,
        "slug_words": max(len(re.findall(r"[-_+]", segment)) for segment in segments),
        "last_segment": len(segments[-1]),
        "query_id": bool(re.search(r"(?:id|\bp|story|article)=\d", query)),
        "query_listing": bool(re.search(r"\b(?:page|paged|q|s|cat|tag|author)=", query)),
        **{f"path_{kind}": bool(pattern.search(path)) for kind, pattern in _PATH_KINDS.items()},
    }


def _text(body: Body) -> Signs:
    measures, outline = body.measures, body.measures.outline
    chosen = np.array(body.blocks or [int(body.beliefs.argmax())])
    sizes = measures.size[chosen]
    size = sizes.sum()
    span = slice(chosen[0], chosen[-1] + 1)
    headings = measures.under("heading")
    # A teaser is a linked headline, and often a summary after it.
    teasers = (measures.linked > 0.8) & (measures.size > _HEADLINE_SIZE)
    teasers_before = np.append(0, teasers.cumsum())
    after_teaser = teasers_before[chosen + 1] > teasers_before[np.maximum(chosen - 2, 0)]
    holders = np.bincount(outline.holder[chosen], sizes)
    headline = measures.headline
    return {
        "size": size,
        "paragraphs": np.count_nonzero(sizes > 80),
        "mean_size": size / len(chosen),
        "longest": sizes.max(),
        "belief": sizes.dot(body.beliefs[chosen]) / size,
        "best_belief": body.beliefs.max(),
        "share_of_page": size / measures.size.sum(),
        "share_of_span": size / measures.size[span].sum(),
        "linked": sizes.dot(measures.linked[chosen]) / size,
        "finished": sizes.dot(measures.finished[chosen]) / size,
        "cut_short": sizes.dot(measures.cut_short[chosen]) / size,
        "after_teaser": sizes.dot(after_teaser) / size,
        "largest_holder": holders.max() / size,
        "holders": np.count_nonzero(holders) / len(chosen),
        "teasers": teasers_before[-1],
        "text_per_teaser": size / (teasers_before[-1] + 1),
        "teasers_in_span": np.count_nonzero(teasers[span]) / len(chosen),
        "teasers_after": np.count_nonzero(teasers[span.stop : span.stop + 8]),
        "linked_headings": np.count_nonzero(teasers & headings),
        "images_in_span": measures.images_before[span].sum() / len(chosen),
        "article_tags": np.count_nonzero(measures.tags == TAG_BIT["article"]),
        "h1s": np.count_nonzero(measures.under("h1")),
        "has_headline": measures.is_headline[headline],
        "headline_size": measures.size[headline],
        "headline_linked": measures.linked[headline],
        "headline_is_title": measures.is_title[headline],
        "title_size": measures.title_size,
        "from_headline": chosen[0] - headline,
        "stated_size": len(measures.stated_body),
    }
