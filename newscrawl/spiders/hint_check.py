"""Checks the dates by which links and sitemaps were ruled out against the dates of their pages."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.hints import Hint, HintKind
from newscrawl.discovery.survey import SAMPLES, HintFamily, Sample, Survey
from newscrawl.drops import Drop
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Link
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.sampler import Sampler
from newscrawl.urls import path_of

logger = logging.getLogger(__name__)

# One page's date may have been misread, and distrust can cost a download of the whole site.
CONVINCING_ERRORS = 2
MOST_FAMILIES = 20
_NO_STORIES = re.compile(r"(?<![a-z])(?:pages?|categor|tags?|authors?|users?|taxonom|static|sections?)")


@dataclass(frozen=True, slots=True)
class Verdicts:
    """The families of hints that have been checked."""

    right: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)


_VERDICTS = SiteRecords("hints", Verdicts)


async def recall_wrong_hints(sources: ListingReader) -> None:
    if sources.site.window.start or sources.site.window.end:
        verdicts = await sources.context.ledger.call(_VERDICTS.recall, sources.site_id, "")
        sources.hints.wrong.update(verdicts.wrong if verdicts else ())


class HintCheck:
    """Samples each family of hints once. `sources.hints.wrong` gains those that prove wrong."""

    def __init__(self, sources: ListingReader, sampler: Sampler) -> None:
        self._sources, self._sampler, self._ledger = sources, sampler, sources.context.ledger

    async def check_links(self, survey: Survey) -> bool:
        """Whether any hints proved wrong. The links that they had ruled out have then been visited."""
        checked, has_errors = await self._checked(), False
        doubted = [(name, each) for name, each in survey.families.items() if name not in checked and each.samples()]
        for name, family in sorted(doubted, key=lambda pair: -pair[1].counts.total())[:MOST_FAMILIES]:
            has_errors |= await self._judge(name, await self._errors_in(family) >= CONVINCING_ERRORS)
        # Also after a kill that came between the verdict and the visits.
        if self._sources.hints.wrong:
            await self._sampler.reopen_ruled_out()
        return has_errors

    async def check_sitemaps(self) -> bool:
        """Whether an index proved wrong about when its sitemaps last changed."""
        checked, has_errors = await self._checked(), False
        for name, skipped in list(self._sources.hints.skipped_sitemaps.items())[:MOST_FAMILIES]:
            is_confirmed = self._sources.hints.confirmed_sitemaps.get(name)
            if not (name in checked or is_confirmed or _NO_STORIES.search(path_of(skipped.url).lower())):
                has_errors |= await self._judge(name, is_confirmed is False or await self._is_misdated(skipped))
        return has_errors

    async def _errors_in(self, family: HintFamily) -> int:
        samples = family.samples()
        wrong = await self._wrong_among(samples)
        if len(wrong) == 1:
            wrong += await self._wrong_among(
                [each for each in family.nearest(wrong[0]) if each not in samples][:SAMPLES]
            )
        return len(wrong)

    async def _wrong_among(self, samples: Sequence[Sample]) -> list[Hint]:
        wrong = []
        for link, hint in samples:
            if (published := await self._sampler.date_of(link)) and not hint.allows(published):
                wrong.append(hint)
        return wrong

    async def _is_misdated(self, sitemap: Link) -> bool:
        assert sitemap.modified
        hint = Hint(HintKind.MODIFIED, sitemap.modified)
        try:
            listing = await self._sources.parsed(await self._sources.fetch(sitemap.url), parse_listing)
        except Drop as drop:
            if drop.temporary:
                raise
            return False
        listed = [*listing.links, *listing.children]
        dates = [moment for each in listed if (moment := each.published or each.modified)]
        if not all(map(hint.allows, dates)):
            return True
        # Its links may be stamped as wrongly as it is. The newest is at one end or the other.
        ends = {each.url: each for each in (*listing.links[:1], *listing.links[-1:])}
        return bool(await self._wrong_among([(each, hint) for each in ends.values()]))

    async def _checked(self) -> set[str]:
        verdicts = await self._verdicts()
        return {*verdicts.right, *verdicts.wrong}

    async def _verdicts(self) -> Verdicts:
        return await self._ledger.call(_VERDICTS.recall, self._sources.site_id, "") or Verdicts()

    async def _judge(self, name: str, is_wrong: bool) -> bool:
        verdicts = await self._verdicts()
        (verdicts.wrong if is_wrong else verdicts.right).append(name)
        await self._ledger.call(_VERDICTS.remember, self._sources.site_id, "", verdicts)
        if is_wrong:
            logger.info('%s: the pages contradict "%s", so that rules no link out', self._sources.site.name, name)
            self._sources.hints.wrong.add(name)
        return is_wrong
