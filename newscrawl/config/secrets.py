"""Passwords and headers that name an environment variable, as `${NAME}`."""

import os
import re

from pydantic import SecretStr

from newscrawl.errors import ConfigError

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


def reveal(secret: SecretStr | None, place: str) -> str | None:
    """`${NAME}` stands for that environment variable. It is read late, since most commands need no password."""
    text = secret and secret.get_secret_value()
    if not text:
        return None
    if not (variable := _VARIABLE.fullmatch(text)):
        return text
    if variable[1] not in os.environ:
        raise ConfigError(f"{place}: the environment variable {variable[1]} is not set")
    return os.environ[variable[1]]


def expanded(text: str) -> str:
    """With each `${NAME}` that is set put in, less the line break that a secret read from a file ends with."""
    return _VARIABLE.sub(lambda variable: os.environ.get(variable[1], variable[0]).strip(), text)


def unset_in(text: str) -> str | None:
    """The first variable that `text` names in vain."""
    return next((name for name in _VARIABLE.findall(text) if name not in os.environ), None)
