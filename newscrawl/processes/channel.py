"""The two pipes between a parent and its child, which carry one pickle after another."""

import pickle
from contextlib import suppress
from io import BufferedReader
from typing import IO, Any


class Channel:
    """One process's end of the pipes. One thread may send while another receives."""

    def __init__(self, incoming: BufferedReader, outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        self.send_pickled(pickle.dumps(message))

    def send_pickled(self, message: bytes) -> None:
        # If the other process has ended, `receive` says so.
        with suppress(OSError):
            self._outgoing.write(message)
            self._outgoing.flush()

    def wait_for_message(self) -> bool:
        """False if the other process has ended."""
        return bool(self._incoming.peek(1))

    def receive(self) -> Any:
        """The next message. Raises `EOFError` if the other process has ended, even in the middle of one."""
        try:
            return pickle.load(self._incoming)
        except pickle.UnpicklingError as error:
            raise EOFError(str(error)) from error

    def close_pipes(self) -> None:
        with self._incoming, suppress(OSError):
            self._outgoing.close()
