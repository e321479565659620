"""Plain REST calls. The client's own methods refuse OpenSearch, and any Elasticsearch older than the client."""

import logging
from base64 import b64encode
from collections.abc import Collection
from http import HTTPStatus
from typing import Any

from pydantic import SecretStr

from newscrawl.config.folder import Configuration
from newscrawl.config.secrets import reveal
from newscrawl.config.values import HostName, Port
from newscrawl.errors import ConfigError, StoreError
from newscrawl.storage.server import ANSWER_TIMEOUT, ServerSection, StoreServer
from newscrawl.storage.tls import TlsSection, tls_context

UNEXPECTED = "not the answer expected"


class ElasticsearchSection(ServerSection, TlsSection):
    """The address, indices and login of an Elasticsearch or OpenSearch server."""

    host: HostName = "localhost"
    port: Port = 9200
    index_current: str = "newscrawl"
    index_archive: str = "newscrawl-archive"
    username: str | None = None
    secret: SecretStr | None = None
    api_key: SecretStr | None = None
    mapping: dict[str, Any] | None = None

    def __str__(self) -> str:
        return f"Elasticsearch at {self.host}:{self.port}, indices {self.index_current} and {self.index_archive}"


class BusyError(StoreError):
    """The server asks for a pause."""


class Client:
    """Sends REST requests to the server, and turns its failures into `StoreError`s."""

    def __init__(self, configuration: Configuration) -> None:
        # Not at the top: the module is imported to check `[Elasticsearch]`, even where the store is not used.
        from elasticsearch import Elasticsearch

        section = configuration.settings.section(ElasticsearchSection)
        password = reveal(section.secret, "[Elasticsearch] secret")
        api_key = reveal(section.api_key, "[Elasticsearch] api_key")
        login = b64encode(f"{section.username}:{password or ''}".encode()).decode() if section.username else None
        # The HTTP library's own complaint would quote it.
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise ConfigError("[Elasticsearch] api_key: give the key in Base64, on one line")
        self.server = StoreServer(section)
        self._headers = {"accept": "application/json"}
        if api_key or login:
            self._headers["authorization"] = f"ApiKey {api_key}" if api_key else f"Basic {login}"
        # It logs each request, and each retry with a traceback.
        logging.getLogger("elastic_transport").setLevel(logging.CRITICAL)
        context = tls_context(configuration, section, "[Elasticsearch]")
        node = {"scheme": "https" if context else "http", "host": section.host, "port": section.port}
        tls: dict[str, Any] = {"ssl_context": context} if context else {}
        self._transport = Elasticsearch([node], **tls).transport

    def call(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | bytes | None = None,
        tolerated: Collection[str] = (),
        timeout: float | None = ANSWER_TIMEOUT,
    ) -> dict[str, Any]:
        """The answer, or nothing for an error whose type is `tolerated`. A body in bytes is lines of JSON."""
        from elasticsearch import TransportError

        headers = self._headers | {"content-type": f"application/{'x-ndjson' if isinstance(body, bytes) else 'json'}"}
        try:
            meta, answer = self._transport.perform_request(
                method, path, body=body, headers=headers, request_timeout=timeout
            )
        except TransportError as error:
            raise self.server.unusable(_root_cause(error)) from None
        if meta.status < 300 and isinstance(answer, dict):
            return answer
        problem = _problem(answer) if isinstance(answer, dict) else None
        if isinstance(problem, dict) and problem.get("type") in tolerated:
            return {}
        if meta.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise self.server.refusal("the request is too large")
        raise self.failure(meta.status, problem or UNEXPECTED)

    def failure(self, status: int, problem: object) -> StoreError:
        hint = "; check username and secret, or api_key" if status == HTTPStatus.UNAUTHORIZED else ""
        error = self.server.unusable(f"HTTP {status}: {explained(problem)}{hint}")
        return BusyError(*error.args) if status == HTTPStatus.TOO_MANY_REQUESTS else error

    def close(self) -> None:
        self._transport.close()


def explained(problem: object) -> str:
    if not isinstance(problem, dict):
        return str(problem)
    cause = f" ({explained(problem['caused_by'])})" if "caused_by" in problem else ""
    return f"{problem.get('reason') or problem.get('type')}{cause}"


def _problem(answer: dict[str, Any]) -> object:
    """`_delete_by_query` has no `error`: it lists its failures, and takes its status from the worst."""
    (failure, *_) = answer.get("failures") or [{}]
    return answer.get("error") or failure.get("cause") or failure.get("reason")


def _root_cause(error: BaseException) -> object:
    from elasticsearch import TransportError

    inner = error.errors[0] if isinstance(error, TransportError) and error.errors else error.__cause__
    return _root_cause(inner) if inner else getattr(error, "message", error)
