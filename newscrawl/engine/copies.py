"""Learns the forms of a site's copy addresses, and spares the requests for them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from newscrawl.discovery.copy_forms import CopyForm
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.stand_ins import SENTENCE
from newscrawl.ledger import queue
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Article, Link
from newscrawl.words import is_shorter_than

# So many addresses of a form must have given their original's text, and none another.
CONVINCING_COPIES = 3
MOST_TWINS = 4
MOST_PAGES_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class LearnedForms:
    """The forms that a site's pages have borne out, and those that any has contradicted."""

    right: list[CopyForm] = field(default_factory=list)
    wrong: list[CopyForm] = field(default_factory=list)


_FORMS = SiteRecords("copy forms", LearnedForms)


class CopyFilter:
    """Compares the pages of one run. A copy is left out only while its original is a link that has not failed."""

    def __init__(self, ledger: Ledger, site_id: int) -> None:
        self._ledger, self._site_id = ledger, site_id
        self._forms: LearnedForms | None = None
        self._votes: Counter[CopyForm] = Counter()
        # The hash of each page's longest line, and the first addresses that gave each.
        self._texts: dict[str, int] = {}
        self._addresses: defaultdict[int, list[str]] = defaultdict(list)

    async def rejection(self, link: Link) -> Drop | None:
        if not link.is_judged:
            return None
        for original in filter(None, (form.original_of(link.url) for form in (await self._learned()).right)):
            may_deliver: bool = await self._ledger.call(queue.may_deliver, self._site_id, original)
            if may_deliver:
                return Drop(Reason.COPY, f"has the form of the site's copies, and its original is {original}")
        return None

    async def note_page(self, url: str, article: Article) -> None:
        line = max((article.maintext or "").split("\n"), key=len)
        if is_shorter_than(line, SENTENCE):
            return
        if len(self._texts) >= MOST_PAGES_REMEMBERED:
            self._texts.clear()
            self._addresses.clear()
        text = self._texts[url] = hash(line)
        twins = self._addresses[text]
        for form in {CopyForm.between(twin, url) for twin in twins if twin != url}:
            forms = await self._learned()
            if form and form not in (*forms.right, *forms.wrong):
                self._votes[form] += 1
                if self._votes[form] >= CONVINCING_COPIES:
                    await self._remember(LearnedForms([*forms.right, form], forms.wrong))
        twins[MOST_TWINS - 1 :] = [url]
        for form in list(self._votes):
            others = (form.original_of(url), form.copy_of(url))
            if any(self._texts.get(each, text) != text for each in others if each):
                self._votes.pop(form, None)
                forms = await self._learned()
                await self._remember(LearnedForms([each for each in forms.right if each != form], [*forms.wrong, form]))

    async def copies_of(self, url: str) -> list[str]:
        return [copy for form in (await self._learned()).right if (copy := form.copy_of(url))]

    async def _learned(self) -> LearnedForms:
        if self._forms is None:
            recalled = await self._ledger.call(_FORMS.recall, self._site_id, "")
            self._forms = self._forms or recalled or LearnedForms()
        return self._forms

    async def _remember(self, forms: LearnedForms) -> None:
        self._forms = forms
        await self._ledger.call(_FORMS.remember, self._site_id, "", forms)
