"""A child process, as its parent sees it."""

import os
import subprocess
import sys
from collections.abc import Mapping
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from newscrawl.processes.channel import Channel
from newscrawl.processes.lifeline import own_lifeline

# A signal to the whole process group is for the parent, and must not interrupt a child's imports with a traceback.
_START = """\
import signal, sys
for name in (signal.SIGINT, signal.SIGTERM):
    signal.signal(name, signal.SIG_IGN)
sys.path[:] = sys.argv[3:]
from importlib import import_module
from newscrawl.processes.parent import Parent
parent = Parent(int(sys.argv[2]))
import_module(sys.argv[1]).serve(parent)
"""


class Child(Channel):
    """A new interpreter with this one's import path, which runs the function `serve(parent)` of `module`.

    With `own_session`, the terminal's signals do not reach it, and it leads a process group.
    """

    def __init__(
        self,
        module: str,
        *,
        own_session: bool = False,
        variables: Mapping[str, str] | None = None,
        folder: Path | None = None,
        is_silent: bool = False,
    ) -> None:
        lifeline = own_lifeline()
        import_path = [str(Path(each).absolute() if folder else each) for each in sys.path]
        options: dict[str, Any]
        if sys.platform == "win32":
            options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            options = {"pass_fds": [lifeline], "start_new_session": own_session}
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, module, str(lifeline), *import_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if is_silent else None,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            **options,
        )
        assert self.process.stdin
        super().__init__(cast("BufferedReader", self.process.stdout), self.process.stdin)

    def close(self) -> int:
        """Kill the process if it still runs, and give its exit status."""
        self.process.kill()
        status = self.process.wait()
        self.close_pipes()
        return status
