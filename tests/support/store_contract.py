"""What every store must do. A store's tests subclass the contracts that apply to it, and supply a `bench` fixture."""

import json
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, timezone

from newscrawl.config.folder import Configuration
from newscrawl.config.settings import Settings
from newscrawl.records import STORED_FIELDS, Article, Page
from newscrawl.storage.field_types import FIELD_TYPES
from newscrawl.storage.lookup import make_store
from newscrawl.storage.store import Entry
from newscrawl.text import hash64
from support.pages import sentences

ANY_TEXT = (
    "Grüße 新闻 новости أخبار 𠮷 🧑‍🚀 e\u0301 \u2028 \ufeff '\"`; -- \\ %s %(x)s :name {a,b} NULL <b>&amp;\r\n\t."
)


@dataclass
class Bench:
    """A store under test, and an independent view of what it holds. Subclasses supply `held` and `expected`."""

    pipeline: str
    folder: object
    sections: dict = field(default_factory=dict)

    def __post_init__(self):
        self.store = None

    def open(self, **keys):
        """As a new process would. `keys` change the store's section."""
        self.close()
        sections = {name: section | keys for name, section in self.sections.items()}
        self.store = make_store(self.pipeline, Configuration(self.folder, Settings.model_validate(sections)))
        self.store.open()
        return self

    def close(self):
        if self.store:
            self.store.close()
            self.store = None

    def write(self, *entries):
        (self.store or self.open().store).write(entries)

    def entry(self, number, version=1, **fields):
        return entry(self.folder, number, version, **fields)

    def held(self):
        """Every version that the store holds, in any order."""
        raise NotImplementedError

    def expected(self, entry):
        """What `held` gives for an entry."""
        return entry.article.get_serializable_dict()

    def assert_holds(self, *entries):
        assert sorted(self.held(), key=_order) == sorted(map(self.expected, entries), key=_order)


@dataclass
class ServerBench(Bench):
    server: object = None

    @classmethod
    def on(cls, server, folder):
        return closing(cls(server.pipeline, folder, {server.section_name: server.section()}, server))

    @property
    def section(self):
        return self.sections[self.server.section_name]

    def read(self, archive=False):
        return self.server.read(self.section, archive)

    def versions(self, archive=False):
        return sorted((each["url"].rpartition("/")[2], each["version"]) for each in self.read(archive))

    def held(self):
        ours = [each for each in self.read() + self.read(archive=True) if each.get("article_key")]
        return [_with_booleans({name: each[name] for name in STORED_FIELDS}) for each in ours]


def _order(version):
    return json.dumps(version, sort_keys=True, default=repr)


def _with_booleans(record):
    """MySQL has only 0 and 1 for them."""
    flags = (name for name, kind in FIELD_TYPES.items() if kind is bool and record[name] is not None)
    return record | {name: bool(record[name]) for name in flags}


def entry(folder, number, version=1, **fields):
    """An article with every field filled."""
    url, path = f"https://gazette.example/news/{number}", folder / "data" / f"{number}-{version}.html"
    downloaded = datetime(2024, 3, 6, 7, 8, 9, tzinfo=UTC) + timedelta(hours=version)
    values = {
        "authors": ["Ada Quill", "Bo Ink"],
        "date_download": downloaded,
        "date_modify": downloaded,
        "date_publish": datetime(2024, 3, 5, 0, 30, tzinfo=timezone(timedelta(hours=1))),
        "filename": path.name,
        "language": "en",
        "localpath": str(path),
        "source_domain": "gazette.example",
        "maintext": sentences((number, version), 4),
        "date_source": "json_ld",
        "date_precision": "second",
        "paywalled": True,
        **{name: [f"one of the {name}"] for name in ("tags", "keywords", "categories", "attachments", "links")},
        "extras": {"desk": number, "a.b": {"scores": [1.5, None, "high"]}},
        **{name: f"A {name}" for name in ("table_name", "wikidata", "summary")},
        "is_article": True,
        "is_partial": True,
        "archive_url": "https://archive.test/news/20240306100000id_/https://gazette.test/news/1",
        **{name: f"The {name} of {number}" for name in ("description", "title", "title_page", "title_rss", "section")},
        "url": url,
        "canonical_url": url,
        "image_url": f"{url}.jpg",
        "site": "Gazette",
    }
    article = Article(version=version, **values | fields)
    page = Page(article.url, f"<h1>{article.title}</h1><p>{article.maintext}".encode(), "utf-8", downloaded)
    return Entry(hash64(url), article, path, page)


