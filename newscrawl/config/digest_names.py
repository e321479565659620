"""The digests that a site key can belong to. Each key names its own in its annotation, or says why it has none."""

from dataclasses import dataclass
from enum import Enum
from functools import cache

from newscrawl.config.model import Model


class Digest(Enum):
    """A part of a site's configuration. The comments say what the next run does when the part has changed."""

    # Clears the queue, and reads every listing afresh.
    SOURCE = "source"
    # Reconsiders the links that URL rules dropped.
    LINKS = "links"
    # Reconsiders the links that robots.txt forbade.
    ROBOTS = "robots"
    # Counts towards the limit from zero, even after an unfinished run.
    LIMIT = "limit"
    # Reconsiders the links that were dropped for their date.
    DATES = "dates"
    # Fetches again the pages that were judged to be no article.
    HEURISTICS = "heuristics"
    # Fetches again the pages that were dropped for what extraction found in them.
    READING = "reading"
    # Fetches again the pages that a pipeline dropped.
    PIPELINES = "pipelines"
    # Tries again the links that failed.
    ACCESS = "access"
    # Together with ACCESS, fetches partial articles again.
    HEADERS = "headers"
    # Checks whether a page's different title or text comes from the new settings, before calling it a new version.
    EXTRACTION = "extraction"


@dataclass(frozen=True, slots=True)
class NoDigest:
    """Marks a key whose change calls for no link to be looked at again."""

    reason: str


@cache
def keys_in(model: type[Model], digest: Digest) -> frozenset[str]:
    """The keys of `model` that declare `digest`."""
    return frozenset(name for name, field in model.model_fields.items() if digest in field.metadata)
