"""The interface of every crawler."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    # Worker processes import the parsers in this package, and have no use for the ledger.
    from newscrawl.spiders.listing_reader import ListingReader
    from newscrawl.spiders.reach_back.list_pages import ListPage
    from newscrawl.spiders.sampler import Sampler


class Unsupported(Exception):  # noqa: N818 - the next crawler takes over
    """The site does not offer what this crawler needs. `is_empty` means that it does, but with nothing in it."""

    def __init__(self, reason: str, is_empty: bool = False) -> None:
        super().__init__(reason)
        self.is_empty = is_empty


class Crawler(ABC):
    """Finds links and hands them to `sources`. Downloading, extracting and storing them is not its concern."""

    # Whether the links on each downloaded page are crawled in turn.
    follows_links = False

    def __init__(self, sources: "ListingReader") -> None:
        self.sources = sources
        self.site = sources.site

    @abstractmethod
    async def discover(self) -> None:
        """Queue the site's links, or raise `Unsupported`."""

    async def front_page(self) -> "ListPage | None":
        """The site's front page, if the crawler is meant to have all that lies behind it."""
        return None

    async def reach_back(self, sampler: "Sampler", has_followed_links: bool) -> None:  # noqa: B027 - few can
        """Queue the links of `sources.days.missing`, or raise `Unsupported` to leave those days to the next crawler."""

    async def conclude(self) -> None:  # noqa: B027 - few crawlers need it
        """Called at the end of each run, when its articles are stored."""
