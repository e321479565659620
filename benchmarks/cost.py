"""What one run of a Python program costs, with the processes that it starts."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

# A program's peak memory counts that of the process that started it, so a small one does.
_LAUNCHER = """\
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n[{status}, {used.ru_utime + used.ru_stime}, {used.ru_maxrss // 1024}]", file=sys.stderr)
"""


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak of the largest process."""

    seconds: float
    processor: float
    megabytes: int
    output: str


def cost_of(*arguments: object, folder: Path) -> Cost:
    """Runs `python ARGUMENTS` in `folder`. A failure ends the benchmark."""
    started = time.perf_counter()
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    said, _, figures = run.stderr.rstrip().rpartition("\n")
    status, processor, megabytes = json.loads(figures)
    if status:
        raise SystemExit(f"{arguments} ended with status {status}:\n{said[-2000:]}")
    return Cost(time.perf_counter() - started, processor, megabytes, run.stdout + said)
