"""The parent process, as its child sees it."""

import os
from collections.abc import Callable

from newscrawl.processes.channel import Channel
from newscrawl.processes.lifeline import watch


class Parent(Channel):
    """A child's channel to its parent. It takes over this process's standard input and output for the messages."""

    def __init__(self, lifeline: int) -> None:
        super().__init__(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        self._lifeline = lifeline
        # A user's extractor or pipeline that prints, or reads its input, must not touch the messages.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def on_end(self, react: Callable[[], object]) -> None:
        """Call `react`, on a thread of its own, once the parent has ended. It is to end this process."""
        watch(self._lifeline, react)
