"""Importing corpusbuilder's three files."""

import shutil
from pathlib import Path

import pytest
from support.dated_archive import picked_page
from support.web import Answer

from newscrawl.importers.corpusbuilder import import_file
from newscrawl.importers.site_list import SiteListBuilder


@pytest.fixture
def config(tmp_path):
    return shutil.copytree(Path(__file__).parent / "corpusbuilder", tmp_path / "theirs") / "crawl.yaml"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def story(title, day):
    page = (
        f'<html lang="hu"><head><title>{title}</title></head><body><h1>{title}</h1><span class="kelt">\n{day}</span>'
        f'<div id="text"><p>Az <b>őszi</b> {title}\nelmaradt.</p><aside>Hirdetés</aside></div></body></html>'
    )
    return Answer(page.encode("iso-8859-2"), content_type="text/html; charset=iso-8859-2")


def test_a_site_is_imported_and_crawled_into_the_tagged_file(web, corpus, config):
    edit(config.with_name("schemas.yaml"), "https://gazette.example", web.root)
    web["/2024/03/01?p="] = picked_page(["/hirek/a?x=1&amp;y=2", "/hirek/old", "/shop/1"])
    web["/2024/03/01?p=2"] = picked_page(["/sport/b"])
    web["/2024/03/01?p=3"] = picked_page(["/video/c"])
    web["/2024/03/01?p=4"] = picked_page(["/hirek/beyond"])
    web["/hirek/a?x=1&y=2"], web["/hirek/old"] = story("Vásár", "2024. 01. 03."), story("Régi", "2024. 03. 01.")
    web["/sport/b"], web["/video/c"] = story("Döntő", "2024. 02. 03."), story("Film", "")

    imported = corpus.run_bare("import", config)
    assert "log_file_archive" in imported.err
    shutil.rmtree(config.parent)
    (corpus.configure().folder / "input_data.hjson").write_text(imported.out)
    corpus.run()

    assert web.requested("/2024") == ["/2024/03/02?p=", "/2024/03/01?p=", "/2024/03/01?p=2", "/2024/03/01?p=3"]
    assert [(each["title"], each["date_publish"], each["date_source"], each["site"]) for each in corpus.articles()] == [
        ("Vásár", "2024-03-01 00:00:00", "pattern", "444"),
        ("Döntő", "2024-03-02 00:00:00", "pattern", "444"),
        ("Film", "2024-03-01 00:00:00", "archive", "444"),
    ]
    assert (corpus.folder / "gazette_corpus.xml").read_text() == (
        "<doc>\n<html-title>\nVásár </html-title>\n"
        "<html-body>\n<p>Az *őszi* Vásár\nelmaradt.</p> </html-body>\n</doc>\n"
        "<doc>\n<html-title>\nDöntő </html-title>\n</doc>\n"
    )


def test_only_what_is_in_use_is_carried_over(config):
    assert list(import_file(config).entries[0]["tags"]) == ["common", "news", "sport"]
    edit(config, '"444"', "herald")
    edit(config, "date_from: 2024-03-01", "colour: red")
    imported = import_file(config)
    assert imported.entries == [
        {
            "url": "https://herald.example/",
            "name": "herald",
            "crawler": "ArchiveCrawler",
            "end_date": "2024-03-02",
            "archive_url_format": "https://herald.example/all",
            "archive_page_urls_by_id": True,
            "next_url_by_regex": True,
            "next_url_by_pagenum": False,
            "before_next_page_url": '<a rel="next" href="',
            "next_page_url_format": '[^"]+',
            "after_next_page_url": '"',
        }
    ]
    named = {each.partition(":")[0] for each in imported.left_out}
    assert named == {"create_corpus", "date_until", "colour", "log_file_archive", "log_file_articles"}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("crawl.yaml", "tags.yaml", "gone.yaml", "gone.yaml: there is no such file"),
        ("tags.yaml", "sport:", "sports:", "unknown tag set 'sport'"),
        ("tags.yaml", "<h1>", "<h1>(", "is not a regular expression"),
    ],
)
def test_a_site_whose_tags_are_unusable_is_imported_without_them(config, file, old, new, message):
    edit(config.with_name(file), old, new)
    imported = import_file(config)
    assert "tags" not in imported.entries[0]
    assert message in "".join(imported.left_out)


def test_the_files_that_a_config_names_are_not_reported_as_left_out(config):
    config.with_name("other.yaml").write_text("a: b")
    remarks = SiteListBuilder().take_in(*sorted(config.parent.iterdir()))
    assert {Path(each.partition(": ")[0]).name for each in remarks} == {"crawl.yaml", "other.yaml"}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("crawl.yaml", '"444"', "tribune", "has no site 'tribune', only 444, herald"),
        ("crawl.yaml", "schemas.yaml", "gone.yaml", "gone.yaml: there is no such file"),
        ("crawl.yaml", "site_name", "schema", "WebArticleCurator"),
        ("crawl.yaml", "site_name", "name", "give the crawl config"),
        ("crawl.yaml", "create_corpus", "min_pagenum", "min_pagenum is set both here and in"),
        ("crawl.yaml", "tags.yaml", "[tags", r"^line \d+ is not valid YAML"),
        ("crawl.yaml", "tags.yaml", "!!python/name:os.getcwd", "is not valid YAML"),
        ("crawl.yaml", "2024-03-02", "2024-13-02", "month must be"),
        ("schemas.yaml", "(hirek|sport|video)", "(hirek", "article_url_format.* is not a regular expression"),
        ("schemas.yaml", "#year/#month/#day", "all", "archive_page_urls_by_date needs #year"),
    ],
)
def test_an_unusable_file_is_refused_with_the_reason(config, file, old, new, message):
    edit(config.with_name(file), old, new)
    with pytest.raises(ValueError, match=message):
        import_file(config)