class StoreContract:
    def test_a_first_write_is_read_back_whole(self, bench):
        entries = [bench.entry(number) for number in range(3)]
        bench.write(*entries)
        bench.assert_holds(*entries)

    def test_absent_values_stay_absent(self, bench):
        full = bench.entry(1)
        bare = replace(full, article=Article(url=full.article.url, date_download=full.article.date_download))
        bench.write(bare)
        bench.assert_holds(bare)

    def test_a_repeated_write_makes_no_duplicate_even_from_a_new_process(self, bench):
        bench.write(first := bench.entry(1))
        bench.write(first)
        bench.open().write(first)
        bench.assert_holds(first)

    def test_a_new_version_leaves_the_old_ones(self, bench):
        versions = [bench.entry(1, version) for version in (1, 2, 3)]
        for version in versions:
            bench.write(version)
        bench.assert_holds(*versions)

    def test_a_version_written_again_with_other_text_replaces_only_itself(self, bench):
        bench.write(bench.entry(1), second := bench.entry(1, 2), bench.entry(1, 3))
        bench.open().write(third := bench.entry(1, 3, maintext="Written again after a crash.", description=None))
        bench.write(first := bench.entry(1, maintext="Extracted again."))
        bench.assert_holds(first, second, third)

    def test_a_takedown_is_set_and_cleared_by_writing_the_current_version_again_without_its_page(self, bench):
        bench.write(first := bench.entry(1), second := bench.entry(1, 2))
        for removed in (datetime(2024, 4, 1, 2, 3, 4, tzinfo=UTC), None):
            again = bench.entry(1, 2, date_removed=removed)
            bench.open().write(replace(again, page=None))
            bench.assert_holds(first, again)
        bench.assert_holds(first, second)

    def test_two_articles_may_have_one_url(self, bench):
        url = "https://gazette.example/daily-briefing"
        monday, tuesday, friday = ([bench.entry(day, each, url=url) for each in (1, 2)] for day in (1, 2, 5))
        bench.write(monday[0], tuesday[0])
        bench.write(*friday)
        for again in (tuesday[1], monday[1], tuesday[0]):
            bench.write(again)
        bench.assert_holds(*monday, *tuesday, *friday)

    def test_an_article_may_change_its_url(self, bench):
        bench.write(first := bench.entry(1))
        bench.write(bench.entry(1, 2, url="https://gazette.example/moved"))
        bench.write(second := bench.entry(1, 2, url="https://gazette.example/moved-again"))
        bench.assert_holds(first, second)

    def test_urls_that_differ_in_letter_case_are_different_articles(self, bench):
        lower = bench.entry("story", url="https://gazette.example/a")
        upper = bench.entry("other", url="https://gazette.example/A")
        bench.write(lower)
        bench.write(upper)
        bench.assert_holds(lower, upper)

    def test_any_unicode_stays_as_it_is(self, bench):
        texts = dict.fromkeys(("title", "maintext", "description", "section"), ANY_TEXT)
        texts["extras"] = {ANY_TEXT: ANY_TEXT}
        versions = [bench.entry(1, version, authors=[ANY_TEXT, "NULL"], tags=[ANY_TEXT], **texts) for version in (1, 2)]
        for version in versions:
            bench.write(version)
        bench.assert_holds(*versions)

    def test_very_long_titles_urls_and_texts_are_not_cut(self, bench):
        # An index might fit a URL that compresses well.
        url = "https://gazette.example/" + "".join(f"{hash64(str(number)) % 2**64:x}" for number in range(600))
        long = {"url": url, "title": "長" * 70_000, "authors": ["Ж" * 40_000], "maintext": sentences(1, 20_000)}
        versions = [bench.entry(1, version, **long) for version in (1, 2)]
        for version in versions:
            bench.write(version)
        bench.assert_holds(*versions)


class ResetContract:
    def test_a_reset_store_is_empty_and_takes_the_same_articles_again(self, bench):
        bench.write(first := bench.entry(1), bench.entry(1, 2), bench.entry(2))
        bench.open().store.reset()
        bench.assert_holds()
        bench.write(first)
        bench.assert_holds(first)
