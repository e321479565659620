"""What the file stores put on the disk before they return."""

import os
from pathlib import Path

from newscrawl.config.folder import load
from newscrawl.records import Article
from newscrawl.storage.lookup import open_store
from newscrawl.storage.store import Entry


def test_a_file_and_the_name_of_each_new_folder_above_it_are_flushed(tmp_path, monkeypatch):
    flushed, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (flushed.add(os.fstat(descriptor).st_ino), fsync(descriptor)))
    with open_store("JsonFileStorage", load(tmp_path)) as store:
        store.write([Entry(1, Article(), tmp_path / "data/2024/03/ferry.html")])
    expected = map(Path, ("data", "data/2024", "data/2024/03", "data/2024/03/ferry.html.json"))
    assert flushed == {(tmp_path / each).stat().st_ino for each in expected}
