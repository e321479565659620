"""The fleet's use of Celery. A message holds only the number of a job in the ledger."""

import logging
import os
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from newscrawl.config.fleet import FleetSection
from newscrawl.config.secrets import reveal
from newscrawl.errors import ConfigError, StoreError
from newscrawl.extras import require_extra
from newscrawl.text import single_spaced

require_extra("celery", "fleet", "[Fleet] broker needs Celery")

from celery import Celery  # noqa: E402 - only after the check
from kombu.transport import virtual  # noqa: E402

logger = logging.getLogger(__name__)

TASK = "newscrawl.job"
TIMEOUT = 5
# Before Celery may say the same thing again.
QUIET_SECONDS = 300
# Kombu by itself accepts any certificate. Options in a `rediss` URL replace these.
_TLS_BY_SCHEME = {
    "redis": None,
    "amqp": None,
    "rediss": {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True},
    "amqps": {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None},
}
_SETTINGS = {
    "accept_content": ["json"],
    "task_serializer": "json",
    "task_ignore_result": True,
    # Together, these keep a worker that is full from holding jobs that another could begin.
    "task_acks_late": True,
    "worker_prefetch_multiplier": 1,
    # The ledger tracks each job, so a job runs on while the broker is down.
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    # After a new connection, Celery would free its job slots only as later jobs end, which may take days.
    "worker_enable_prefetch_count_reduction": False,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_connection_timeout": TIMEOUT,
    # RabbitMQ closes the channel of a job that takes over half an hour.
    "broker_channel_error_retry": True,
    "broker_transport_options": {
        # Two are for Redis, and two for RabbitMQ.
        **dict.fromkeys(("socket_timeout", "socket_connect_timeout", "read_timeout", "write_timeout"), TIMEOUT),
        "max_retries": 0,
        # The lead repeats what is lost. With this on, a job that ends while Redis is down never frees its slot.
        "ack_emulation": False,
    },
    "task_publish_retry": False,
    "worker_enable_remote_control": False,
}


class _Summary(logging.Handler):
    """Reduces Celery's log, which has a line for each attempt to reach a broker that is down, to rare warnings."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[tuple[str, int], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        origin = record.pathname, record.lineno
        if time.monotonic() >= self._quiet_until.get(origin, 0):
            self._quiet_until[origin] = time.monotonic() + QUIET_SECONDS
            logger.warning("Celery: %s", single_spaced(record.getMessage()))


class Broker:
    """The Celery app through which the lead announces job numbers and workers receive them."""

    def __init__(self, settings: FleetSection, fleet_identity: str = "") -> None:
        url = reveal(settings.broker, "[Fleet] broker") or ""
        self._name = _public_part(url)
        if url.startswith("redis"):
            require_extra("redis", "fleet", "[Fleet] broker needs redis")
        # These would outrank config.cfg, and are meant for some other program.
        for name in [each for each in os.environ if each.startswith("CELERY_")]:
            del os.environ[name]
        self._app = Celery("newscrawl", broker=url, set_as_current=False, fixups=[])
        tls = _TLS_BY_SCHEME[urlsplit(url).scheme]
        self._app.conf.update(_SETTINGS, broker_use_ssl=tls, task_default_queue=f"newscrawl-{fleet_identity}")
        # No setting reaches this. Kombu would try to give messages back to a Redis that is gone, then dump them.
        virtual.Channel.do_restore = False
        for library in map(logging.getLogger, ("celery", "kombu", "amqp")):
            library.setLevel(logging.WARNING)
            library.handlers, library.propagate = [_Summary()], False

    def __str__(self) -> str:
        return self._name

    def check(self) -> None:
        with self._reporting(), self._app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    def announce(self, job_ids: Iterable[int], replaces: bool = False) -> None:
        with self._reporting():
            if replaces:
                self._app.control.purge()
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
            raise StoreError(f"cannot use the broker {self}: {str(error) or type(error).__name__}") from error


def _public_part(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        # Celery takes a semicolon for the start of a second URL.
        is_password_cut = "@" in f"{parts.path}{parts.query}{parts.fragment}" or ";" in parts.netloc
        if parts.scheme in _TLS_BY_SCHEME and parts.hostname and not is_password_cut:
            return f"{parts.scheme}://{parts.hostname}{f':{parts.port}' if parts.port else ''}"
    raise ConfigError(
        "[Fleet] broker: expected a URL such as redis://:password@host/0 or amqp://user:password@host/, or with rediss "
        "or amqps for TLS; in a password, write / as %2F, # as %23, ; as %3B and ? as %3F"
    )
