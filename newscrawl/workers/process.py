"""One worker process, as its parent sees it."""

import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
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

    def run(self, jobs: Sequence[Job]) -> Iterator[object]:
        """Each job's result or `Drop`, in order. Those after a job that is slow or fatal are left undone."""
        if self._is_retired:
            raise Drop(Reason.WORKER, "the workers have stopped", temporary=True)
        if self._process is None or self._process.poll() is not None:
            self.reap()
            self._process = self._start()
        process, started = self._process, time.monotonic()
        assert process.stdin
        assert process.stdout
        if self._is_retired:
            process.kill()
        try:
            process.stdin.write(pickle.dumps(jobs))
            process.stdin.flush()
            is_last = False
            while not is_last:
                outcome, messages, is_last = pickle.load(process.stdout)
                for name, level, message in messages:
                    logging.getLogger(name).log(level, "%s", message)
                yield outcome
        except (EOFError, OSError, pickle.UnpicklingError):
            has_overrun = time.monotonic() - started >= self._timeout
            self.reap()
            cause = (
                f"took over {self._timeout:g} seconds" if has_overrun else f"crashed with status {process.returncode}"
            )
            yield Drop(Reason.WORKER, f"the worker {cause}", temporary=True)
        except BaseException:
            # Its unread results must not be taken for those of the next jobs.
            self.reap()
            raise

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
