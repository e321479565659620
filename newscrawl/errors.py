"""Errors that end a command with one clear message."""

import logging

logger = logging.getLogger(__name__)

INTERRUPTED = 130


class NewscrawlError(Exception):
    """The base of the errors that end a command with one message and no traceback."""

    exit_status = 1


class ConfigError(NewscrawlError):
    """The user's files or arguments are wrong. The message names the place and the likely fix."""

    exit_status = 2


class StoreError(NewscrawlError):
    """A store or the ledger cannot be used."""


def explained(error: BaseException) -> str:
    """One line for an error, or for the first of a group. A bug is also logged with its traceback."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, NewscrawlError):
        return str(error)
    logger.error("An unexpected error", exc_info=error)
    return f"{type(error).__name__}: {error}"
