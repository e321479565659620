"""Decompresses answers in Scrapy's place, whose middleware passes off what it can save of a cut body as the whole."""

import asyncio

from scrapy import Request
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.codings import ACCEPTED, CUT_SHORT, unpack

# A larger body would hold up the event loop. For a smaller one, a thread costs more than the work.
LARGEST_ON_THE_LOOP = 2**19
_NO_LIMIT = 2**30


class Unpacker:
    """A downloader middleware that asks for compressed answers, and unpacks them."""

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", ACCEPTED)

    async def process_response(self, request: Request, response: Response) -> Response:
        if not (codings := b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1")):
            return response
        try:
            body = await _whole(response.body, codings, request.meta.get("download_maxsize") or _NO_LIMIT)
        except Drop:
            if 200 <= response.status < 300:
                raise
            body = b""  # A redirect or an error says all in its status and headers.
        del response.headers["Content-Encoding"]
        # `replace` would guess a charset for the packed bytes, which costs more than the rest of a download.
        parts = {name: getattr(response, name) for name in Response.attributes}
        parts["body"] = body
        return responsetypes.from_args(response.headers, response.url, body=body)(**parts)


async def _whole(packed: bytes, codings: str, max_size: int) -> bytes:
    try:
        if len(packed) > LARGEST_ON_THE_LOOP:
            unpacked = await asyncio.to_thread(unpack, packed, codings, max_size)
        else:
            unpacked = unpack(packed, codings, max_size)
    except Drop as drop:
        if drop.reason is Reason.TOO_LARGE:
            raise
        # Unlike a record in a file, the next answer may be sound.
        raise Drop(Reason.CONNECTION, drop.detail, temporary=True) from None
    if unpacked.is_cut:
        raise Drop(Reason.CONNECTION, CUT_SHORT, temporary=True)
    return unpacked.body
