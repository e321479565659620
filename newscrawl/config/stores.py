"""The sections of `config.cfg` that describe database servers."""

import os
import re
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, SecretStr

from newscrawl.config.model import Model
from newscrawl.errors import ConfigError

_WITH_PORT = re.compile(r"[^:/]*:\d+")
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


def _host(name: str) -> str:
    # Messages show the host, and a URL may hold a password.
    if "://" in name or "@" in name or _WITH_PORT.fullmatch(name):
        raise ValueError("give only a name or address, such as db.example.com; the port and login have their own keys")
    # PostgreSQL also takes the folder of its socket.
    if not name.startswith("/"):
        try:
            name.encode("idna")
        except UnicodeError:
            raise ValueError("is not a host name; is a dot doubled?") from None
    return name


Host = Annotated[str, AfterValidator(_host)]
Port = Annotated[int, Field(ge=1, le=65535)]


def reveal(secret: SecretStr | None, place: str) -> str | None:
    """`${NAME}` stands for that environment variable. It is read late, since most commands need no password."""
    text = secret and secret.get_secret_value()
    if not text:
        return None
    if not (variable := _VARIABLE.fullmatch(text)):
        return text
    if variable[1] not in os.environ:
        raise ConfigError(f"{place}: the environment variable {variable[1]} is not set")
    return os.environ[variable[1]]


def expanded(text: str) -> str:
    """With each `${NAME}` that is set put in, less the line break that a secret read from a file ends with."""
    return _VARIABLE.sub(lambda variable: os.environ.get(variable[1], variable[0]).strip(), text)


def unset_in(text: str) -> str | None:
    """The first variable that `text` names in vain."""
    return next((name for name in _VARIABLE.findall(text) if name not in os.environ), None)


class TlsSection(Model):
    use_ca_certificates: bool = False
    ca_cert_path: str | None = None
    client_cert_path: str | None = None
    client_key_path: str | None = None


class MySQLSection(TlsSection):
    host: Host = "localhost"
    port: Port = 3306
    db: str = "newscrawl"
    username: str = "root"
    password: SecretStr | None = None

    def __str__(self) -> str:
        return f"MySQL at {self.host}:{self.port}, database {self.db}"


class PostgresqlSection(Model):
    host: Host = "localhost"
    port: Port = 5432
    database: str = "newscrawl"
    user: str = "postgres"
    password: SecretStr | None = None
    # pydantic keeps the name `schema` for itself; keys are matched without their underscores.
    schema_: str | None = None

    def __str__(self) -> str:
        schema = f", schema {self.schema_}" if self.schema_ else ""
        return f"PostgreSQL at {self.host}:{self.port}, database {self.database}{schema}"


class ElasticsearchSection(TlsSection):
    host: Host = "localhost"
    port: Port = 9200
    index_current: str = "newscrawl"
    index_archive: str = "newscrawl-archive"
    username: str | None = None
    secret: SecretStr | None = None
    api_key: SecretStr | None = None
    mapping: dict[str, Any] | None = None

    def __str__(self) -> str:
        return f"Elasticsearch at {self.host}:{self.port}, indices {self.index_current} and {self.index_archive}"


class RedisSection(Model):
    model_config = ConfigDict(extra="allow")
    passed_on = (
        "client_name",
        "protocol",
        "unix_socket_path",
        "socket_timeout",
        "socket_connect_timeout",
        "socket_keepalive",
        "socket_keepalive_options",
        "encoding",
        "encoding_errors",
        "retry",
        "retry_on_timeout",
        "retry_on_error",
        "max_connections",
        "single_connection_client",
        "health_check_interval",
        "redis_connect_func",
        "credential_provider",
        "ssl",
        "ssl_keyfile",
        "ssl_certfile",
        "ssl_cert_reqs",
        "ssl_ca_certs",
        "ssl_ca_path",
        "ssl_ca_data",
        "ssl_check_hostname",
        "ssl_validate_ocsp",
        "ssl_validate_ocsp_stapled",
        "ssl_ocsp_context",
        "ssl_ocsp_expected_cert",
        "ssl_min_version",
        "ssl_ciphers",
    )

    host: Host = "localhost"
    port: Port = 6379
    db: int = 0
    username: str | None = None
    password: SecretStr | None = None
    ssl_password: SecretStr | None = None
    key_prefix: str = ""
    enable_archive: bool = True
    ttl: int = -1
    dangerously_flush_db: bool = False

    def __str__(self) -> str:
        address = getattr(self, "unix_socket_path", f"{self.host}:{self.port}")
        return f"Redis at {address}, database {self.db}"
