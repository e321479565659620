"""A corpus whose folder was moved names its files where they are now."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def move(corpus, web):
    def crawl_and_move(**sections):
        corpus.configure(web.with_feed(web.publish([1])), **sections).run()
        corpus.folder = corpus.folder.rename(corpus.home / "moved")

    return crawl_and_move


def exported_path(corpus):
    corpus.run("export", file := corpus.home / "all.jsonl")
    return json.loads(file.read_text())["localpath"]


def test_export_why_and_sync_name_the_new_place(corpus, web, move):
    move()
    (page,) = map(str, corpus.folder.rglob("*.html"))
    assert exported_path(corpus) == page
    assert json.loads(corpus.run("why", web.url("/news/1"), "--json").out)["article"]["path"] == page
    corpus.run("sync")
    assert [each["localpath"] for each in corpus.articles()] == [page]


def test_a_version_that_is_extracted_again_is_written_with_the_new_place(corpus, web, move):
    move()
    corpus.list_sites({"url": web.url("/feed"), "selectors": {"title": "nav a"}})
    assert "1 changed" in corpus.run("reextract").out
    assert [each["localpath"] for each in corpus.articles()] == list(map(str, corpus.folder.rglob("*.html")))


def test_a_relative_path_stays_relative(corpus, move):
    move(Files={"local_data_directory": "pages/%url_file_name.html"})
    assert exported_path(corpus) == "pages/1.html"


def test_files_outside_the_folder_keep_their_place(corpus, move):
    move(Files={"local_data_directory": f"{corpus.home}/pages/%url_file_name.html"})
    assert Path(exported_path(corpus)) == corpus.home / "pages/1.html"
