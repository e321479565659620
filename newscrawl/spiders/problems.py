"""Listings that could not be read, and whether that costs a site articles."""

from dataclasses import dataclass, replace
from typing import Self

from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.page_links import title_in
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import ABSENCES, REFUSALS, Reply
from newscrawl.urls import host_of, identity, path_of


@dataclass(frozen=True, slots=True)
class ListingProblem:
    """A listing that should be there, and could not be read."""

    url: str
    drop: Drop
    was_read_before: bool
    is_advertised: bool = False
    # What it was, if it used to deliver and is now something else.
    lost: ListingKind | None = None
    # Whether the site may have given the lost listing up, which is no fault while another works.
    may_be_retired: bool = False

    @property
    def loses_articles(self) -> bool:
        # Pages and robots.txt files go on advertising listings that were given up long ago.
        is_stale = self.is_advertised and not self.was_read_before
        return bool(self.lost) or self.drop.reason is Reason.TOO_LARGE or (self.drop.temporary and not is_stale)

    def with_loss(self, kind: ListingKind, is_given: bool, is_named: bool) -> Self:
        """The same problem, of a listing that used to deliver. `is_given` by the user, `is_named` by the site."""
        drop = self.drop
        if drop.temporary or drop.reason is Reason.TOO_LARGE:
            return self
        leads_home = isinstance(drop, WrongAnswer) and drop.leads_home
        is_gone = drop.status in ABSENCES or drop.reason is Reason.ROBOTS or leads_home
        is_blocked = drop.status in REFUSALS or (is_named and not is_gone)
        return replace(self, lost=kind, may_be_retired=not (is_given or is_blocked))

    def __str__(self) -> str:
        return f"{self.url}: {self.drop}" + (f"; earlier runs could read this {self.lost}" if self.lost else "")


class WrongAnswer(Drop):
    """The server answered with something other than the listing. The detail says with what."""

    def __init__(self, url: str, reply: Reply, complaint: str) -> None:
        is_redirected = identity(reply.url) != identity(url)
        self.leads_home = is_redirected and path_of(reply.url) == "/" and host_of(reply.url) == host_of(url)
        if not reply.body.strip():
            complaint = "the answer is empty"
        elif title := title_in(reply.body, reply.encoding):
            complaint += f'; the page says "{title}"'
        if is_redirected:
            complaint = f"redirects to {'the front page ' * self.leads_home}{reply.url}: {complaint}"
        super().__init__(Reason.UNREADABLE, complaint)
