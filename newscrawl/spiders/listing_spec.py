"""How one listing is requested and parsed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import Listing
from newscrawl.fetching.reply import RequestSpec


@dataclass(frozen=True, slots=True)
class ListingSpec:
    """`parse` is given the body, the final URL and the declared charset. It runs in a worker, so it must pickle."""

    parse: Callable[[bytes, str, str | None], Listing] = parse_listing
    request_spec: RequestSpec = field(default_factory=RequestSpec)
    # False leaves the links of a polled listing to the crawler, which finds them in `Source.links`.
    queues: bool = True
    # False for an address that is not asked for again, whose record in the ledger would never be read.
    is_remembered: bool = True


# Feeds, sitemaps and pages, told apart by their content.
USUAL_SPEC = ListingSpec()
