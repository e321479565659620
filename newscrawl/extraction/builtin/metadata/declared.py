"""The fields that pages state outright, in meta tags, links and JSON-LD."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urljoin, urlsplit

from newscrawl.extraction.builtin.metadata.story import Story, declared_text
from newscrawl.extraction.json_ld import types_of
from newscrawl.text import comparable

_TAG_SEPARATOR = re.compile(r"[,;，、|]")
_ABSOLUTE = re.compile(r"https?://[\w.-]+(?:/\S*)?", re.ASCII)
_MOST_TAGS = 50
_LONGEST_TAG = 80
_NARROWEST_PHOTO = 200


def description(story: Story) -> str | None:
    declared = story.document.first_meta("description", "og:description", "twitter:description", "dc.description")
    return declared_text(declared) or next(iter(story.stated_texts("description")), None)


def canonical_url(story: Story) -> str | None:
    links = story.document.tree.select('link[rel~="canonical" i]')
    return _first_web_address(story, [*(link.attr("href") for link in links), story.document.first_meta("og:url")])


def image_url(story: Story) -> str | None:
    return _first_web_address(story, _images(story))


def section(story: Story) -> str | None:
    declared = story.document.first_meta("article:section", "og:article:section", "articlesection", "parsely-section")
    return declared_text(declared) or next(iter(story.stated_texts("articleSection")), None) or _breadcrumb(story)


def tags(story: Story) -> list[str]:
    meta = story.document.meta
    lists = (
        meta.get("article:tag")
        or story.stated_texts("keywords")
        or meta.get("news_keywords")
        or meta.get("keywords")
        or [link.text for link in story.document.tree.select('a[rel~="tag" i]')[:_MOST_TAGS]]
    )
    unique: dict[str, str] = {}
    for line in lists[:_MOST_TAGS]:
        for piece in _TAG_SEPARATOR.split(declared_text(line)):
            if 0 < len(tag := piece.strip()) <= _LONGEST_TAG:
                unique.setdefault(tag.casefold(), tag)
    return list(unique.values())[:_MOST_TAGS]


def paywalled(story: Story) -> bool:
    """Whether the publisher marks the article, or a part of it, as not free."""
    parts = [part for part in story.stated("hasPart") if isinstance(part, dict)]
    answers = [entity.get("isAccessibleForFree") for entity in (*story.entities, *parts)]
    answers.append(story.document.first_meta("isaccessibleforfree"))
    tier = story.document.first_meta("article:content_tier", "og:article:content_tier") or ""
    return tier.lower() == "locked" or any(str(answer).lower().rpartition("/")[2] == "false" for answer in answers)


def _images(story: Story) -> Iterator[object]:
    for name in ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src"):
        yield from story.document.meta.get(name, ())
    for image in (*story.stated("image"), *story.stated("thumbnailUrl")):
        yield image.get("url") or image.get("contentUrl") if isinstance(image, dict) else image
    for link in story.document.tree.select('link[rel~="image_src" i]'):
        yield link.attr("href")
    yield from _photos_in_article(story)


def _photos_in_article(story: Story) -> Iterator[str | None]:
    if not story.body:
        return
    element = story.box_around(story.body_start, story.body_end)
    for image in (element.closest("article") or element).iter_elements("img"):
        width = image.attr("width") or ""
        if not (width.isdecimal() and len(width) < 4 and int(width) < _NARROWEST_PHOTO):
            yield image.attr("data-src")
            yield image.attr("src")


def _first_web_address(story: Story, references: Iterable[object]) -> str | None:
    for reference in references:
        if isinstance(reference, str) and reference.strip():
            if _ABSOLUTE.fullmatch(reference):
                return reference
            try:
                address = urljoin(story.document.base_url or story.url, reference.strip())
                parts = urlsplit(address)
            except ValueError:
                continue
            if parts.scheme in ("http", "https") and parts.hostname:
                return address
    return None


def _breadcrumb(story: Story) -> str | None:
    """The step after the home page, in a trail that goes on from there."""
    for entity in story.document.json_ld:
        steps = entity.get("itemListElement")
        if isinstance(steps, list) and len(steps) > 2 and "breadcrumblist" in types_of(entity):
            step = steps[1]
            name = declared_text(step) or (declared_text(step.get("item")) if isinstance(step, dict) else "")
            if name and "://" not in name and comparable(name) not in story.site_names:
                return name
    return None
