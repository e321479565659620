"""`[Irc]`: the channel that `newscrawl irc` takes commands in, and who may give them."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, SecretStr, model_validator

from newscrawl.config.model import Model
from newscrawl.config.values import HostName, Line, Port, Seconds, Words

ACCOUNT = "account:"
LONGEST_CHANNEL = 50

_NICK = re.compile(r"[A-Za-z\[-`{-}][-\w\[-`{-}]{0,29}", re.ASCII)
_CHANNEL = re.compile(r"[#&][^\s,:]+")
_OPERATOR = re.compile(rf"{ACCOUNT}[^\s*?]+|[^\s!@]+![^\s!@]+@(?=\S*[^\W_])[^\s!@]+")


def _nick(nick: str) -> str:
    if not _NICK.fullmatch(nick):
        raise ValueError("must start with a letter, and hold at most 30 letters, digits, - and _")
    return nick


def _channel(name: str) -> str:
    if not _CHANNEL.fullmatch(name) or len(name.encode()) > LONGEST_CHANNEL:
        raise ValueError(f'give one channel, such as "#newsroom", of at most {LONGEST_CHANNEL} bytes')
    return name


def _operators(operators: tuple[str, ...]) -> tuple[str, ...]:
    for each in operators:
        if not _OPERATOR.fullmatch(each):
            raise ValueError(
                f"{each!r} is no identity, as anyone can take a nick; give {ACCOUNT}NAME, or a mask that names a host, "
                "such as *!*@user/ada"
            )
    return operators


class IrcSection(Model):
    """The bot's server, login, channel and operators."""

    host: HostName | None = None
    port: Port | None = None
    tls: bool = True
    ca_cert_path: str | None = None
    client_cert_path: str | None = None
    client_key_path: str | None = None
    nick: Annotated[str, AfterValidator(_nick)] = "newscrawl"
    # With it, the password is this account's, and goes by SASL. Without it, it is the server's.
    account: Line | None = None
    password: SecretStr | None = None
    channel: Annotated[Line, AfterValidator(_channel)] | None = None
    channel_key: SecretStr | None = None
    operators: Annotated[Words, AfterValidator(_operators)] = ()
    # The pace that RFC 1459 lets a client keep up.
    seconds_per_line: Seconds = 2

    @property
    def address(self) -> tuple[str, int]:
        return self.host or "", self.port or (6697 if self.tls else 6667)

    @model_validator(mode="after")
    def _can_log_in(self) -> Self:
        if self.account and not self.password:
            raise ValueError("account needs password")
        if self.password and not self.tls and self.host not in ("localhost", "127.0.0.1", "::1"):
            raise ValueError("a password is sent to another machine only with tls = True")
        return self
