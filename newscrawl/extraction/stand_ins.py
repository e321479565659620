"""Whether an answer is the article, or a page that stands in for it: a wall, a notice, a teaser or nothing at all.

There are three kinds of evidence. `examine` weighs the page and the link that led to it, `Suspicion.verdict` the other
addresses that gave the same page, and `stand_in_for` the stored version.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from newscrawl.discovery.url_shapes import are_related, bare_path, is_front_page, is_front_path, is_same_page, slug
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.document import Document
from newscrawl.extraction.notices import Notice, is_password_prompt, notice_by_words
from newscrawl.extraction.overlap import Overlap, share_of_words
from newscrawl.extraction.verdict import LISTS_OF_ARTICLES
from newscrawl.records import Article, Link, Origin
from newscrawl.text import hash64
from newscrawl.words import is_shorter_than, words

# Lengths in letters.
SENTENCE = 80
NOTICE = 600
LONG_NOTICE = 1200
# A text that keeps less than this part of its length is no correction. Behind a paywall, less need be lost.
LEAST_KEPT = 0.4
LEAST_KEPT_BEHIND_PAYWALL = 0.75

# The next try comes an hour later at the earliest.
TRIES_BEFORE_TRUST = 3

GONE_STATUSES = (404, 410, 451)
TAKEDOWNS = (Notice.MISSING, Notice.FRONT_PAGE, Notice.SECTION, Notice.REPLACED_TEXT)

_LEAST_OF_HEADLINE = 0.5
_TRACE_OF_HEADLINE = 0.25
_LEAST_SHARED_TEXT = 0.3
_SHORTEST_HEADLINE = 16
_MOST_LINKS_ON_A_BLANK_PAGE = 3
_LONGEST_QUOTE = 60
_OPENING_WORDS = 8
_SAME_TIME = timedelta(minutes=5)

_MEDIA = "video, audio, iframe, embed, object, figure, main img, article img"
_CAPTCHA = '[class*="captcha" i], [id*="captcha" i], [src*="captcha" i], .cf-turnstile, #challenge-form'
_CONSENT_ADDRESS = re.compile(r"consent|cookie|privacy|gdpr", re.IGNORECASE)
# Error pages quote the time, the reader's address and a number for the request.
_TOKEN = re.compile(r"[\w:./%-]+", re.ASCII)
_ANY_FIGURE = re.compile(r"[\d/]")
# A dated page may be a report that differs from the next in its figures or links alone.
_REQUEST_MARK = re.compile(r"^(?!.*/).*(?:\d:\d\d:|(?:\.\d+){3}|\d[a-f]\d|\d{5})")
_FROM_LISTINGS = (None, "url", *Origin)

_NOT_BYPASSED = "newscrawl does not get round it; if you have access, put your cookie in the site's `headers`"
_ADVICE = {
    Notice.CONSENT: "newscrawl gives no consent; give it in a browser, and put that cookie in the site's `headers`",
    Notice.ROBOT_CHECK: "newscrawl does not get round it; ask the publisher to let your crawler in",
    Notice.SIGN_IN: _NOT_BYPASSED,
    Notice.PASSWORD: _NOT_BYPASSED,
    Notice.TEASER: _NOT_BYPASSED,
    Notice.SCRIPT: "newscrawl runs none; see whether the site's feed or API carries the text",
    **dict.fromkeys(TAKEDOWNS, "the article may have been taken down"),
}
_USUAL_ADVICE = "if that lasts, look at the page in a browser"


@dataclass(frozen=True, slots=True)
class StandIn:
    """What was met in place of an article."""

    notice: Notice
    title: str | None = None
    redirected_to: str | None = None
    # How it is known, where the kind of notice does not say.
    evidence: str = ""
    is_repeated: bool = False

    def __str__(self) -> str:
        name = f"{self.notice}"
        if self.title and self.notice in (Notice.OTHER, Notice.ERROR):
            name += f' ("{self.title[:_LONGEST_QUOTE]}")'
        # A wall's query holds the way back, and tokens.
        met = f"redirected to {name} at {self.redirected_to.partition('?')[0]}" if self.redirected_to else name
        return f"{met}{self.evidence and f', {self.evidence}'}; {_ADVICE.get(self.notice, _USUAL_ADVICE)}"

    def drop(self) -> Drop:
        return Drop(Reason.STAND_IN, str(self), temporary=True)


@dataclass(frozen=True, slots=True)
class Suspicion:
    """A page that is or may be a stand-in, with what would prove it."""

    stand_in: StandIn
    # Digests of the page, each with the number of unrelated addresses that must give it.
    fingerprints: Mapping[int, int]
    # The page shows by itself that it is one.
    is_plain: bool = False
    # It is one if the site's articles have dates.
    is_oddly_undated: bool = False
    # It has an article's markup, so only a repeat holds against it once it has outlasted a few tries.
    may_be_article: bool = False
    # False for a page so like an article that it need not wait to see whether others repeat it.
    is_doubtful: bool = True

    def is_repeated(self, addresses: Mapping[int, int]) -> bool:
        return any(addresses[fingerprint] >= least for fingerprint, least in self.fingerprints.items())

    def verdict(self, addresses: Mapping[int, int], site_dates_articles: bool, tries: int) -> StandIn | None:
        """`addresses` counts those that gave each fingerprint, and `tries` the link's failures so far."""
        is_repeated, evidence = self.is_repeated(addresses), self.stand_in.evidence
        if is_repeated:
            return replace(self.stand_in, evidence=evidence or "which several addresses give", is_repeated=True)
        if self.may_be_article and tries >= TRIES_BEFORE_TRUST:
            return None
        if self.is_oddly_undated and site_dates_articles and not self.is_plain:
            return replace(self.stand_in, evidence="undated, unlike the site's articles")
        return self.stand_in if self.is_plain else None


