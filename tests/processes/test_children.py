"""A parent and its children, as real processes."""

import os
import subprocess
import sys

import psutil
import pytest
from support.command import has_ended, wait_until

from newscrawl.processes.child import Child

pytestmark = pytest.mark.slow

ECHO = """
import os, sys
def serve(parent):
    parent.on_end(lambda: os._exit(1))
    while True:
        message = parent.receive()
        print("noise", sys.stdin.read(), flush=True)
        parent.send(message)
"""
BUSY = """
import os, re, time
def sleep(path):
    path.touch()
    time.sleep(600)
def hold_the_interpreter(path):
    path.touch()
    re.match("(a+)+b", "a" * 99)
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def echo(tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    sys.path.insert(0, str(tmp_path))
    yield (child := Child("echo", is_silent=True))
    child.close()


@pytest.fixture
def parent(tmp_path):
    """Starts a script that has a `worker`, and gives it and its descendants once `begun` exists."""
    family = []

    def start(text, timeout=600):
        (tmp_path / "busy.py").write_text(BUSY)
        (tmp_path / "parent.py").write_text(
            "import busy, os, pathlib, time\nfrom newscrawl.processes.worker_process import WorkerProcess\n"
            f"begun, worker = pathlib.Path('begun'), WorkerProcess({timeout})\n{text}"
        )
        family.append(script := psutil.Popen([sys.executable, "parent.py"], cwd=tmp_path, stdin=subprocess.DEVNULL))
        wait_until((tmp_path / "begun").exists)
        family.extend(script.children(recursive=True))
        return script, [each for each in family if "newscrawl.processes.worker_main" in each.cmdline()]

    yield start
    for process in family:
        if not has_ended(process):
            process.kill()


def assert_workers_end_with(script, workers):
    assert workers
    script.kill()
    script.wait()
    wait_until(lambda: all(map(has_ended, workers)))


def test_messages_arrive_whole_whatever_the_child_prints_or_reads(echo):
    for message in (None, "ж\r\n", bytes(range(256)) * 10_000):
        echo.send(message)
        assert echo.receive() == message


def test_a_child_that_has_ended_takes_messages_and_answers_with_the_end_of_the_file(echo):
    echo.process.kill()
    echo.process.wait()
    echo.send(b"x" * 1_000_000)
    with pytest.raises(EOFError):
        echo.receive()


def test_a_busy_worker_ends_with_its_killed_parent(parent):
    assert_workers_end_with(*parent("worker.run([(busy.sleep, (begun,))])"))


def test_a_worker_that_is_stuck_in_c_outlives_its_parent_only_until_its_time_limit(parent):
    assert_workers_end_with(*parent("worker.run([(busy.hold_the_interpreter, (begun,))])", timeout=3))


@needs_fork
def test_a_fork_of_the_parent_does_not_keep_a_worker_alive(parent):
    assert_workers_end_with(*parent("worker.run([(abs, (1,))])\nif os.fork(): begun.touch()\ntime.sleep(600)"))


@needs_fork
def test_a_parent_without_standard_input_has_workers_too(parent):
    assert_workers_end_with(*parent("os.close(0)\nworker.run([(busy.sleep, (begun,))])"))
