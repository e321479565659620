"""A real IRC server on loopback, and people in its channel."""

import socket
import threading
from contextlib import suppress

import trustme

from support.command import wait_until
from support.servers import HOST, Server, free_port, program

CHANNEL = "#newsroom"
LOCKED_CHANNEL, CHANNEL_KEY = "#locked", "sesame"
SERVER_PASSWORD = "open the pod bay doors"


class Ngircd(Server):
    def section(self):
        """`[Irc]` for its TLS port."""
        login = {"password": SERVER_PASSWORD, "ca_cert_path": str(self.folder / "authority.pem")}
        return {"host": HOST, "port": self.tls_port, "channel": CHANNEL, "seconds_per_line": 0, **login}

    def _prepare(self):
        self._server, self.tls_port = program("ngircd", "/usr/sbin"), free_port()
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "authority.pem")
        authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        sections = {
            "Global": {"Name": "irc.test", "Info": "Test", "MotdPhrase": "Hello", "Password": SERVER_PASSWORD}
            | {"Listen": HOST, "Ports": self.port},
            "Limits": {"MaxConnectionsIP": 0, "MaxPenaltyTime": 0},
            "Options": {"DNS": "no", "Ident": "no", "PAM": "no"},
            "SSL": dict.fromkeys(("CertFile", "KeyFile"), self.folder / "server.pem") | {"Ports": self.tls_port},
            "Channel": {"Name": LOCKED_CHANNEL, "Modes": f"+k {CHANNEL_KEY}"},
        }
        lines = (
            f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
            for name, keys in sections.items()
        )
        (self.folder / "ngircd.conf").write_text("".join(lines))

    def _command(self):
        return [self._server, "--nodaemon", "--config", self.folder / "ngircd.conf"]

    def _ping(self):
        socket.create_connection((HOST, self.tls_port)).close()


class Person:
    """Joins the channel from a loopback address of their own. `lines` is all that the server has sent them."""

    def __init__(self, server, nick, address):
        self.nick, self.lines = nick, []
        self._socket = socket.create_connection((HOST, server.port), source_address=(address, 0))
        threading.Thread(target=self._listen, daemon=True).start()
        self.send(f"PASS :{SERVER_PASSWORD}\r\nNICK {nick}\r\nUSER {nick} 0 * :{nick}")
        self.wait_for(" 001 ")
        self.send(f"JOIN {CHANNEL}")
        self.wait_for(" 366 ")

    def send(self, line):
        self._socket.sendall(f"{line}\r\n".encode(errors="surrogateescape"))

    def wait_for(self, text, start=0):
        wait_until(lambda: any(text in line for line in self.lines[start:]))
        return next(line for line in self.lines[start:] if text in line)

    def ask(self, text, expecting=""):
        """The first line of the answer that starts with `expecting`."""
        start, opening = len(self.lines), f" PRIVMSG {CHANNEL} :{self.nick}: "
        self.send(f"PRIVMSG {CHANNEL} :{text}")
        return self.wait_for(opening + expecting, start).partition(opening)[2]

    def close(self):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _listen(self):
        with suppress(OSError), self._socket.makefile(encoding="utf-8", errors="replace", newline="\r\n") as lines:
            for line in lines:
                self.lines.append(line.removesuffix("\r\n"))
                if line.startswith("PING "):
                    self.send(line.replace("PING", "PONG", 1).strip())
