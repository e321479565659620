"""Find, extract, filter and store news articles. docs/library.md is the reference."""

from newscrawl.drops import Reason
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.library.extracting import from_html, next_page
from newscrawl.library.messages import FetchError
from newscrawl.library.news_please import NewsPlease
from newscrawl.library.warc import from_warc
from newscrawl.library.web import close, crawl, discover, from_file, from_url, from_urls
from newscrawl.records import Article, Link
from newscrawl.version import __version__

__all__ = [
    "Article",
    "ConfigError",
    "FetchError",
    "Link",
    "NewsPlease",
    "NewscrawlError",
    "Reason",
    "__version__",
    "close",
    "crawl",
    "discover",
    "from_file",
    "from_html",
    "from_url",
    "from_urls",
    "from_warc",
    "next_page",
]
