"""Reads a user's file, and says where in it a mistake lies."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from newscrawl.config.model import complaints
from newscrawl.config.settings import SECTIONS, Settings
from newscrawl.errors import ConfigError
from newscrawl.names import spelled

LARGEST_FILE = 64 * 2**20


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"is larger than {LARGEST_FILE:,} bytes")


def read_text(path: Path) -> str:
    check_size(path)
    content = path.read_bytes()
    # Text pasted from a web page has no-break spaces.
    return content.decode(json.detect_encoding(content)).replace("\xa0", " ")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = (
            f"{place}: {_location(keys, error.title == Settings.__name__)}{message}"
            for keys, message in complaints(error)
        )
        raise ConfigError("\n".join(problems)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{place}: line {line} is not UTF-8; save the file with the encoding UTF-8") from None
    except OSError as error:
        raise ConfigError(f"{place}: {error.strerror}") from None
    except ValueError as error:
        raise ConfigError(f"{place}: {error}") from None


def _location(keys: list[str], starts_with_section: bool) -> str:
    if keys and starts_with_section:
        keys = [f"[{spelled(keys[0], SECTIONS)}]", *keys[1:]]
    return f"{' '.join(keys)}: " if keys else ""
