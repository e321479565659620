"""What a process does to itself, where the platforms differ."""

import os
import signal
import sys

NICENESS = 10
# Linux's usual limit. macOS starts with 256, which a crawl's connections alone can reach.
OPEN_FILES = 1024
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def interrupt_self() -> None:
    """Have the main thread run its handler for SIGTERM. Any thread may call this."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # `os.kill` would end the process, with no handler run.
    else:
        os.kill(os.getpid(), signal.SIGTERM)  # Unlike `raise_signal`, this breaks into the main thread's system call.


def lower_priority() -> None:
    """Calling it again lowers it no further."""
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(max(NICENESS - os.nice(0), 0))


def allow_open_files() -> None:
    """Raise the limit on open files to `OPEN_FILES`, as far as the system allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < OPEN_FILES else OPEN_FILES, hard))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
