"""Gets into the channel, and back into it whenever the connection is lost."""

import logging
import socket
import time
from collections.abc import Callable

from irc.client import Event, Reactor, ServerConnectionError, ServerNotConnectedError
from irc.strings import lower
from jaraco.stream.buffer import LenientDecodingLineBuffer

from newscrawl.config.folder import Configuration
from newscrawl.config.secrets import reveal
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.integrations.irc.operators import Speaker
from newscrawl.integrations.irc.outbox import Outbox
from newscrawl.integrations.irc.section import ACCOUNT, IrcSection
from newscrawl.storage.tls import TlsSection, tls_context
from newscrawl.text import plain_line

logger = logging.getLogger(__name__)

TICK = 0.1
# For connecting and joining, and for the answer to a ping.
PATIENCE = 60
PING_AFTER = 120
SHORTEST_WAIT = 1
LONGEST_WAIT = 300
# SASL sends at most 400 bytes of Base64 at a time, and the library sends only one such part.
LONGEST_LOGIN = 290
# Every server takes a nick of this length.
SAFE_NICK_LENGTH = 9
_JOIN_REFUSALS = (
    "nosuchchannel",
    "toomanychannels",
    "channelisfull",
    "inviteonlychan",
    "bannedfromchan",
    "badchannelkey",
    "badchanmask",
    "nochanmodes",  # Most networks use this number for "you need an account".
)


class _ReconnectError(NewscrawlError):
    """The connection failed in a way that connecting again may mend."""


