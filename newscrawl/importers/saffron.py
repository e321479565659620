"""Saffron's JSON source files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from newscrawl.config.files import blaming, read_text
from newscrawl.config.site_entry import SiteEntry
from newscrawl.errors import ConfigError
from newscrawl.importers.imported import Imported
from newscrawl.importers.saffron_source import SaffronField, SaffronRequest, SaffronSkipRule, SaffronSource
from newscrawl.spiders.structured.entry_keys import path_to

Keys = dict[str, Any]

_CRAWLERS = {"rss": "RssCrawler", "wordpress-v2": "WordPressCrawler"}
_FIELDS = {"pubDate": "published", "thumbnail": "image_url"} | {
    name: name for name in ("title", "content", "link", "categories", "attachments")
}
_FILTER_DATES = {"after": "start_date", "before": "end_date"}
_FILTERS = {
    "authorExclude": "author_exclude",
    "categoriesExclude": "categories_exclude",
    "tagsExclude": "tags_exclude",
} | {name: name for name in ("search", "author", "slug", "status", "categories", "tags", "sticky")}
# Where Saffron keeps the text of an XML element. Our paths end at the element.
_XML_TEXT = ("__text", "__cdata")


def import_file(path: Path) -> Imported:
    try:
        document = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not JSON: {error.msg} at column {error.colno}") from None
    except RecursionError:
        raise ValueError("is nested too deeply to be a Saffron source") from None
    sources = document if isinstance(document, list) else [document]
    if not any(isinstance(each, dict) and each.keys() & {"type", "url"} for each in sources):
        raise ValueError("holds no Saffron source, which is an object with name, type and url")
    imported = Imported()
    for number, given in enumerate(sources, 1):
        name = given.get("name") if isinstance(given, dict) else None
        place = name if name and isinstance(name, str) else f"source {number}"
        try:
            with blaming(f"{place} is left out"):
                source = SaffronSource.model_validate(given)
                SiteEntry.parse(entry := _entry(source))
        except ConfigError as error:
            imported.left_out += str(error).splitlines()
        else:
            imported.entries.append(entry)
            imported.left_out += (f"{place}: {loss}" for loss in _losses(source))
    return imported


def _entry(source: SaffronSource) -> Keys:
    if source.type == "dynamic":
        raise ValueError("a dynamic source is JavaScript; write it as a crawler of your own (see docs/crawlers.md)")
    is_wordpress = source.type == "wordpress-v2"
    places = source.places if is_wordpress else [_with_parameters(place, source.axios) for place in source.places]
    urls = list(dict.fromkeys(place[-1] for place in places))
    categories = {url: [name for *names, each in places if each == url for name in names] for url in urls}
    particular = {"rss": _feed_keys, "wordpress-v2": _wordpress_keys}.get(source.type, _listing_keys)
    keys = {
        "name": source.name,
        "url": urls if len(urls) > 1 else urls[0],
        "crawler": _CRAWLERS.get(source.type, "ListingCrawler"),
        "table_name": source.table_name or source.name,
        "daemonize": _seconds(source.interval),
        "delay": _seconds(source.delay_between_requests),
        "amount": source.amount,
        "encoding": source.encoding,
        "store_content": True,
        "content_attachments": source.include_content_attachments and source.type not in ("json", "xml"),
        "categories": {url: names for url, names in categories.items() if names},
        "categories_in": source.include_category_urls_in == "extras" and "extras",
        "headers": source.axios.headers,
        "timeout": _seconds(source.axios.timeout),
        **({} if is_wordpress else _request_keys(source.axios)),
        **particular(source),
    }
    return {key: value for key, value in keys.items() if value}


def _losses(source: SaffronSource) -> Iterator[str]:
    if source.retry_interval is not None:
        yield "retryInterval: the daemon has its own schedule for a site that fails"
    if source.ignore_certificates:
        yield "ignoreCertificates: set [Crawler] check_certificate = False, which applies to all sites"
    if source.extra is not None:
        yield "extra: a site's entry has no place for it"
    for option in source.axios.model_extra or ():
        yield f"axios.{option}: only headers, method, data, params and timeout carry over"
    if source.type == "wordpress-v2":
        if _request_keys(source.axios):
            yield "axios.method and axios.data: the WordPress API is read with GET"
        if source.scrape.paths.categories:
            yield "scrape.paths.categories: categories come embedded in the posts"
        if source.scrape.articles.disable_thumbnail:
            yield "scrape.articles.disableThumbnail: the address of the image is always stored"


def _with_parameters(place: list[str], request: SaffronRequest) -> list[str]:
    *categories, url = place
    return [*categories, f"{url}{'&' if '?' in url else '?'}{urlencode(request.params)}" if request.params else url]


def _request_keys(request: SaffronRequest) -> Keys:
    return {} if request.method.upper() == "GET" else {"method": request.method.upper(), "body": request.data}


def _seconds(milliseconds: float) -> float:
    return int(milliseconds // 1000) if milliseconds % 1000 == 0 else milliseconds / 1000


def _feed_keys(source: SaffronSource) -> Keys:
    # Without it we would prefer `content:encoded`. Atom has no such element, and keeps its content.
    assigned = {"content": "description"} | source.scrape.assign_fields
    kept = {name: name for name in source.scrape.extra_fields}
    return _sorted_fields(assigned, extras=kept)


def _wordpress_keys(source: SaffronSource) -> Keys:
    articles = source.scrape.articles
    given = {name: value for name, value in articles.filter.items() if value not in (None, "")}
    return {
        "posts_path": source.scrape.paths.posts,
        "filters": source.axios.params | {_FILTERS[name]: value for name, value in given.items() if name in _FILTERS},
        "image_size": articles.thumbnail,
        "extras": articles.include,
    } | {_FILTER_DATES[name]: value for name, value in given.items() if name in _FILTER_DATES}


def _listing_keys(source: SaffronSource) -> Keys:
    scrape = source.scrape
    if scrape.container is None or not scrape.article:
        raise ValueError(f"a source of type {source.type} needs scrape.container and scrape.article")
    parts = {name: [_part(source, name, field)] for name, field in scrape.article.items()}
    for name, field in scrape.article.items():
        if field.parent and field.parent != name:
            parts[field.parent] = [*parts.get(field.parent, ()), *parts[name]]
    steps = scrape.container if isinstance(scrape.container, list) else [scrape.container]
    # In JSON it may be an object, whose values are the entries.
    path = _path(source, [*steps, "*"] if source.type == "json" else steps)
    return {
        "format": source.type != "html" and source.type,
        "container": scrape.container if source.type == "html" else path,
        "unpaired_tags": scrape.unpaired_tags,
        "skip": [_skip_rule(source, rule) for rule in scrape.skip],
        **_sorted_fields({name: each if len(each) > 1 else each[0] for name, each in parts.items()}, extras={}),
    }


def _sorted_fields(described: Keys, extras: Keys) -> Keys:
    return {
        "fields": {_FIELDS[name]: place for name, place in described.items() if name in _FIELDS},
        "extras": extras | {name: place for name, place in described.items() if name not in _FIELDS},
    }


def _part(source: SaffronSource, name: str, field: SaffronField) -> object:
    if field.static is not None:
        return {"static": field.static}
    if source.type != "html":
        path = _path(source, field.find)
        return path if isinstance(path, str) else {"find": path}
    selectors = [str(each) for each in (field.css, *(field.find if field.multiple else field.find[-1:])) if each]
    grouped = (f":is({each})" if "," in each and len(selectors) > 1 else each for each in selectors)
    # A category is named by the text of its link.
    attributes = [each for each in field.attributes if (field.parent or name, each) != ("categories", "href")]
    place = " ".join([*grouped, *(f"@{each}" for each in attributes)])
    return {"find": place, "multiple": True} if field.multiple and name not in _FIELDS else place


def _skip_rule(source: SaffronSource, rule: SaffronSkipRule) -> Keys:
    if rule.position is not None:
        return {"position": rule.position}
    place = rule.selector if source.type == "html" else _path(source, rule.find)
    keys = {"find": place or None, "contains" if rule.type == "contains" else "text": rule.text}
    return {key: value for key, value in keys.items() if value is not None}


def _path(source: SaffronSource, given: Sequence[str | int]) -> str | list[str]:
    steps = [str(step) for step in given if source.type != "xml" or step not in _XML_TEXT]
    dotted = ".".join(steps)
    return dotted if path_to(dotted).steps == tuple(steps) else steps
