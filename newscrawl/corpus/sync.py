"""Brings stores up to what is already crawled."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError
from newscrawl.ledger.opening import exclusive, require_ledger
from newscrawl.storage.lookup import described, named_stores, open_store
from newscrawl.storage.refill import Filled, refill


def sync(configuration: Configuration, words: Sequence[str]) -> Iterator[tuple[str, Filled]]:
    """Each store's description and counts, as soon as it is done."""
    if not (names := named_stores(words, configuration.stores)):
        raise ConfigError("ITEM_PIPELINES has no store; add one, or name it, as in `newscrawl sync mysql`")
    require_ledger(configuration)
    # A crawl beside it could archive a version at the moment that it is written here.
    with exclusive(configuration) as ledger, ExitStack() as opened:
        stores = {name: opened.enter_context(open_store(name, configuration)) for name in names}
        for name, store in stores.items():
            yield described(name, configuration), refill(name, store, ledger, configuration)
