"""Where log lines go: standard error, or `LOG_FILE` with the errors on standard error as well."""

import logging
import os
import sys
from logging.handlers import WatchedFileHandler
from pathlib import Path
from typing import TextIO

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.errors import ConfigError


class _StandardError(logging.StreamHandler[TextIO]):
    """A log handler that writes to whatever `sys.stderr` is at the moment."""

    def emit(self, record: logging.LogRecord) -> None:
        # The live display swaps the stream, to print lines above itself.
        self.stream = sys.stderr
        super().emit(record)


def start_logging(configuration: Configuration) -> None:
    scrapy = configuration.settings.scrapy
    terminal = _StandardError()
    handlers: list[logging.Handler] = [terminal]
    path = configuration.resolve(scrapy.LOG_FILE) if scrapy.LOG_FILE else None
    if path and _is_in_read_only_corpus(path, configuration):
        path = None
    terminal.setLevel(logging.ERROR if path or not scrapy.LOG_ENABLED else scrapy.LOG_LEVEL)
    try:
        logging.Formatter(scrapy.LOG_FORMAT, scrapy.LOG_DATEFORMAT).format(
            logging.makeLogRecord({"lineno": 0, "levelno": 0})
        )
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            # This handler starts a new file once logrotate has moved the old one.
            handlers.append(WatchedFileHandler(path, encoding=scrapy.LOG_ENCODING))
            handlers[-1].setLevel(scrapy.LOG_LEVEL)
        logging.basicConfig(
            level=scrapy.LOG_LEVEL,
            format=scrapy.LOG_FORMAT,
            datefmt=scrapy.LOG_DATEFORMAT,
            handlers=handlers,
            force=True,
        )
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ConfigError(f"{configuration.folder / SETTINGS_FILE}: [Scrapy] cannot log as set: {error}") from None


def _is_in_read_only_corpus(log: Path, configuration: Configuration) -> bool:
    """Such a corpus cannot be crawled, and its log must not keep it from being read."""
    folder = configuration.working_path
    return os.access(folder, os.R_OK) and not os.access(folder, os.W_OK) and not os.access(log, os.W_OK)
