"""A forward proxy on loopback, which passes on requests and tunnels for the test's own servers only."""

import asyncio
import threading
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

PASSWORD = "pr0xy-s3cret"
_LOGIN = b"Basic " + b64encode(f"ada:{PASSWORD}@1".encode())


class Proxy:
    """`url` has the login that it demands. `seen` has the host and port of each connection that it made."""

    def __init__(self, *servers, tls=None):
        self.seen, self._hosts = [], {urlsplit(each.root).netloc for each in servers}
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=tls))
        port = self._server.sockets[0].getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://ada:{PASSWORD}%401@127.0.0.1:{port}"
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def close(self):
        self._loop.call_soon_threadsafe(self._server.close)

    async def _serve(self, client, to_client):
        method, target, rest = (await client.readuntil(b"\r\n\r\n")).split(b" ", 2)
        is_tunnel = method == b"CONNECT"
        parts = urlsplit("//" * is_tunnel + target.decode())
        if _LOGIN not in rest or parts.netloc not in self._hosts:
            to_client.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            to_client.close()
            return
        self.seen.append(parts.netloc)
        server, to_server = await asyncio.open_connection(parts.hostname, parts.port)
        sending = asyncio.create_task(_pipe(client, to_server))
        if is_tunnel:
            to_client.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            # One request a connection, as only the first one's address is rewritten.
            to_server.write(b" ".join([method, parts.path.encode(), rest]))
            to_client.write(await server.readline() + b"Connection: close\r\n")
        await asyncio.gather(sending, _pipe(server, to_client))


async def _pipe(source, target):
    with suppress(OSError):
        while piece := await source.read(2**16):
            target.write(piece)
    target.close()
