"""The process that runs yt-dlp. It receives a `VideoRequest`, and answers with a `VideoFailure` or None."""

import asyncio
import os
import sys
from typing import Any
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking.exceptions import HTTPError
from yt_dlp.utils import DownloadCancelled, DownloadError, UnsupportedError

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.address_guard import AddressGuard, is_public
from newscrawl.processes.parent import Parent
from newscrawl.videos.download import VideoFailure, VideoRequest, end_with_helpers

MOST_VIDEOS_ON_A_PAGE = 10
RETRIES = 2


class _Guard:
    """An audit hook, which holds every request, redirect and connection to the crawl's rule on private addresses."""

    def __init__(self, order: VideoRequest) -> None:
        self.refusal: Drop | None = None
        self._addresses = AddressGuard(order.patience)
        self._addresses.trust(order.trusted)
        self._loop = asyncio.new_event_loop()
        self._allowed: list[str] = []

    def __call__(self, event: str, details: tuple[Any, ...]) -> None:
        try:
            if event == "urllib.Request" and (host := urlsplit(details[0]).hostname):
                self._loop.run_until_complete(self._addresses.check(host))
            elif event == "http.client.connect":
                self._allowed = self._loop.run_until_complete(self._addresses.to_connect_to(details[1]))
            # The name is resolved once more for the connection, and may by then lead elsewhere.
            elif event == "socket.connect" and (address := details[1][0]) not in self._allowed:
                if not is_public(address):
                    raise Drop(Reason.PRIVATE_ADDRESS, f"{address} is not public")
            elif event == "subprocess.Popen" and "://" in str(details[1]):
                raise Drop(Reason.IGNORED, "only another program could download it, as with a live stream")
        except Drop as drop:
            self.refusal = drop
            raise PermissionError(str(drop)) from None


class _GuardedYoutubeDL(YoutubeDL):  # type: ignore[misc]
    """yt-dlp, set up for one `VideoRequest`. It collects its errors in place of printing them."""

    def __init__(self, order: VideoRequest) -> None:
        self.errors: list[tuple[str, BaseException | None]] = []
        self._max_size = order.max_size
        super().__init__(
            {
                # Nothing that the page says goes into a name, but for an extension from yt-dlp's list of safe ones.
                "outtmpl": "%(autonumber)d.%(ext)s",
                "format": order.format,
                "noplaylist": True,
                "playlist_items": f"1:{MOST_VIDEOS_ON_A_PAGE}",
                "http_headers": {"User-Agent": order.user_agent},
                "nocheckcertificate": not order.check_certificate,
                "socket_timeout": order.patience,
                "sleep_interval_requests": order.delay,
                "retries": RETRIES,
                "fragment_retries": RETRIES,
                "skip_unavailable_fragments": False,
                "geo_bypass": False,
                "cachedir": False,
                "quiet": True,
                "noprogress": True,
                "color": "no_color",
                "progress_hooks": [self._check_size],
                # So that one broken video does not cost the page's others.
                "ignoreerrors": True,
            }
        )

    def build_request_director(self, handlers: Any, preferences: Any = None) -> Any:
        # The guard cannot see the redirects of the other HTTP clients, nor the connections of those written in C.
        return super().build_request_director([each for each in handlers if each.RH_KEY == "Urllib"], preferences)

    def report_error(self, message: str, *_: object, **__: object) -> None:
        self.errors.append((str(message), sys.exception()))

    def _check_size(self, progress: dict[str, Any]) -> None:
        if max(progress.get("total_bytes") or 0, progress.get("downloaded_bytes") or 0) > self._max_size:
            raise DownloadCancelled(f"larger than [Video] max_size, {self._max_size:,} bytes")


def _download(order: VideoRequest) -> VideoFailure | None:
    sys.addaudithook(guard := _Guard(order))
    try:
        downloader = _GuardedYoutubeDL(order)
    except SyntaxError:
        return VideoFailure(f"[Video] format: yt-dlp cannot read {order.format!r}", is_temporary=True)
    try:
        downloader.extract_info(order.url)
    except (DownloadCancelled, DownloadError) as error:
        return VideoFailure(str(error))
    if not downloader.errors:
        return None
    if guard.refusal:
        return VideoFailure(str(guard.refusal), guard.refusal.temporary)
    message, cause = downloader.errors[0]
    if isinstance(cause, UnsupportedError):
        return None  # The page has no video.
    return VideoFailure(Drop(Reason.UNREADABLE, message).detail, not _is_refusal(cause))


def _is_refusal(error: BaseException | None) -> bool:
    error = getattr(error, "cause", None) or error
    return isinstance(error, HTTPError) and error.status < 500 and error.status not in (408, 429)


def serve(parent: Parent) -> None:
    parent.on_end(lambda: end_with_helpers(os.getpid()))
    parent.send(_download(parent.receive()))
