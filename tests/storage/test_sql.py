"""What is particular to the two SQL stores: their ids, and tables that others made."""

import shutil

import pytest
from support.certificates import issue_certificates
from support.servers import PASSWORD, MariaDB

from newscrawl.errors import StoreError
from newscrawl.storage.store import write_each

CHAIN = "ancestor int NOT NULL DEFAULT 0, descendant int NOT NULL DEFAULT 0, version int NOT NULL DEFAULT 1"
URL = "https://gazette.example/news/1"


def sql(bench, statement, *values):
    return bench.server.sql(bench.section, statement, *values)


class SqlContract:
    def test_ids_link_each_version_to_its_neighbours_and_survive_a_rewrite(self, bench):
        bench.write(bench.entry(1, 2), bench.entry(2))
        (second_id,) = (row["id"] for row in bench.read() if row["version"] == 2)
        bench.write(bench.entry(1, 3))
        bench.write(bench.entry(1, 1), bench.entry(1, 2, title="Again"), bench.entry(1, 3, title="Again"))
        rows = sorted(bench.read() + bench.read(archive=True), key=lambda row: (row["url"], row["version"]))
        ids = [row["id"] for row in rows]
        links = [(row["ancestor"], row["descendant"]) for row in rows]
        assert links == [(0, ids[1]), (ids[0], ids[2]), (ids[1], 0), (0, 0)]
        assert ids[1] == second_id
        assert len(set(ids)) == 4

    def test_rows_of_news_please_survive_a_write_of_the_same_url_and_a_reset(self, bench):
        self.create_database(bench)
        self.fill_as_news_please(bench)
        theirs = bench.read() + bench.read(archive=True)
        bare = bench.entry(2, title=None, title_page=None, maintext=None, source_domain=None)
        long = bench.entry(3, title_page="𠮷" * 20_000, authors=["Ж" * 300], url=f"{URL}{'𠮷' * 3000}")
        bench.write(first := bench.entry(1), bare, long)
        bench.open().write(second := bench.entry(1, 2))
        bench.assert_holds(first, second, bare, long)
        bench.store.reset()
        left = bench.read() + bench.read(archive=True)
        assert [{name: row[name] for name in old} for row, old in zip(left, theirs, strict=True)] == theirs

    @pytest.mark.parametrize(
        ("columns", "why"),
        [("id int, name text", "another program's"), (f"id int, url text, desk int NOT NULL, {CHAIN}", "a desk")],
    )
    def test_a_table_that_cannot_take_our_rows_is_refused_untouched(self, bench, columns, why):
        self.create_database(bench)
        sql(bench, f"CREATE TABLE ArchiveVersions ({columns})")
        with pytest.raises(StoreError, match=f"{why}.*rename the table"):
            bench.open()
        assert "article_key" not in [row["name"] for row in sql(bench, self.all_columns)]

    def test_a_table_of_an_earlier_release_gains_the_new_columns(self, bench):
        lacking = {"extras": {}, "summary": None, "tags": [], "is_partial": False, "date_removed": None}
        bench.write(bench.entry(1), bench.entry(1, 2))
        for table in ("CurrentVersions", "ArchiveVersions"):
            sql(bench, f"ALTER TABLE {table} {', '.join(f'DROP COLUMN {name}' for name in lacking)}")
        bench.open().write(third := bench.entry(1, 3))
        bench.assert_holds(bench.entry(1, **lacking), bench.entry(1, 2, **lacking), third)

    def test_a_user_who_may_only_read_fails_at_the_start(self, bench):
        bench.open()
        with pytest.raises(StoreError, match="denied"):
            bench.open(**self.create_reader(bench))

    def test_the_whole_write_is_undone_when_archiving_fails(self, bench):
        bench.write(first := bench.entry(1))
        sql(bench, "ALTER TABLE ArchiveVersions ADD CONSTRAINT shut CHECK (version > 5)")
        with pytest.raises(StoreError, match="shut"):
            bench.write(bench.entry(1, 2))
        bench.assert_holds(first)


