"""The check for a library that only one of newscrawl's extras installs."""

from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec

from newscrawl.errors import ConfigError


class MissingExtraError(ConfigError, ImportError):
    """An optional library is not installed. The message has the command that installs it."""


def require_extra(module: str, extra: str, need: str, is_used_here: bool = True) -> None:
    """Raise unless `module` can be imported. `need` begins the message, as in "RedisStorage needs redis".

    Importing also finds a library that lacks a part, such as psycopg without libpq. One that only a child process
    uses is merely looked for.
    """
    with suppress(ImportError):
        if import_module(module) if is_used_here else find_spec(module):
            return
    raise MissingExtraError(f"{need}: pip install 'newscrawl[{extra}]'")
