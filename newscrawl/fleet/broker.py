"""Celery. A message is the number of a job in the ledger, and nothing more."""

import logging
import os
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from newscrawl.config.fleet import FleetSection
from newscrawl.config.stores import reveal
from newscrawl.errors import ConfigError, StoreError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.migrations import identity

try:
    from celery import Celery
except ModuleNotFoundError:
    raise ConfigError("[Fleet] broker needs Celery: pip install 'newscrawl[fleet]'") from None

TASK = "newscrawl.job"
TIMEOUT = 5
# Kombu by itself accepts any certificate. Options in a `rediss` URL replace these.
_TLS_BY_SCHEME = {
    "redis": None,
    "amqp": None,
    "rediss": {"ssl_cert_reqs": ssl.CERT_REQUIRED},
    "amqps": {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None},
}
_SETTINGS = {
    "accept_content": ["json"],
    "task_serializer": "json",
    "task_ignore_result": True,
    # Together, these keep a worker that is full from holding jobs that another could begin.
    "task_acks_late": True,
    "worker_prefetch_multiplier": 1,
    # A job is the ledger's, and runs on while the broker is away.
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_connection_timeout": TIMEOUT,
    # RabbitMQ closes the channel of a job that takes over half an hour.
    "broker_channel_error_retry": True,
    "broker_transport_options": {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT, "max_retries": 0},
    "task_publish_retry": False,
    "worker_enable_remote_control": False,
}


class Broker:
    def __init__(self, settings: FleetSection, ledger: Ledger) -> None:
        url = reveal(settings.broker, "[Fleet] broker") or ""
        try:
            parts = urlsplit(url)
            self._name = f"{parts.scheme}://{parts.hostname}{f':{parts.port}' if parts.port else ''}"
            tls = _TLS_BY_SCHEME[parts.scheme]
        except (KeyError, ValueError):
            raise ConfigError(
                "[Fleet] broker: expected a URL such as redis://:password@host/0 or amqp://user:password@host/, or "
                "with rediss or amqps for TLS; in a password, write / as %2F, # as %23 and ? as %3F"
            ) from None
        # These would outrank config.cfg, and are meant for some other program.
        for name in [each for each in os.environ if each.startswith("CELERY_")]:
            del os.environ[name]
        queue = f"newscrawl-{ledger.read(identity)}"
        self._app = Celery("newscrawl", broker=url, set_as_current=False, fixups=[])
        self._app.conf.update(_SETTINGS, broker_use_ssl=tls, task_default_queue=queue)
        for name in ("celery", "kombu", "amqp"):
            logging.getLogger(name).setLevel(logging.WARNING)

    def __str__(self) -> str:
        return self._name

    def check(self) -> None:
        with self._reporting(), self._app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    def announce(self, job_ids: Iterable[int]) -> None:
        with self._reporting():
            for job_id in job_ids:
                self._app.send_task(TASK, [job_id])

    def consume(self, name: str, places: int, carry_out: Callable[[int], None]) -> threading.Thread:
        """Call `carry_out` on up to `places` threads at once, for as long as the process lives."""

        @self._app.task(name=TASK, shared=False)  # type: ignore[untyped-decorator]
        def job(job_id: int) -> None:
            carry_out(int(job_id))

        self._app.set_default()  # Where its threads look for the task.
        worker = self._app.WorkController(
            hostname=f"{name}@newscrawl",
            pool_cls="threads",
            concurrency=places,
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        )
        thread = threading.Thread(target=worker.start, name="celery", daemon=True)
        thread.start()
        return thread

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        # Each transport has errors of its own, and Kombu wraps only some.
        except Exception as error:
            raise StoreError(f"cannot use the broker {self}: {error or type(error).__name__}") from error
