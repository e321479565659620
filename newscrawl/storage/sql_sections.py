"""`[MySQL]` and `[Postgresql]`, apart from their stores so that reading them does not import SQLAlchemy."""

from pydantic import SecretStr

from newscrawl.config.values import HostName, Port
from newscrawl.storage.server import ServerSection
from newscrawl.storage.tls import TlsSection


class MySQLSection(ServerSection, TlsSection):
    """The address, database and login of a MySQL or MariaDB server."""

    host: HostName = "localhost"
    port: Port = 3306
    db: str = "newscrawl"
    username: str = "root"
    password: SecretStr | None = None

    def __str__(self) -> str:
        return f"MySQL at {self.host}:{self.port}, database {self.db}"


class PostgresqlSection(ServerSection):
    """The address, database, schema and login of a PostgreSQL server."""

    host: HostName = "localhost"
    port: Port = 5432
    database: str = "newscrawl"
    user: str = "postgres"
    password: SecretStr | None = None
    # pydantic keeps the name `schema` for itself; keys are matched without their underscores.
    schema_: str | None = None

    def __str__(self) -> str:
        schema = f", schema {self.schema_}" if self.schema_ else ""
        return f"PostgreSQL at {self.host}:{self.port}, database {self.database}{schema}"
