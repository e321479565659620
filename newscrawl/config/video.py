"""The `[Video]` section."""

from newscrawl.config.model import Model
from newscrawl.config.values import Count, Line, PositiveSeconds
from newscrawl.config.warc import Size


class VideoSection(Model):
    directory: Line = "videos"
    parallel: Count = 2
    timeout: PositiveSeconds = 1800
    max_size: Size = 2 * 10**9
    format: Line | None = None
