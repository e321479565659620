"""Whether an answer is the article, or a page that stands in for it: a wall, a notice, a teaser or nothing at all.

There are three kinds of evidence. `examine` weighs the page and the link that led to it, `Suspicion.verdict` the other
addresses that gave the same page, and `stand_in_for` the stored version.
"""

import re
from dataclasses import dataclass, replace

from newscrawl.discovery.addresses import bare_path, is_front_page, is_front_path, is_same_page, slug
from newscrawl.discovery.urls import key
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.document import Document
from newscrawl.extraction.notices import Notice, is_password_prompt, notice_by_words
from newscrawl.extraction.overlap import Overlap, share_of_words
from newscrawl.extraction.verdict import LISTS_OF_ARTICLES
from newscrawl.records import Article, Link, Origin
from newscrawl.text import is_shorter_than, words

# Lengths in letters.
SENTENCE = 80
NOTICE = 600
LONG_NOTICE = 1200
# A text that keeps less than this part of its length is no correction. Behind a paywall, less need be lost.
LEAST_KEPT = 0.4
LEAST_KEPT_BEHIND_PAYWALL = 0.75

GONE_STATUSES = (404, 410, 451)
TAKEDOWNS = (Notice.MISSING, Notice.FRONT_PAGE, Notice.SECTION, Notice.REPLACED_TEXT)

_LEAST_OF_HEADLINE = 0.5
_LEAST_SHARED_TEXT = 0.3
_SHORTEST_HEADLINE = 16
_MOST_LINKS_ON_A_BLANK_PAGE = 3
_LONGEST_QUOTE = 60
_OPENING_WORDS = 8

_MEDIA = "video, audio, iframe, embed, object, figure, main img, article img"
_CAPTCHA = '[class*="captcha" i], [id*="captcha" i], [src*="captcha" i], .cf-turnstile, #challenge-form'
_CONSENT_ADDRESS = re.compile(r"consent|cookie|privacy|gdpr", re.IGNORECASE)
# Error pages quote the time, the reader's address and a number for the request.
_VARYING = re.compile(r"\S*[\d/]\S*")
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
    """A page that is a stand-in once `least_addresses` unrelated addresses have given it. With 1, it plainly is."""

    stand_in: StandIn
    fingerprint: int
    least_addresses: int
    # False for a page so like an article that it need not wait to see whether others repeat it.
    is_doubtful: bool = True
    # Short, with no date, author or markup of an article, and not what its link announced.
    is_bare: bool = False

    def verdict(self, addresses: int, site_dates_articles: bool = False) -> StandIn | None:
        if addresses >= self.least_addresses:
            evidence = self.stand_in.evidence if self.least_addresses == 1 else "which several addresses give"
        elif self.is_bare and site_dates_articles:
            evidence = "short and undated, unlike the site's articles"
        else:
            return None
        return replace(self.stand_in, evidence=evidence, is_repeated=addresses > 1)


def examine(document: Document, article: Article, is_rejected: bool) -> Suspicion | None:
    """None for a page that is what its link led to, article or not. `is_rejected` is the word of the heuristics."""
    link = document.page.link or Link(article.url or "")
    if not article.maintext and is_password_prompt(document, article):
        return Suspicion(StandIn(Notice.PASSWORD), 0, 1)
    if link.content is not None or not link.url:
        return None
    # The user's own heuristics have turned an article down, or a page's link was never meant to be one.
    if is_rejected and (article.is_article or (link.origin is Origin.PAGE and link.depth and not slug(link.url))):
        return None
    answer = _Answer(document, article, link, is_rejected)
    if stand_in := answer.stand_in():
        return Suspicion(stand_in, answer.fingerprint(), 1)
    return answer.suspicion()


