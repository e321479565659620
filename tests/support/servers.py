"""Real database servers on free loopback ports, each with a folder of its own. `.ci/install-servers` installs them."""

import json
import lzma
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from datetime import datetime
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from types import MappingProxyType
from urllib.parse import quote

from newscrawl.storage.field_types import FIELD_TYPES

HOST = "127.0.0.1"
# Characters that a URL, a config file or Latin-1 would each get wrong.
PASSWORD = "p@ss:w/örd%20#ж"
PATIENCE = 180
IS_ROOT = os.name == "posix" and os.geteuid() == 0
# On Windows, SIGTERM kills.
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class NotInstalledError(Exception):
    pass


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def program(name, *folders):
    if not (found := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))):
        raise NotInstalledError(f"{name} is not installed; .ci/install-servers installs it")
    return found


def _family(archive):
    return "ArchiveVersions" if archive else "CurrentVersions"


class Server:
    """Runs while it is entered. `section()` gives the settings for a part of it that nothing has used yet."""

    stop_signal = signal.SIGTERM
    refuses_root = True

    def __init__(self, cuts_corners=True):
        """A test's server lives for seconds and need not survive a power cut. A benchmark's must be the usual one."""
        self._cuts_corners = cuts_corners

    def __enter__(self):
        self.port, self._numbers, self._process = free_port(), count(1), None
        self.folder = Path(tempfile.mkdtemp(prefix="newscrawl-server-"))
        user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if IS_ROOT and self.refuses_root else {}
        self._options = {"cwd": self.folder, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT, **user}
        try:
            self._hand_over(self.folder)
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        log = self.folder / "log.txt"
        with log.open("a") as output:
            self._process = subprocess.Popen(self._command(), stdout=output, **self._options)
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(Exception):
                return self._ping()
            time.sleep(0.1)
        raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()[-3000:]}")

    def stop(self):
        if self._process:
            self._process.send_signal(self.stop_signal)
            try:
                self._process.wait(PATIENCE)
            finally:
                self._process.kill()

    def _hand_over(self, path):
        if "user" in self._options:
            shutil.chown(path, self._options["user"])

    def _run(self, *command):
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **self._options)
        assert done.returncode == 0, done.stdout

    def _new_name(self):
        return f"news-{next(self._numbers)}"


class SqlServer(Server):
    def sql(self, section, statement, *values):
        """The rows, as dicts. With no `section`, no database of newscrawl's is chosen."""
        with closing(self._connect(section)) as connection, connection.cursor() as cursor:
            cursor.execute(statement, values or None)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []

    def new_url(self):
        """The URL of a new, empty database."""
        self.sql(None, f"CREATE DATABASE {self.quote}{(name := self._new_name())}{self.quote}")
        return f"{self.scheme}://news:{quote(PASSWORD, safe='')}@{HOST}:{self.port}/{name}"

    def read(self, section, archive=False):
        rows = self.sql(section, f"SELECT * FROM {_family(archive)}")
        return [{name: self._plain(name, value) for name, value in row.items()} for row in rows]

    def count(self, section, archive=False):
        return self.sql(section, f"SELECT count(*) AS found FROM {_family(archive)}")[0]["found"]

    def _plain(self, name, value):
        if FIELD_TYPES.get(name) in (list, dict) and isinstance(value, str):
            return json.loads(value)
        return str(value) if isinstance(value, datetime) else value


class MariaDB(SqlServer):
    pipeline, section_name, password_key = "MySQLStorage", "MySQL", "password"
    scheme, quote = "mysql", "`"

    def section(self):
        return {"host": HOST, "port": self.port, "db": self._new_name(), "username": "news", "password": PASSWORD}

    def _prepare(self):
        self._server = program("mariadbd", "/usr/sbin")
        # A server that starts deletes every temporary table in its `tmpdir`, also those of other servers.
        folders = (f"--datadir={self.folder}/data", f"--tmpdir={self.folder}")
        self._run(program("mariadb-install-db"), "--no-defaults", *folders, "--skip-test-db")
        (self.folder / "init.sql").write_text(
            f"SET NAMES utf8mb4;\nGRANT ALL ON *.* TO news IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n", "utf-8"
        )

    def _command(self):
        places = {"datadir": "data", "tmpdir": ".", "socket": "socket", "init-file": "init.sql"}
        paths = [f"--{option}={self.folder / name}" for option, name in places.items()]
        haste = ["--debug-no-sync", "--innodb-flush-method=nosync"] * self._cuts_corners
        return [self._server, "--no-defaults", *paths, *haste, f"--bind-address={HOST}", f"--port={self.port}"]

    def _ping(self):
        self.sql(None, "SELECT 1")

    def _connect(self, section):
        import pymysql

        login = {"user": "news", "password": PASSWORD.encode(), "ssl_disabled": True}
        return pymysql.connect(host=HOST, port=self.port, database=section and section["db"], autocommit=True, **login)