def examine(document: Document, article: Article, link: Link, is_rejected: bool) -> Suspicion | None:
    """None for a page that is what its link led to, article or not. `is_rejected` is the word of the heuristics."""
    if not article.maintext and is_password_prompt(document, article):
        return Suspicion(StandIn(Notice.PASSWORD), {}, is_plain=True)
    if link.content is not None:
        return None
    # The user's own heuristics have turned an article down, or a page's link was never meant to be one.
    if is_rejected and (article.is_article or (link.origin is Origin.PAGE and link.depth and not slug(link.url))):
        return None
    return _Evidence(document, article, link, is_rejected).suspicion()


def stand_in_for(stored: Article, article: Article, link: Link | None) -> StandIn | None:
    """What `article` is, if it is no new version of `stored`."""
    new, old = article.maintext or "", stored.maintext or ""
    if was_stand_in(stored, article):
        return None
    has_headline = share_of_words(stored.title, article.title) >= _LEAST_OF_HEADLINE
    shared = Overlap.between(new, old).of_new
    is_retold = shared >= _LEAST_SHARED_TEXT or _opens_alike(new, old)
    is_locked = article.paywalled or article.is_partial
    # A teaser is an opening, where an editor also keeps later parts.
    is_abridged = shared - Overlap.between(new, old[: len(new) + 2 * SENTENCE]).of_new >= _LEAST_SHARED_TEXT
    if has_shrunk(stored, article) and (is_locked or not is_abridged):
        notice = Notice.TEASER if is_retold or is_locked else Notice.REPLACED_TEXT if has_headline else Notice.OTHER
        if notice is Notice.TEASER or is_shorter_than(new, LONG_NOTICE):
            return StandIn(notice, article.title, evidence=f"with {len(new):,} of the stored {len(old):,} characters")
    if article.is_partial and not stored.is_partial and len(new) < len(old):
        return StandIn(Notice.TEASER, evidence="where the whole text is stored")
    if has_headline or is_retold or (link and has_listed_headline(article, link)):
        return None
    # A story that is written anew keeps its date, or is no longer listed under the old headline.
    is_still_listed = link is not None and has_listed_headline(stored, link)
    is_rewritten = has_own_date(article) and (article.date_publish == stored.date_publish or not is_still_listed)
    if is_shorter_than(new, NOTICE) or (has_own_date(stored) and not is_rewritten):
        return StandIn(Notice.OTHER, article.title, evidence="with neither the stored headline nor the stored text")
    return None


def was_stand_in(stored: Article, article: Article) -> bool:
    """Whether the stored page lacks the headline that it was listed under, and this one has it."""
    listed = stored.title_rss
    if listed != article.title_rss or is_shorter_than(listed, _SHORTEST_HEADLINE):
        return False
    return _lacks(stored, listed) and share_of_words(listed, article.title) >= _LEAST_OF_HEADLINE


