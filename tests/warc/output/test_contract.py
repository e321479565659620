import sqlite3
from contextlib import closing

import pytest
from support.store_contract import Bench, ResetContract, StoreContract
from warcio.archiveiterator import ArchiveIterator


class WarcBench(Bench):
    """Records are never rewritten, so what the store holds for a version is the record that its catalogue names."""

    def held(self):
        with closing(sqlite3.connect(self.folder / "warc.sqlite")) as catalogue:
            return [self._record(*place) for place in catalogue.execute("SELECT file, start FROM pages")]

    def expected(self, entry):
        return entry.page.url, entry.page.body

    def _record(self, name, start):
        (path,) = (self.folder / "warc").glob(f"{name}*")
        with path.open("rb") as file:
            file.seek(start)
            record = next(ArchiveIterator(file, check_digests="raise"))
            return record.rec_headers["WARC-Target-URI"], record.content_stream().read()


class TestWarc(StoreContract, ResetContract):
    @pytest.fixture
    def bench(self, tmp_path):
        with closing(WarcBench("WarcStorage", tmp_path)) as opened:
            yield opened
