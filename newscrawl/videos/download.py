"""Has yt-dlp download one page's videos, in a process of its own that can be ended at any moment."""

import asyncio
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from newscrawl.processes.child import Child


@dataclass(frozen=True, slots=True)
class VideoRequest:
    """The page whose videos are wanted, and the rules for downloading them."""

    url: str
    # The hosts that may be at private addresses.
    trusted: list[str]
    user_agent: str
    check_certificate: bool
    delay: float
    patience: float
    max_size: int
    format: str | None


@dataclass(frozen=True, slots=True)
class VideoFailure:
    """Why some of a page's videos are missing. If it is temporary, another try may do better."""

    cause: str
    is_temporary: bool = False


async def download(order: VideoRequest, folder: Path, time_limit: float) -> VideoFailure | None:
    # The request is a message and the folder is the current one, so neither can be read as an option.
    child = Child("newscrawl.videos.yt_dlp_main", own_session=True, folder=folder, is_silent=True)
    # On Windows, the event loop that Twisted needs cannot wait on a pipe.
    thread = ThreadPoolExecutor(1, "video")
    try:
        async with asyncio.timeout(time_limit):
            return await asyncio.wrap_future(thread.submit(_ask, child, order))
    except TimeoutError:
        return VideoFailure(f"took over {time_limit:g} seconds", is_temporary=True)
    finally:
        end_with_helpers(child.process.pid)
        closing = thread.submit(child.close)
        thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))


def _ask(child: Child, order: VideoRequest) -> VideoFailure | None:
    child.send(order)
    try:
        failure: VideoFailure | None = child.receive()
    except EOFError:
        return VideoFailure("yt-dlp crashed", is_temporary=True)
    return failure


def end_with_helpers(pid: int) -> None:
    """yt-dlp may have started ffmpeg."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)
