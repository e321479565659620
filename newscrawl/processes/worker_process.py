"""One worker process, as its parent sees it."""

import logging
import pickle
import time
from collections.abc import Callable, Sequence

from newscrawl.drops import Drop, Reason
from newscrawl.processes.child import Child

FunctionCall = tuple[Callable[..., object], tuple[object, ...]]


class WorkerProcess:
    """Runs function calls in a child process, which it starts when first needed and again after a crash."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._child: Child | None = None
        self._is_retired = False

    def run(self, jobs: Sequence[FunctionCall]) -> list[object]:
        """Each call's result or `Drop`, up to the first slow one. If the process dies, a `Drop` is raised."""
        if self._child is None or self._child.process.poll() is not None:
            self.reap()
            self._child = Child("newscrawl.processes.worker_main", variables={"OPENBLAS_NUM_THREADS": "1"})
            self._child.send(self._timeout)
        child, message, started = self._child, pickle.dumps(jobs), time.monotonic()
        if self._is_retired:
            child.process.kill()
        try:
            child.send_pickled(message)
            outcomes, logged = child.receive()
        except Exception:  # Unpickling a result can raise nearly anything.
            has_overrun = time.monotonic() - started >= self._timeout
            self.reap()
            status = child.process.returncode
            cause = f"took over {self._timeout:g} seconds" if has_overrun else f"crashed with status {status}"
            raise Drop(Reason.WORKER, f"the worker {cause}", temporary=True) from None
        for name, level, text in logged:
            logging.getLogger(name).log(level, "%s", text)
        return list(outcomes)

    def retire(self) -> None:
        self._is_retired = True
        if child := self._child:
            child.process.kill()

    def reap(self) -> None:
        if child := self._child:
            self._child = None
            child.close()
