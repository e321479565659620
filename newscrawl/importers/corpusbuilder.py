"""Translates a corpusbuilder crawl config, with the site schema and tags that it names."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from newscrawl.config.files import blaming
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.yaml_file import read_named_yaml, read_yaml
from newscrawl.errors import ConfigError
from newscrawl.importers.imported import Imported
from newscrawl.spiders.date_archive.keys import ArchiveKeys
from newscrawl.spiders.date_archive.templates import ArchiveTemplate

_DATES = {"date_from": "start_date", "date_until": "end_date"}
_LOGS = ("log_file_archive", "log_file_articles")
_TAG_KEYS = ("tags", "tags_keys", "create_corpus", "output_file")
# Off there means off, while here a missing key means that it is worked out.
_PAGING = ("next_url_by_regex", "next_url_by_pagenum")


def import_file(path: Path) -> Imported:
    config = read_yaml(path)
    companions = [path.parent / str(config[key]) for key in ("site_schemas", "tags") if config.get(key)]
    settings = _settings(config, path)
    name, left_out = str(settings.pop("site_name")), list[str]()
    entry: dict[str, object] = {"name": name, "crawler": "ArchiveCrawler"}
    tagging = _tagging({key: settings.pop(key, None) for key in _TAG_KEYS}, path, left_out)
    settings |= _paging(settings, left_out)
    if settings.get("date_until") and not settings.get("date_from"):
        left_out.append("date_until: corpusbuilder ignores it without date_from; here it is the end_date")
    for key, value in settings.items():
        if value in (None, "") or (value is False and key not in _PAGING):
            continue
        if key in _DATES or key in ArchiveKeys.model_fields:
            entry[_DATES.get(key, key)] = value.isoformat() if isinstance(value, date) else value
        else:
            why = "newscrawl logs to standard error" if key in _LOGS else "not a key of corpusbuilder's"
            left_out.append(f"{key}: {why}")
    try:
        with blaming(f"site {name}"):
            url = SiteEntry.parse(entry).url[0]
    except ConfigError as error:
        raise ValueError(str(error)) from None
    try:
        with blaming("tags, and with them the corpus file"):
            SiteEntry.parse(entry | tagging)
            entry |= tagging
    except ConfigError as error:
        left_out += str(error).splitlines()
    return Imported([{"url": url} | entry], left_out, companions)


def _settings(config: dict[str, object], path: Path) -> dict[str, object]:
    """The config merged with its site's schema."""
    if "schema" in config:
        raise ValueError("is a config of WebArticleCurator, whose sites are Python code and cannot be imported")
    if not {"site_name", "site_schemas"} <= config.keys():
        raise ValueError("has no site_name and site_schemas; give the crawl config, which names the schema and tags")
    name, schema_file = str(config["site_name"]), path.parent / str(config.pop("site_schemas"))
    schemas = read_named_yaml(schema_file)
    if not isinstance(schema := schemas.get(name), Mapping):
        raise ValueError(f"{schema_file} has no site {name!r}, only {', '.join(schemas)}")
    if both := [str(key) for key in schema if key in config]:
        raise ValueError(f"{', '.join(both)} is set both here and in {schema_file}; keep one of them")
    return config | {str(key): value for key, value in schema.items()}


def _paging(settings: Mapping[str, object], left_out: list[str]) -> dict[str, object]:
    """Schemas spell out every key. Those of a way of paging that is not in use are blanked."""
    by_regex = bool(settings.get("next_url_by_regex"))
    by_number = bool(settings.get("next_url_by_pagenum")) and not by_regex
    if by_number and not ArchiveTemplate(str(settings.get("archive_url_format"))).is_numbered:
        left_out.append("next_url_by_pagenum: archive_url_format has no #pagenum")
        by_number = False
    unused = [] if by_regex else [key for key in settings if "next_page_url" in key]
    if not by_number:
        unused += ["min_pagenum", "max_pagenum", "new_article_url_threshold"]
    return dict.fromkeys(unused) | dict(zip(_PAGING, (by_regex, by_number), strict=True))


def _tagging(given: Mapping[str, object], path: Path, left_out: list[str]) -> dict[str, object]:
    """The tag sets in use go inline, so that the entry works wherever it is put."""
    choices = given["tags_keys"]
    if not given["create_corpus"]:
        return {}
    if not (given["tags"] and choices and isinstance(choices, Mapping)):
        left_out.append("create_corpus: without tags and tags_keys, no article would be written to the corpus")
        return {}
    try:
        tags = read_named_yaml(path.parent / str(given["tags"]))
    except ValueError as error:
        left_out.append(f"tags, and with them the corpus file: {error}")
        return {}
    keys = {str(pattern): str(name) for pattern, name in choices.items()}
    used = {name: tag_set for name, tag_set in tags.items() if name == "common" or name in keys.values()}
    return {"tags_keys": keys, "tags": used} | ({"output_file": given["output_file"]} if given["output_file"] else {})
