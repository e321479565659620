"""Spares Scrapy's decompression its two great costs, which together exceed all the rest of a download.

It guesses the charset of the compressed bytes, only to discard the guess, and it hands each body to zlib on a thread.
"""

from contextlib import suppress

from isal import isal_zlib
from scrapy import Request
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

# A larger page would hold up the event loop.
LARGEST_UNPACKED = 4 * 2**20


class Unpacker:
    """A downloader middleware just ahead of Scrapy's, which still gets all but a sound gzip body of a usual size."""

    def process_response(self, request: Request, response: Response) -> Response:
        codings = response.headers.getlist("Content-Encoding")
        if not codings:
            return response
        parts = {name: getattr(response, name) for name in Response.attributes}
        max_size = min(request.meta.get("download_maxsize") or LARGEST_UNPACKED, LARGEST_UNPACKED)
        if codings != [b"gzip"] or (body := _gunzipped(response.body, max_size)) is None:
            # Only a `TextResponse` has a charset to guess.
            return Response(**parts)
        del response.headers["Content-Encoding"]
        parts["body"] = body
        return responsetypes.from_args(response.headers, response.url, body=body)(**parts)


def _gunzipped(packed: bytes, max_size: int) -> bytes | None:
    member = isal_zlib.decompressobj(wbits=31)
    with suppress(isal_zlib.error):  # type: ignore[arg-type]
        body = member.decompress(packed, max_size)
        if member.eof and not member.unused_data:
            return body
    return None