def stand_in_for(stored: Article, article: Article) -> StandIn | None:
    """What `article` is, if it is no new version of `stored`."""
    new, old = article.maintext or "", stored.maintext or ""
    has_headline = share_of_words(stored.title, article.title) >= _LEAST_OF_HEADLINE
    is_retold = Overlap.between(new, old).of_new >= _LEAST_SHARED_TEXT or _opens_alike(new, old)
    if has_shrunk(stored, article):
        is_teaser = is_retold or article.paywalled or article.is_partial
        notice = Notice.TEASER if is_teaser else Notice.REPLACED_TEXT if has_headline else Notice.OTHER
        if is_teaser or is_shorter_than(new, LONG_NOTICE):
            return StandIn(notice, article.title, evidence=f"with {len(new):,} of the stored {len(old):,} characters")
    if article.is_partial and not stored.is_partial and len(new) < len(old):
        return StandIn(Notice.TEASER, evidence="where the whole text is stored")
    if not (has_headline or is_retold or has_own_date(article)) and has_own_date(stored):
        return StandIn(Notice.OTHER, article.title, evidence="with neither the stored headline, text nor date")
    return None


def has_shrunk(stored: Article, article: Article) -> bool:
    least = LEAST_KEPT_BEHIND_PAYWALL if article.paywalled and not stored.paywalled else LEAST_KEPT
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


class _Answer:
    """One page, as an answer to one link."""

    def __init__(self, document: Document, article: Article, link: Link, is_rejected: bool) -> None:
        self._document, self._article, self._link = document, article, link
        self._url = article.url or link.url
        self._is_redirected = not is_same_page(self._url, link.url)
        self._is_rejected = is_rejected
        self._is_short = is_shorter_than(article.maintext, NOTICE)
        self._is_announced = has_listed_headline(article, link)
        self._is_listed_story = link.origin in LISTS_OF_ARTICLES
        # Sitemaps and pages also link to sections, and to the front page.
        is_start = link.origin is Origin.PAGE and link.depth == 0
        self._may_be_story = self._is_listed_story or not (is_start or is_front_page(link.url))

    def stand_in(self) -> StandIn | None:
        """What the page is, if it shows by itself that it is not the article."""
        article, link = self._article, self._link
        if notice := notice_by_words(article) or self._diversion() or self._emptiness():
            return self._named(notice)
        if self._is_announced or not (link.is_judged and self._may_be_story):
            return None
        names_headline = not is_shorter_than(link.title, _SHORTEST_HEADLINE)
        if names_headline and (self._is_bare() or self._is_rejected):
            return self._named(evidence="without the listed headline")
        if self._is_bare() and (self._is_listed_story or slug(link.url)) and not self._links():
            return self._named(evidence="with no date and no links")
        return None

    def suspicion(self) -> Suspicion | None:
        article, text = self._article, self._article.maintext or ""
        if not self._may_be_story:
            return None
        if self._is_rejected:
            return None if self._is_announced else Suspicion(self._named(), self.fingerprint(), 2)
        if self._is_bare() and not self._is_announced:
            return Suspicion(self._named(), self.fingerprint(), 2, is_bare=self._link.is_judged)
        if self._is_short and text:
            # A paywall's or a takedown's few lines stand under each story's own headline.
            notice = self._named(Notice.REPLACED_TEXT if self._is_announced and not article.paywalled else None)
            return Suspicion(notice, key(text), 3)
        if self._is_announced or not text:
            return None
        return Suspicion(self._named(), key(article.content_hash), 3, is_doubtful=not has_own_date(article))

    def fingerprint(self) -> int:
        article = self._article
        # Sections have much the same words, and differ in their links.
        links = self._links() if self._is_rejected else []
        return key(repr((article.title, _VARYING.sub("", article.maintext or ""), links)))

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
        if notice is None and self._article.paywalled:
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


def _opens_alike(new: str, old: str) -> bool:
    """A teaser may end within the story's first sentence."""
    opening = words(new[:NOTICE])[:_OPENING_WORDS]
    return len(opening) == _OPENING_WORDS and b" ".join(opening) in b" ".join(words(old[:LONG_NOTICE]))
