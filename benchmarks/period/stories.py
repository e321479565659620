"""A year of invented stories, and the month of them that the tools are asked for."""

import calendar
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from random import Random

from benchmarks.period.languages import Language

DAYS = 365
STORIES = 550
AUTHORS = 7


@dataclass(frozen=True)
class Period:
    """The wanted month, and the day on which the sites are seen."""

    first: date
    today: date

    @property
    def last(self) -> date:
        return self.first.replace(day=calendar.monthrange(self.first.year, self.first.month)[1])

    @property
    def days(self) -> set[date]:
        return {self.first + timedelta(at) for at in range(self.last.day)}


@dataclass(frozen=True, eq=False)
class Story:
    """One story. Its time is on the publisher's clock."""

    number: int
    slug: str
    title: str
    standfirst: str
    paragraphs: list[str]
    published: datetime
    section: str
    tags: list[str]
    author: str

    @property
    def day(self) -> date:
        return self.published.date()


def slug_of(text: str) -> str:
    """The Latin letters and digits of a text, joined by hyphens."""
    return "-".join(
        re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode())
    )


class Writer:
    """Makes up names and sentences in one language."""

    def __init__(self, language: Language, random: Random) -> None:
        self._language, self._random = language, random
        self._syllables = language.syllables.split("|")

    def name(self) -> str:
        return "".join(self._random.choices(self._syllables, k=3)).title()

    def headline(self) -> str:
        space = " " * (self._language.code != "ja")
        return self._phrase(self._language.subjects) + space + self._phrase(self._language.predicates)

    def sentence(self) -> str:
        words = self._language
        subject, predicate, tail = map(self._phrase, (words.subjects, words.predicates, words.tails))
        return words.sentence.format(subject=subject, predicate=predicate, tail=tail)

    def paragraphs(self, count: int) -> list[str]:
        return [" ".join(self.sentence() for _ in range(self._random.randint(2, 3))) for _ in range(count)]

    def _phrase(self, phrases: str) -> str:
        name = self.name()
        return self._random.choice(phrases.split("|")).format(
            n=name, p=name[::-1].title(), k=self._random.randint(5, 990)
        )


def year_of_stories(language: Language, random: Random, today: date) -> list[Story]:
    """Stories up to yesterday, newest first. Weekends are quiet, and some days have none."""
    writer, zone = Writer(language, random), timezone(timedelta(hours=language.hours_from_utc))
    days = [today - timedelta(back) for back in range(1, DAYS + 1)]
    busy = random.choices(days, [1 if day.weekday() > 4 else 3 for day in days], k=STORIES - 2)
    times = [datetime.combine(day, time(6), zone) + timedelta(seconds=random.randrange(16 * 3600)) for day in busy]
    times += [datetime.combine(days[0], time(hour, 5), zone) for hour in (9, 14)]
    authors = [f"{writer.name()} {writer.name()}" for _ in range(AUTHORS)]
    stories: dict[str, Story] = {}
    number = random.randrange(10_000, 900_000)
    for published in sorted(times):
        number += random.randint(1, 40)
        while (title := writer.headline()) in stories:
            pass
        stories[title] = Story(
            number=number,
            slug=slug_of(title) if language.syllables.isascii() else f"{random.getrandbits(40):010x}",
            title=title,
            standfirst=writer.sentence(),
            paragraphs=writer.paragraphs(random.randint(4, 8)),
            published=published,
            section=random.choices(language.sections.split("|"), [6, 4, 3, 3, 1])[0],
            tags=random.sample(language.tags.split("|"), 2),
            author=random.choice(authors),
        )
    return list(reversed(stories.values()))