class Postgres(SqlServer):
    pipeline, section_name, password_key = "PostgresqlStorage", "Postgresql", "password"
    scheme, quote = "postgresql", '"'
    # On SIGTERM it would wait for its clients to leave.
    stop_signal = signal.SIGINT

    def section(self):
        return {"host": HOST, "port": self.port, "database": self._new_name(), "user": "news", "password": PASSWORD}

    def _prepare(self):
        self._server = Path(program("postgres", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve()
        (self.folder / "password").write_text(PASSWORD, "utf-8")
        login = ("--username=news", "--pwfile=password", "--auth=scram-sha-256")
        self._run(self._server.with_name("initdb"), "--pgdata=data", "--encoding=UTF8", "--no-locale", "-N", *login)

    def _command(self):
        return [self._server, "-D", "data", "-h", HOST, "-p", str(self.port), "-k", "", *["-F"] * self._cuts_corners]

    def _ping(self):
        self.sql(None, "SELECT 1")

    def _connect(self, section):
        import psycopg

        name = section["database"] if section else "postgres"
        return psycopg.connect(host=HOST, port=self.port, dbname=name, user="news", password=PASSWORD, autocommit=True)


class Redis(Server):
    pipeline, section_name, password_key = "RedisStorage", "Redis", "password"
    more_options = MappingProxyType({})

    def section(self):
        return {"host": HOST, "port": self.port, "db": next(self._numbers), "password": PASSWORD}

    def new_url(self):
        return f"redis://:{quote(PASSWORD, safe='')}@{HOST}:{self.port}/{next(self._numbers)}"

    def client(self, section):
        import redis

        return redis.Redis(HOST, self.port, section["db"], PASSWORD, protocol=2)

    def read(self, section, archive=False):
        with self.client(section) as client:
            names = client.keys(f"{_family(archive)}::*")
            return [json.loads(lzma.decompress(value)) for value in (client.mget(names) if names else ())]

    def count(self, section, archive=False):
        with self.client(section) as client:
            return len(client.keys(f"{_family(archive)}::*"))

    def _prepare(self):
        self._server = program("redis-server")

    def _command(self):
        options = {"bind": HOST, "port": self.port, "requirepass": PASSWORD, "databases": 256, "appendonly": "yes"}
        options |= self.more_options
        return [self._server, *(word for name, value in options.items() for word in (f"--{name}", str(value)))]

    def _ping(self):
        with self.client({"db": 0}) as client:
            client.dbsize()


class RabbitMQ(Server):
    stop_signal = KILL

    def new_url(self):
        return f"amqp://news:secret@{HOST}:{self.port}/"

    def _prepare(self):
        self._server = program("rabbitmq-server", "/usr/lib/rabbitmq/bin")
        (self.folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = {HOST}:{self.port}\ndefault_user = news\ndefault_pass = secret\n"
        )
        places = {
            "CONFIG_FILE": "rabbitmq.conf",
            "MNESIA_BASE": "data",
            "LOG_BASE": "logs",
            "ENABLED_PLUGINS_FILE": "p",
        }
        loopback = "inet_dist_use_interface {127,0,0,1}"
        self._options["env"] = {f"RABBITMQ_{name}": self.folder / path for name, path in places.items()} | {
            "PATH": os.defpath,
            "HOME": self.folder,
            "LANG": "C.UTF-8",
            "RABBITMQ_NODENAME": "rabbit@localhost",
            # The script then becomes the server, and does not stand between it and a signal.
            "RABBITMQ_ALLOW_INPUT": "1",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": f"-noinput -start_epmd false -kernel {loopback}",
            "ERL_EPMD_PORT": str(port := free_port()),
        }
        # Left to itself, it would start this name server for good, and on every address.
        self._names = subprocess.Popen([program("epmd"), "-address", HOST, "-port", str(port)], **self._options)

    def __exit__(self, *_):
        super().__exit__()
        if names := getattr(self, "_names", None):
            names.kill()
            names.wait()

    def _command(self):
        return [self._server]

    def _ping(self):
        import kombu

        with kombu.Connection(self.new_url()) as connection:
            connection.connect()


class OpenSearch(Server):
    pipeline, section_name = "ElasticsearchStorage", "Elasticsearch"
    password_key = "secret"
    # What it has acknowledged is on disk, and an orderly stop takes seconds.
    stop_signal = KILL

    def section(self):
        name = self._new_name()
        return {"host": HOST, "port": self.port, "index_current": name, "index_archive": f"{name}-archive"}

    def call(self, method, path, body=None):
        with closing(HTTPConnection(HOST, self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
            answer = connection.getresponse()
            content = answer.read()
        assert answer.status < 300, content
        return json.loads(content)

    def read(self, section, archive=False):
        return [hit["_source"] for hit in self._search(section, archive, "size=10000")["hits"]]

    def count(self, section, archive=False):
        return self._search(section, archive, "size=0&track_total_hits=true")["total"]["value"]

    def _search(self, section, archive, query):
        index = section["index_archive" if archive else "index_current"]
        self.call("POST", f"/{index}/_refresh")
        return self.call("GET", f"/{index}/_search?{query}")["hits"]

    def _prepare(self):
        prefix = Path(os.environ.get("NEWSCRAWL_TEST_OPENSEARCH", "/opt/newscrawl-opensearch"))
        self._server = program("opensearch", prefix / "bin")
        config = self.folder / "config"
        shutil.copytree(Path(self._server).resolve().parents[1] / "config", config)
        self._hand_over(config)
        # Its own options write a log into the installation.
        options = [line for line in (config / "jvm.options").read_text().splitlines() if "logs/" not in line]
        (config / "jvm.options").write_text("\n".join(options))
        places = {"OPENSEARCH_JAVA_HOME": prefix / "lib/jvm", "OPENSEARCH_PATH_CONF": config}
        self._options["env"] = {"PATH": os.defpath, "OPENSEARCH_TMPDIR": self.folder, **places}
        if self._cuts_corners:
            java = "-XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC -XX:-AlwaysPreTouch -Xms512m -Xmx512m"
            self._options["env"]["OPENSEARCH_JAVA_OPTS"] = java

    def _command(self):
        settings = {
            "discovery.type": "single-node",
            "network.host": HOST,
            "http.port": self.port,
            "transport.port": free_port(),
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        return [self._server, *(f"-E{name}={value}" for name, value in settings.items())]

    def _ping(self):
        self.call("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s")


SERVERS = {"mysql": MariaDB, "postgresql": Postgres, "elasticsearch": OpenSearch, "redis": Redis}
