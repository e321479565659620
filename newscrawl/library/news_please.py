"""Lets a news-please script change only its import."""

from newscrawl.library.extracting import from_html
from newscrawl.library.warc import from_warc
from newscrawl.library.web import from_file, from_url, from_urls


class NewsPlease:
    """The library's functions, under the name by which news-please offers them."""

    from_file = staticmethod(from_file)
    from_html = staticmethod(from_html)
    from_url = staticmethod(from_url)
    from_urls = staticmethod(from_urls)
    from_warc = staticmethod(from_warc)
