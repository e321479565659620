"""Starts the command as a fork of an interpreter that has already imported it.

The imports take longer than most tests' crawls, and the tests start the command some 700 times. All else is as after a
fresh start: its own process and session, `python -m newscrawl`, files as standard streams, signals and an exit status.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys

# Windows cannot fork, and macOS's system libraries may crash in a fork.
CAN_FORK = sys.platform == "linux" and os.environ.get("NEWSCRAWL_TEST_NO_FORK") != "1"
if CAN_FORK:
    _CONTEXT = multiprocessing.get_context("forkserver")
    _PRELOADED = (
        "cli.main",
        "cli.display",
        "control.local_crawl",
        "spiders.crawlers",
        "corpus.coverage",
        "corpus.export",
    )
    _CONTEXT.set_forkserver_preload([f"newscrawl.{name}" for name in _PRELOADED])


class Fork:
    """The part of `subprocess.Popen` that tests use. `streams` are the paths of standard input, output and error."""

    def __init__(self, command, streams, cwd, env):
        self._command = command
        self._process = _CONTEXT.Process(target=_become, args=(command, streams, cwd, env))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._command, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def _become(command, streams, cwd, env):
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY if descriptor else os.O_RDONLY), descriptor)
    sys.stdin = os.fdopen(0)
    sys.orig_argv, sys.argv = command, command[2:]
    runpy.run_module("newscrawl", run_name="__main__")
