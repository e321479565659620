"""The base class of a crawler's own site keys."""

from functools import cache
from typing import TYPE_CHECKING, ClassVar

from newscrawl.config.model import Model
from newscrawl.discovery.window import DateWindow
from newscrawl.registry import CRAWLERS, imported

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document
    from newscrawl.records import Article


class CrawlerKeys(Model):
    """A crawler's own site keys, written beside the common ones and found at `site.keys`.

    Each declares its `Digest`, which is `SOURCE` for any key that decides which links are found, or `NoDigest`.
    """

    # An entry that has one of these keys need not name the crawler.
    implied_by: ClassVar[tuple[str, ...]] = ()
    takes_several_urls: ClassVar[bool] = False

    def entry_defaults(self) -> dict[str, object]:
        """Common keys, such as `url`, that follow from these when the entry leaves them out."""
        return {}

    def check(self, window: DateWindow) -> None:
        """Raise `ValueError` if the keys cannot work with the site's dates."""

    def amend(self, document: "Document", article: "Article") -> None:
        """Add to an article after its extraction. It runs in a worker."""


@cache
def keys_by_crawler() -> dict[str, type[CrawlerKeys]]:
    return {name: imported(spec.keys) for name, spec in CRAWLERS.items() if spec.keys}
