"""How a child learns that its parent has ended, even if that was killed.

On Linux and macOS the child reads a pipe that only the parent holds open. On Windows it waits on the parent's process.
`os.getppid` will not do: on Windows it never changes, and in a venv it names the launcher that stands between the two.
"""

import os
import sys
import threading
from collections.abc import Callable

if sys.platform == "win32":
    import _winapi
    from contextlib import suppress

    def own_lifeline() -> int:
        """What a child needs to watch this process: its id."""
        return os.getpid()

    def _wait_for_end(lifeline: int) -> None:
        with suppress(OSError):  # It has already ended.
            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, lifeline), _winapi.INFINITE)

else:
    # Children use the first. Threads that start their first children together may each add one.
    _pipes: list[tuple[int, int]] = []

    def own_lifeline() -> int:
        """What a child needs to watch this process: a descriptor, which it must inherit."""
        while not _pipes:
            # The number of a closed standard stream would mean that stream in the child.
            if min(ends := os.pipe()) > 2:
                _pipes.append(ends)
        return _pipes[0][0]

    def _wait_for_end(lifeline: int) -> None:
        os.read(lifeline, 1)  # Nothing is ever written.

    def _close_pipes() -> None:
        while _pipes:
            for end in _pipes.pop():
                os.close(end)

    # A fork that held the pipe open would keep its parent's children alive.
    os.register_at_fork(after_in_child=_close_pipes)


def watch(lifeline: int, on_end: Callable[[], object]) -> None:
    """Call `on_end`, on a thread of its own, once the process that `lifeline` belongs to has ended."""

    def wait() -> None:
        _wait_for_end(lifeline)
        on_end()

    threading.Thread(target=wait, name="lifeline", daemon=True).start()
