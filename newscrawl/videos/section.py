"""The `[Video]` section."""

from newscrawl.config.model import Model
from newscrawl.config.values import Count, Line, PositiveSeconds, Size


class VideoSection(Model):
    """Where videos are saved, and the limits on their downloads."""

    directory: Line = "videos"
    parallel: Count = 2
    timeout: PositiveSeconds = 1800
    max_size: Size = 2 * 10**9
    format: Line | None = None