@pytest.mark.xdist_group("mysql")
class TestMySQL(SqlContract):
    all_columns = "SELECT column_name AS name FROM information_schema.columns WHERE table_schema = database()"

    def create_database(self, bench):
        bench.server.sql(None, f"CREATE DATABASE `{bench.section['db']}` CHARACTER SET latin1")

    def create_reader(self, bench):
        sql(bench, "GRANT SELECT ON *.* TO reader IDENTIFIED BY %s", PASSWORD)
        return {"username": "reader"}

    def fill_as_news_please(self, bench):
        for table, numbering, row_id in (("CurrentVersions", "AUTO_INCREMENT", 8), ("ArchiveVersions", "", 7)):
            sql(
                bench,
                f"""CREATE TABLE {table} (id int unsigned PRIMARY KEY {numbering}, local_path varchar(255) NOT NULL,
                modified_date datetime NOT NULL, download_date datetime NOT NULL, source_domain varchar(255) NOT NULL,
                url varchar(2000) NOT NULL, html_title varchar(255) NOT NULL, {CHAIN}, rss_title varchar(255))""",
            )
            values = f"{row_id}, 'a.html', now(), now(), 'gazette.example', %s, 'Grüße', 0, 0, 1, NULL"
            sql(bench, f"INSERT INTO {table} VALUES ({values})", URL)

    def test_an_article_beyond_the_servers_limit_keeps_no_other_out(self, bench):
        entries = [bench.entry(1), bench.entry(2, maintext="x" * 2**24), bench.entry(3)]
        refusals = write_each(bench.open().store, entries)
        assert ["max_allowed_packet" in str(each) for each in refusals] == [False, True, False]
        bench.assert_holds(entries[0], entries[2])

    def test_tls_verifies_both_ends_and_never_falls_back_to_plain_text(self, bench):
        class WithTls(MariaDB):
            def _command(self):
                files = {"ssl-ca": "ca_cert_path", "ssl-cert": "server.pem", "ssl-key": "server.pem"}
                options = [f"--{key}={shutil.copy(bench.folder / name, self.folder)}" for key, name in files.items()]
                return [*super()._command(), *options]

        tls = issue_certificates(bench.folder)
        with pytest.raises(StoreError, match="SSL is required"):
            bench.open(**tls)
        with WithTls() as server:
            server.sql(None, "GRANT ALL ON *.* TO certified IDENTIFIED BY %s REQUIRE X509", PASSWORD)
            tls |= {"port": server.port, "username": "certified"}
            bench.open(**tls).write(bench.entry(1))
            assert server.count(bench.section) == 1
            for key, why in (("ca_cert_path", "certificate verify failed"), ("client_cert_path", "denied")):
                with pytest.raises(StoreError, match=why):
                    bench.open(**tls | {key: None})

    def test_the_columns_that_news_please_named_otherwise_are_filled_too(self, bench):
        self.create_database(bench)
        self.fill_as_news_please(bench)
        bench.write(bench.entry(1), bench.entry(1, 2))
        for table in ("CurrentVersions", "ArchiveVersions"):
            (row,) = sql(bench, f"SELECT * FROM {table} WHERE article_key IS NOT NULL")
            assert (row["html_title"], row["download_date"]) == ("The title_page of 1", row["date_download"])


@pytest.mark.xdist_group("postgresql")
class TestPostgresql(SqlContract):
    all_columns = "SELECT column_name AS name FROM information_schema.columns WHERE table_schema = 'public'"

    def create_database(self, bench, options=""):
        bench.server.sql(None, f'CREATE DATABASE "{bench.section["database"]}" {options}')

    def create_reader(self, bench):
        sql(bench, f"CREATE USER reader PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
        return {"user": "reader"}

    def fill_as_news_please(self, bench):
        for table, constraint in (("CurrentVersions", ", CONSTRAINT unique_url UNIQUE (url)"), ("ArchiveVersions", "")):
            sql(
                bench,
                f"""CREATE TABLE {table} (id serial PRIMARY KEY, date_modify timestamp(0) NOT NULL,
                date_download timestamp(0) NOT NULL, localpath varchar(255) NOT NULL, filename varchar(2000) NOT NULL,
                source_domain varchar(255) NOT NULL, url varchar(2000) NOT NULL, image_url varchar(2000),
                title varchar(255) NOT NULL, title_page varchar(255) NOT NULL, title_rss varchar(255),
                maintext text NOT NULL, description text, date_publish timestamp(0), authors varchar(255)[],
                language varchar(255), {CHAIN} {constraint})""",
            )
            values = "now(), now(), 'a', 'a', 'g', %s, NULL, 'Grüße', 't', NULL, 'text', NULL, NULL, '{Ada}'"
            sql(bench, f"INSERT INTO {table} VALUES (DEFAULT, {values})", URL)

    def test_a_table_that_a_view_holds_in_place_is_refused_untouched(self, bench):
        self.create_database(bench)
        self.fill_as_news_please(bench)
        sql(bench, "CREATE VIEW titles AS SELECT title FROM ArchiveVersions")
        with pytest.raises(StoreError, match="used by a view"):
            bench.open()
        assert "article_key" not in bench.read()[0]

    def test_a_named_schema_is_created_and_holds_the_tables(self, bench):
        bench.open(schema="My news").write(bench.entry(1))
        bench.open(schema="My news").write(bench.entry(1, 2))
        assert sql(bench, 'SELECT version FROM "My news".CurrentVersions') == [{"version": 2}]
        assert not sql(bench, self.all_columns)

    def test_a_database_that_is_not_unicode_is_refused(self, bench):
        self.create_database(bench, "ENCODING 'LATIN1' TEMPLATE template0")
        with pytest.raises(StoreError, match="LATIN1"):
            bench.open()

    def test_the_nul_character_becomes_the_replacement_character(self, bench):
        bench.write(bench.entry(1, title="a\0b", tags=["\0"], extras={"\0": ["\0"]}))
        (row,) = bench.read()
        assert (row["title"], row["tags"], row["extras"]) == ("a\ufffdb", ["\ufffd"], {"\ufffd": ["\ufffd"]})
