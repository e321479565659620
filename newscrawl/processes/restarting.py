"""Runs this process's command again in a new interpreter, while whoever started it sees one process throughout.

On Linux and macOS that is `execve`. Windows has no such call, so there the first process only runs the command as its
child, again each time that the child asks for it.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from newscrawl.processes.current import interrupt_self
from newscrawl.processes.lifeline import own_lifeline, watch

# Environment variables: the text that the last run left, and on Windows the file to leave it in and whom to watch.
_STATE = "NEWSCRAWL_RESTART_STATE"
_STATE_FILE = "NEWSCRAWL_RESTART_FILE"
_LIFELINE = "NEWSCRAWL_RESTART_LIFELINE"
_WANTS_RESTART = 75


def make_restartable() -> str | None:
    """Call it before the work begins. It gives the `state` of the last `restart`, if there was one."""
    if sys.platform == "win32":
        if _LIFELINE not in os.environ:
            sys.exit(_run_as_child())
        watch(int(os.environ.pop(_LIFELINE)), interrupt_self)
    return os.environ.pop(_STATE, None)


def restart(state: str) -> NoReturn:
    if sys.platform == "win32":
        Path(os.environ[_STATE_FILE]).write_text(state, encoding="utf-8")
        os._exit(_WANTS_RESTART)
    else:
        os.execve(sys.executable, _command(), os.environ | {_STATE: state})


def _run_as_child() -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which ends in its own time.
    with TemporaryDirectory(prefix="newscrawl-") as folder:
        file = Path(folder, "state")
        variables = os.environ | {_STATE_FILE: str(file), _LIFELINE: str(own_lifeline())}
        while (status := subprocess.call(_command(), env=variables)) == _WANTS_RESTART:
            variables[_STATE] = file.read_text(encoding="utf-8")
    return status


def _command() -> list[str]:
    return [sys.executable, *sys.orig_argv[1:]]
