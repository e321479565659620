"""The references name everything that the product reads and writes."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from newscrawl.cli.main import newscrawl
from newscrawl.config.crawler_keys import keys_by_crawler
from newscrawl.config.settings import Settings
from newscrawl.config.site_entry import SiteEntry
from newscrawl.records import STORED_FIELDS
from newscrawl.registry import FEATURE_SECTIONS, imported

ROOT = Path(__file__).parents[2]
SECTIONS = {name: field.annotation for name, field in Settings.model_fields.items()}
SECTIONS |= {name.lower(): imported(spec.model) for name, spec in FEATURE_SECTIONS.items()}
PAGE_OF_SECTION = {
    "warc": "warc",
    "video": "watching",
    "ccnews": "warc-input",
    "dashboard": "dashboard",
    "webarchive": "web-archives",
    "fleet": "fleet",
    "irc": "control",
} | dict.fromkeys(("mysql", "postgresql", "elasticsearch", "redis"), "stores")
PAGE_OF_CRAWLER = {"ArchiveCrawler": "archives", "WatchCrawler": "watching"}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        *((PAGE_OF_SECTION.get(name, "configuration"), model.model_fields) for name, model in SECTIONS.items()),
        ("sites", SiteEntry.model_fields),
        *(
            (PAGE_OF_CRAWLER.get(name, "structured-sources"), keys.model_fields)
            for name, keys in keys_by_crawler().items()
        ),
        ("article", STORED_FIELDS),
        ("commands", newscrawl.commands),
    ],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    assert [name for name in names if not re.search(rf"`{name.rstrip('_')}[` ]", text)] == []


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    targets = [page.parent / link for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
    assert len(targets) > len(pages)
    assert [target for target in targets if not target.exists()] == []


def test_the_walk_of_one_link_names_functions_that_exist():
    steps = re.findall(r"\| `([\w.]+)` \| `([\w/]+)\.py` \|", (ROOT / "docs/architecture.md").read_text())
    assert len(steps) > 10
    for name, file in steps:
        assert callable(resolve_name(f"newscrawl.{file.replace('/', '.')}:{name}"))
