"""The article links and the next page of an archive page."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import turbohtml

from newscrawl.discovery.decoding import decoded, unescaped_url
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.discovery.next_page.finder import next_pages
from newscrawl.discovery.teasers import margins_of
from newscrawl.extraction.document import Document
from newscrawl.extraction.selectors import Selector
from newscrawl.records import Link, Locale, Origin, Page
from newscrawl.spiders.date_archive.regex_slices import RegexSlice
from newscrawl.spiders.date_archive.templates import ArchiveTemplate
from newscrawl.urls import host_of, identity, is_within, normalise, path_of, registered_domain


@dataclass(frozen=True, slots=True)
class ArchivePageParser:
    """How to read one page. Links keep their repeats, by which the crawler tells what every page has."""

    template: ArchiveTemplate
    # With neither a cut nor a selector, the links are found by where they stand.
    articles: RegexSlice | Selector | None
    next_page: RegexSlice | Selector | None
    guesses_next_page: bool
    # None for the first page itself.
    first_page: str | None = None

    def parse(self, body: bytes, url: str, encoding: str | None) -> tuple[str, Listing]:
        """With the address that the page was found at."""
        document = Document(Page(url, body, encoding), Locale())
        links = _picked(self.articles, document) if self.articles else self._found(document, url)
        if self.next_page:
            onward = _picked(self.next_page, document)
        else:
            onward = self._guessed(document, url) if self.guesses_next_page else []
        return url, Listing(
            ListingKind.ARCHIVE_PAGE,
            [Link(each, Origin.ARCHIVE, url) for each in links],
            [Link(each) for each in onward[:1]],
        )

    def _found(self, document: Document, url: str) -> list[str]:
        tree, own_page, domain = document.tree, self.template.shape(), registered_domain(host_of(url))
        margins = margins_of(tree)
        anchors = [each for each in tree.select("a[href]") if margins.isdisjoint((each, *each.ancestors))]
        here = unquote(path_of(url))
        return [
            link
            for link in _whole([anchor.attr("href") for anchor in anchors], document)
            if (is_within(link, host_of(url)) or registered_domain(host_of(link)) == domain)
            and path_of(link) != "/"
            and not own_page.fullmatch(identity(link))
            # Links to log in or share lead back here, and so differ on every page.
            and here not in unquote(link.partition("?")[2])
        ]

    def _guessed(self, document: Document, url: str) -> list[str]:
        """Only an address that extends the first page's will do: `rel=next` may as well lead to the next day."""
        declared = [each.attr("href") for each in document.tree.select("[rel~=next i]")]
        found = _whole([*declared, *next_pages(document.tree, url)], document)
        first_page = self.first_page or url
        extends = re.compile(re.escape(first_page.removesuffix("/")) + r"\W")
        return [each for each in found if extends.match(each) and each != first_page]


def markup_of(document: Document) -> str:
    """The page's source as text, which is what users' regexes are written for."""
    body = document.page.body
    return body if isinstance(body, str) else decoded(body, document.tree.encoding)


def _picked(way: RegexSlice | Selector, document: Document) -> list[str]:
    if isinstance(way, RegexSlice):
        return _whole([unescaped_url(each) for each in way.every(markup_of(document))], document)
    return _whole([each for element in document.tree.select(way.css) for each in _targets(way, element)], document)


def _targets(selector: Selector, element: turbohtml.Element) -> list[str | None]:
    if selector.attribute or element.attr("href"):
        return [element.attr(selector.attribute or "href")]
    return [anchor.attr("href") for anchor in element.select("a[href]")]


def _whole(targets: list[str | None], document: Document) -> list[str]:
    wanted = (each for each in targets if each and each.strip() and not each.startswith("#"))
    return [url for each in wanted if (url := normalise(each, document.base_url))]