class Presence:
    """The IRC connection: logs in, joins the channel, and reconnects when it is lost."""

    def __init__(self, configuration: Configuration, hear: Callable[[Speaker, str], None], outbox: Outbox) -> None:
        self._settings = settings = configuration.settings.section(IrcSection)
        self._hear, self._outbox = hear, outbox
        self._channel, self._server = settings.channel or "", "{}:{}".format(*settings.address)
        files = settings.model_dump(include=set(TlsSection.model_fields))
        self._tls = tls_context(configuration, TlsSection(use_ca_certificates=settings.tls, **files), "[Irc]")
        self._password = reveal(settings.password, "[Irc] password") or ""
        self._key = reveal(settings.channel_key, "[Irc] channel_key") or ""
        secrets = f"{settings.account or ''}{self._password}{self._key}"
        if not secrets.isprintable() or " " in self._key or len(secrets.encode()) > LONGEST_LOGIN:
            raise ConfigError("[Irc] password or channel_key is too long, or holds a character that IRC cannot carry")
        self._joined_at: float | None = None
        self._is_welcome = self._is_logged_in = False
        self._nicks_tried = 0
        self._last_heard = self._last_ping = 0.0
        # Its debug lines show the password.
        logging.getLogger("irc").setLevel(logging.WARNING)

    def keep(self) -> None:
        """A failure before the first join raises, since it is most likely a mistake in the settings."""
        has_ever_joined, wait = False, SHORTEST_WAIT
        while True:
            try:
                self._stay()
            except _ReconnectError as setback:
                has_ever_joined |= self._joined_at is not None
                if not has_ever_joined:
                    raise
                # Joining alone proves little: a kick may follow at once.
                if self._joined_at is not None and time.monotonic() - self._joined_at > LONGEST_WAIT:
                    wait = SHORTEST_WAIT
                logger.warning("%s; trying again in %d s", setback, wait)
                time.sleep(wait)
                wait = min(2 * wait, LONGEST_WAIT)

    def _stay(self) -> None:
        self._joined_at, self._is_welcome, self._is_logged_in, self._nicks_tried = None, False, False, 0
        reactor = Reactor()
        reactor.add_global_handler("all_events", lambda _, event: self._handle(event))
        self._connection = reactor.server()
        self._connection.buffer_class = LenientDecodingLineBuffer
        try:
            self._connect()
            self._last_heard = started = time.monotonic()
            while self._connection.is_connected():
                reactor.process_once(TICK)
                if self._joined_at is None and time.monotonic() - started > PATIENCE:
                    raise _ReconnectError(f"{self._server} did not let the bot into {self._channel} in {PATIENCE} s")
                self._check_pulse()
                while self._joined_at and self._connection.is_connected() and (line := self._outbox.take()):
                    self._connection.privmsg(self._channel, line)
        except ServerNotConnectedError:
            pass
        except ServerConnectionError as error:
            raise _ReconnectError(f"cannot connect to {self._server}: {error.__cause__}") from None
        except (IndexError, AttributeError) as error:  # The library's way with a line that lacks a part.
            raise _ReconnectError(f"{self._server} sent something that is not IRC") from error
        finally:
            self._connection.disconnect("Leaving")
        hint = "" if self._is_welcome or self._tls else "; does that port need tls = True?"
        raise _ReconnectError(f"{self._server} closed the connection{hint}")

    def _connect(self) -> None:
        def open_socket(address: tuple[str, int]) -> socket.socket:
            plain = socket.create_connection(address, PATIENCE)
            return self._tls.wrap_socket(plain, server_hostname=address[0]) if self._tls else plain

        settings = self._settings
        # The library sends a server's password as it is, and one with a space needs the colon.
        password = self._password if settings.account or not self._password else f":{self._password}"
        self._connection.connect(
            *settings.address,
            settings.nick,
            password,
            username="newscrawl",
            ircname="newscrawl",
            connect_factory=open_socket,
            sasl_login=settings.account,
        )

    def _check_pulse(self) -> None:
        now = time.monotonic()
        if self._last_ping > self._last_heard:
            if now - self._last_ping > PATIENCE:
                raise _ReconnectError(f"{self._server} has gone silent")
        elif now - self._last_heard > PING_AFTER:
            self._last_ping = now
            self._connection.ping("newscrawl")

    def _handle(self, event: Event) -> None:
        self._last_heard = time.monotonic()
        if not self._is_welcome:
            self._register(event)
        is_here = isinstance(event.target, str) and lower(event.target) == lower(self._channel)
        match event.type:
            case "pubmsg" if is_here and event.source:
                tags = {each["key"]: each["value"] for each in event.tags or ()}
                self._hear(Speaker(str(event.source), tags.get("account")), event.arguments[0])
            case "join" if is_here and self._is_us(event.source.nick):
                self._joined_at = time.monotonic()
                logger.info("Joined %s on %s as %s", self._channel, self._server, event.source.nick)
            case "kick" if is_here and self._is_us(event.arguments[0]):
                raise _ReconnectError(f"kicked from {self._channel}: {_reason(event)}")
            case kind if kind in _JOIN_REFUSALS and self._joined_at is None:
                raise _ReconnectError(f"cannot join {self._channel}: {_reason(event)}")
            case "cannotsendtochan":
                logger.warning("Cannot answer in %s: %s", self._channel, _reason(event))
            case "cap" if self._is_welcome and event.arguments[:1] == ["NAK"]:
                logger.warning("%s does not say who is logged in, so operators need a mask there", self._server)
            case "error":
                raise _ReconnectError(f"{self._server} closed the connection: {_reason(event)}")

    def _register(self, event: Event) -> None:
        settings = self._settings
        match event.type:
            case "saslsuccess":
                self._is_logged_in = True
            case "saslfail" | "nicklocked" | "sasltoolong":
                raise _ReconnectError(f"{self._server} refused the login; check [Irc] account and password")
            # Some servers give no number, and only say it in their closing message.
            case "passwdmismatch" | "error" if event.type != "error" or "password" in _reason(event).lower():
                raise _ReconnectError(f"{self._server} refused the login; check [Irc] password")
            case "erroneusnickname":
                raise _ReconnectError(f"{self._server} refused [Irc] nick: {_reason(event)}")
            case "nicknameinuse" | "unavailresource":
                # Most likely by our own last connection, which the server has not yet given up.
                self._nicks_tried += 1
                if self._nicks_tried > 9:
                    raise _ReconnectError(f"{settings.nick} and its variants are taken on {self._server}")
                self._connection.nick(f"{settings.nick[: SAFE_NICK_LENGTH - 1]}{self._nicks_tried}")
            case "welcome":
                if settings.account and not self._is_logged_in:
                    raise _ReconnectError(f"{self._server} offers no SASL login; leave out [Irc] account")
                self._is_welcome = True
                if any(each.startswith(ACCOUNT) for each in settings.operators):
                    self._connection.cap("REQ", "account-tag")
                self._connection.join(self._channel, self._key)

    def _is_us(self, nick: str) -> bool:
        return bool(lower(nick) == lower(self._connection.get_nickname()))


def _reason(event: Event) -> str:
    return plain_line(str(event.arguments[-1] if event.arguments else event.target))
