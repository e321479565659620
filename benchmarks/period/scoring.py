"""Compares what a tool stored with the truth, and newscrawl's figures with its targets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.period.serving import Site
from benchmarks.period.stories import Period

LEAST_WHOLE = 0.99
MOST_EXTRAS = 0.005
MOST_REQUESTS_A_STORY = 4


@dataclass
class Score:
    """How one tool did on one site. The lists hold lines for `--explain`."""

    site: Site
    tool: str
    wanted: int
    missed: list[str]
    twice: list[str]
    extras: list[str]
    requests: int
    wasted: list[str]
    exit: int = 0
    seconds: float = 0
    rerun: int | None = None
    days_not_reached: int = 0
    faults: list[str] = field(default_factory=list)

    @property
    def whole(self) -> int:
        return self.wanted - len(self.missed)


def score(site: Site, tool: str, period: Period, articles: list[tuple[str, str]]) -> Score:
    """A story is whole if an article from one of its addresses has all its paragraphs. A request is wasted unless it
    is the first to fetch a wanted story."""
    own_paths = {story: path for path, story in reversed(site.addresses.items())}
    wanted = {story: own_paths[story] for story in site.stories if period.first <= story.day <= period.last}
    times, whole, extras = Counter(), set(), []
    for url, text in articles:
        story = site.story_at(url)
        if story not in wanted:
            extras.append(f"{url} ({story.day if story else 'no story'})")
            continue
        times[story] += 1
        letters = "".join(text.split())
        if all("".join(paragraph.split()) in letters for paragraph in story.paragraphs):
            whole.add(story)
    fetched, wasted = set(), []
    for status, url in site.requests:
        # An archive's address ends with the site's.
        story = site.story_at(url[url.rfind("http://") :])
        if status == 200 and story in wanted and story not in fetched:
            fetched.add(story)
        else:
            wasted.append(f"{status} {url}" + (f" ({story.day})" if story else ""))
    missed = [
        f"{path} ({story.day}, {'partial' if times[story] else 'fetched' if story in fetched else 'not fetched'})"
        for story, path in wanted.items()
        if story not in whole
    ]
    twice = [wanted[story] for story, count in times.items() if count > 1]
    return Score(site, tool, len(wanted), missed, twice, extras, len(site.requests), wasted)


def misses(scores: list[Score]) -> Iterator[str]:
    """The targets that newscrawl missed. Shares are of all the sites that offer a way back."""
    ours = [each for each in scores if each.tool == "newscrawl"]
    yield from (f"{each.site.name}: {fault}" for each in ours for fault in each.faults)
    ours = [each for each in ours if each.site.is_reachable]
    wanted = sum(each.wanted for each in ours)
    if (whole := sum(each.whole for each in ours)) < LEAST_WHOLE * wanted:
        yield f"stored {whole} of {wanted} stories whole, which is under {LEAST_WHOLE:.0%}"
    if twice := sum(len(each.twice) for each in ours):
        yield f"stored {twice} stories twice"
    if (extras := sum(len(each.extras) for each in ours)) > MOST_EXTRAS * wanted:
        yield f"stored {extras} extras, which is over {MOST_EXTRAS:.1%}"
    for each in ours:
        if not each.site.has_whole_sitemap and each.requests > MOST_REQUESTS_A_STORY * each.wanted:
            yield f"{each.site.name}: {each.requests} requests, which is over {MOST_REQUESTS_A_STORY} a story"
    # Where the baseline lost the stories, its few requests are no measure.
    baseline = {
        each.site.name: each for each in scores if each.tool == "baseline" and each.whole >= LEAST_WHOLE * each.wanted
    }
    compared = [each for each in ours if each.site.has_whole_sitemap and each.site.name in baseline]
    now, before = sum(each.requests for each in compared), sum(baseline[each.site.name].requests for each in compared)
    has_baseline = any(each.tool == "baseline" and each.site.has_whole_sitemap for each in scores)
    if ours and has_baseline and not compared:
        yield "cannot be compared with the baseline, which stored the month of no site with a whole sitemap"
    if now > before:
        yield f"made {now} requests on the sites with a whole sitemap, where the baseline made {before}"