def has_shrunk(stored: Article, article: Article) -> bool:
    least = LEAST_KEPT_BEHIND_PAYWALL if article.paywalled else LEAST_KEPT
    old = stored.maintext or ""
    return len(article.maintext or "") < least * len(old) and not is_shorter_than(old, 2 * SENTENCE)


def has_own_date(article: Article) -> bool:
    """Whether the page gives it, and not the address or a listing, which would date any stand-in too."""
    return article.date_source not in _FROM_LISTINGS


def has_listed_headline(article: Article, link: Link) -> bool:
    """Whether this is the story that the listing, or else the address, announced."""
    titles = article.title, article.title_page
    return (
        share_of_words(link.title, *titles, (article.maintext or "")[:NOTICE]) >= _LEAST_OF_HEADLINE
        or share_of_words(slug(link.url), *titles) > _LEAST_OF_HEADLINE
    )


class _Evidence:
    """One page, as an answer to one link."""

    def __init__(self, document: Document, article: Article, link: Link, is_rejected: bool) -> None:
        self._document, self._article, self._link = document, article, link
        self._url = article.url or link.url
        self._is_redirected = not is_same_page(self._url, link.url)
        self._is_rejected = is_rejected
        self._is_short = is_shorter_than(article.maintext, NOTICE)
        self._is_announced = has_listed_headline(article, link)
        self._names_headline = not is_shorter_than(link.title, _SHORTEST_HEADLINE)
        self._is_listed_story = link.origin in LISTS_OF_ARTICLES
        # Sitemaps and pages also link to sections, and to the front page.
        is_start = link.origin is Origin.PAGE and link.depth == 0
        self._may_be_story = self._is_listed_story or not (is_start or is_front_page(link.url))

    def suspicion(self) -> Suspicion | None:
        article, link, text = self._article, self._link, self._article.maintext or ""
        if stand_in := self._plain_stand_in():
            return Suspicion(stand_in, {self._fingerprint(): 2} if stand_in.notice is Notice.OTHER else {}, True)
        if self._document.page.is_cut and article.is_partial and link.origin is not Origin.WARC:
            return Suspicion(StandIn(Notice.CUT), {}, is_plain=True, may_be_article=True)
        if not self._may_be_story or not (text or self._is_rejected):
            return None
        if self._is_rejected:
            return None if self._is_announced else Suspicion(self._named(), {self._fingerprint(): 2})
        # A paywall's or a takedown's few lines stand under each story's own headline.
        by_text = {hash64(text): 3} if self._is_short else {}
        if self._is_announced:
            return Suspicion(self._named(Notice.REPLACED_TEXT), by_text) if by_text else None
        is_brief, is_dated = is_shorter_than(text, LONG_NOTICE), has_own_date(article)
        lacks_headline = self._names_headline and _lacks(article, link.title) and not _has_listed_time(article, link)
        is_diverted = self._is_redirected and not is_dated and not are_related(self._url, link.url)
        is_slight = self._is_short or self._is_bare()
        return Suspicion(
            self._named(evidence="without the listed headline" if lacks_headline else ""),
            {self._fingerprint(): 2, **by_text} if is_slight else {hash64(article.content_hash): 3},
            is_plain=link.is_judged and ((is_slight and lacks_headline) or (is_brief and is_diverted)),
            is_oddly_undated=link.is_judged and not is_dated and (is_slight or lacks_headline),
            may_be_article=not self._is_bare(),
            is_doubtful=is_slight or not is_dated,
        )

    def _plain_stand_in(self) -> StandIn | None:
        article, link = self._article, self._link
        if notice := notice_by_words(article) or self._diversion() or self._emptiness():
            return self._named(notice)
        if self._is_announced or not (link.is_judged and self._may_be_story):
            return None
        if self._names_headline and (self._is_bare() or self._is_rejected):
            return self._named(evidence="without the listed headline")
        if self._is_bare() and (self._is_listed_story or slug(link.url)) and not self._links():
            return self._named(evidence="with no date and no links")
        return None

    def _fingerprint(self) -> int:
        article = self._article
        varying = _REQUEST_MARK if has_own_date(article) else _ANY_FIGURE
        text = _TOKEN.sub(lambda token: "" if varying.search(token[0]) else token[0], article.maintext or "")
        # Sections have much the same words, and differ in their links.
        return hash64(repr((article.title, text, self._links() if self._is_rejected else [])))

    def _diversion(self) -> Notice | None:
        """Where a redirect has led, if not to the story. A front page or a section may show its headline too."""
        if not (self._is_redirected and self._may_be_story):
            return None
        is_article = self._article.is_article
        if is_front_path(bare_path(self._url)) and not (is_article and (self._is_announced or "?" in self._url)):
            return Notice.FRONT_PAGE
        if bare_path(self._link.url).startswith(f"{bare_path(self._url).removesuffix('/')}/") and not is_article:
            return Notice.SECTION
        return Notice.OTHER if self._is_rejected and not self._is_announced else None

    def _emptiness(self) -> Notice | None:
        article, tree = self._article, self._document.tree
        has_text = bool(article.maintext) and not (self._is_rejected and self._has_no_sentence())
        if has_text or (tree.select_one(_MEDIA) is not None and (article.title or not self._link.is_judged)):
            return None
        is_void = not (article.title or article.title_page or article.maintext or self._links())
        if self._link.origin is Origin.WATCHED_PAGE or not self._may_be_story:
            is_empty = is_void
        else:
            is_blank = len(self._links()) <= _MOST_LINKS_ON_A_BLANK_PAGE and not self._has_headline_links()
            is_empty = (
                is_blank or self._is_listed_story or (self._declares_article() and not self._has_headline_links())
            )
        if not is_empty:
            return None
        if tree.select_one("script:not([type*=json i]), noscript") is not None:
            return Notice.SCRIPT
        return Notice.EMPTY if is_void or self._is_announced or self._declares_article() else Notice.OTHER

    def _named(self, notice: Notice | None = None, evidence: str = "") -> StandIn:
        if notice in (None, Notice.OTHER, Notice.SCRIPT) and not has_own_date(self._article):
            notice, evidence = (shown, "") if (shown := self._notice_by_markup()) else (notice, evidence)
        if notice in (None, Notice.REPLACED_TEXT) and self._article.paywalled:
            notice = Notice.TEASER
        title = self._article.title or self._article.title_page
        return StandIn(notice or Notice.OTHER, title, self._url if self._is_redirected else None, evidence)

    def _notice_by_markup(self) -> Notice | None:
        if self._is_redirected and _CONSENT_ADDRESS.search(self._url.partition("?")[0]):
            return Notice.CONSENT
        if not self._is_short:
            return None
        if self._is_redirected and self._document.tree.select_one("input[type=password i]") is not None:
            return Notice.SIGN_IN
        is_plain = len(self._links()) <= _MOST_LINKS_ON_A_BLANK_PAGE
        return Notice.ROBOT_CHECK if is_plain and self._document.tree.select_one(_CAPTCHA) is not None else None

    def _is_bare(self) -> bool:
        article = self._article
        is_signed = has_own_date(article) or bool(article.authors) or self._declares_article()
        return not is_signed and is_shorter_than(article.maintext, LONG_NOTICE)

    def _has_no_sentence(self) -> bool:
        return is_shorter_than(self._article.maintext, SENTENCE)

    def _declares_article(self) -> bool:
        document = self._document
        return (document.first_meta("og:type") or "").lower() == "article" or "article" in document.json_ld_types

    def _has_headline_links(self) -> bool:
        return self._document.tree.select_one(":is(h2, h3, h4) a[href], a[href] :is(h2, h3, h4)") is not None

    def _links(self) -> list[str]:
        return [(anchor.attr("href") or "").partition("?")[0] for anchor in self._document.tree.select("a[href]")]


def _lacks(article: Article, headline: str | None) -> bool:
    return share_of_words(headline, article.title, article.title_page, article.maintext) < _TRACE_OF_HEADLINE


def _has_listed_time(article: Article, link: Link) -> bool:
    """A flash may share no word with the headline that its feed gives it."""
    shown, listed = article.date_publish_utc, link.published
    return bool(has_own_date(article) and shown and listed and listed.tzinfo and abs(shown - listed) <= _SAME_TIME)


def _opens_alike(new: str, old: str) -> bool:
    """A teaser may end within the story's first sentence."""
    opening = words(new[:NOTICE])[:_OPENING_WORDS]
    return len(opening) == _OPENING_WORDS and b" ".join(opening) in b" ".join(words(old[:LONG_NOTICE]))
