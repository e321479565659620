"""One worker process, as its parent sees it."""

import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from newscrawl.drops import Drop, Reason

Job = tuple[Callable[..., object], tuple[object, ...]]

# Ctrl-C reaches the whole process group, and must not interrupt a worker's imports with a traceback.
_START = """\
import signal, sys
for name in (signal.SIGINT, signal.SIGTERM):
    signal.signal(name, signal.SIG_IGN)
sys.path[:] = sys.argv[3:]
from newscrawl.workers.child import serve
serve(int(sys.argv[1]), float(sys.argv[2]))
"""


class Worker:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._is_retired = False

    def run(self, jobs: Sequence[Job]) -> list[object]:
        """Each job's result or `Drop`, as far as the first slow one. If the process dies, a `Drop` is raised."""
        if self._process is None or self._process.poll() is not None:
            self.reap()
            self._process = self._start()
        process, message, started = self._process, pickle.dumps(jobs), time.monotonic()
        assert process.stdin
        assert process.stdout
        if self._is_retired:
            process.kill()
        try:
            process.stdin.write(message)
            process.stdin.flush()
            outcomes, logged = pickle.load(process.stdout)
        except Exception:  # Unpickling what is cut short can raise nearly anything.
            has_overrun = time.monotonic() - started >= self._timeout
            self.reap()
            cause = (
                f"took over {self._timeout:g} seconds" if has_overrun else f"crashed with status {process.returncode}"
            )
            raise Drop(Reason.WORKER, f"the worker {cause}", temporary=True) from None
        for name, level, text in logged:
            logging.getLogger(name).log(level, "%s", text)
        return list(outcomes)

    def retire(self) -> None:
        self._is_retired = True
        if process := self._process:
            process.kill()

    def reap(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()
            process.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(os.getpid()), str(self._timeout), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
