"""`ITEM_PIPELINES`: which steps an article passes through, and in what order."""

from collections.abc import Mapping

from newscrawl.names import choose, choose_or_import, load
from newscrawl.registry import FILE_STORES, STORES

PREFIX = "newscrawl.pipelines."
EXTRACTOR, DATE_FILTER = "ArticleMasterExtractor", "DateFilter"
# No user lists it: `with_reservation` finds its place.
RESERVATION = "Reservation"
BUILT_IN = (EXTRACTOR, DATE_FILTER, *STORES)
DEFAULT_PIPELINES = (EXTRACTOR, DATE_FILTER, *FILE_STORES)
_STORE_METHODS = ("open", "write", "close")


def in_order(pipelines: object) -> object:
    """Built-in names and dotted paths, first to last. Extraction and the date filter are always among them."""
    if isinstance(pipelines, list | tuple):
        pipelines = {name: position for position, name in enumerate(pipelines)}
    if not isinstance(pipelines, Mapping):
        raise ValueError("expected {'newscrawl.pipelines.NAME': position, ...}; is a bracket, quote or comma missing?")
    positions = {_name(str(name)): position for name, position in pipelines.items() if position is not None}
    for name, position in positions.items():
        if not isinstance(position, int | float):
            raise ValueError(f"the position of {name} must be a number, or None to leave it out")
    names = sorted(positions, key=positions.__getitem__)
    if EXTRACTOR not in names:
        names.insert(0, EXTRACTOR)
    if DATE_FILTER not in names:
        names.insert(names.index(EXTRACTOR) + 1, DATE_FILTER)
    ours = [name for name in names if name in BUILT_IN or is_store(name)]
    for position, name in enumerate((EXTRACTOR, DATE_FILTER)):
        if ours[position] != name:
            raise ValueError(f"{name} must run before {ours[position]}; give it a lower number")
    return tuple(names)


def with_reservation(names: tuple[str, ...]) -> tuple[str, ...]:
    """Only new text reaches the stores or, without any, the user's own pipelines behind the date filter."""
    if RESERVATION in names:
        return names
    place = next((place for place, name in enumerate(names) if is_store(name)), names.index(DATE_FILTER) + 1)
    return (*names[:place], RESERVATION, *names[place:])


def is_store(name: str) -> bool:
    """Whether a pipeline's name is a built-in store's, or the dotted path of a user's `Store`."""
    if "." not in name:
        return name in STORES
    kind = load("pipeline", name)
    return not hasattr(kind, "process_item") and all(hasattr(kind, method) for method in _STORE_METHODS)


def _name(name: str) -> str:
    if name.lower().startswith(PREFIX):
        return choose("pipeline", name[len(PREFIX) :], BUILT_IN)
    return choose_or_import("pipeline", name, BUILT_IN)
