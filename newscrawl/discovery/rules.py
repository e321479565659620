"""The user's rules on which URLs a site's crawl may request and store."""

from dataclasses import dataclass

from newscrawl.discovery.patterns import Pattern
from newscrawl.drops import Drop, Reason
from newscrawl.urls import path_of


@dataclass(frozen=True, slots=True)
class UrlRules:
    """A site's patterns and texts for the URLs to ignore, exclude and include."""

    ignored_extensions: Pattern | None = None
    ignore: Pattern | None = None
    include: tuple[Pattern, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()

    def forbids(self, url: str, is_downloaded: bool = True) -> Drop | None:
        """Why `url` is to be left alone, if it is. Its extension matters only if it would be downloaded."""
        path = path_of(url)
        _, dot, extension = path.partition("?")[0].rpartition(".")
        if dot and is_downloaded and self.ignored_extensions and self.ignored_extensions.match(extension):
            return Drop(Reason.IGNORED, f"ignore_file_extensions lists .{extension}")
        if self.ignore and (self.ignore.match(url) or self.ignore.match(path)):
            return Drop(Reason.IGNORED, f"matches ignore_regex {self.ignore.text}")
        for pattern in self.exclude:
            if pattern.search(url):
                return Drop(Reason.IGNORED, f"matches exclude {pattern.text}")
        return self.filters_out(url)

    def filters_out(self, url: str) -> Drop | None:
        """By `positive` and `negative` alone, which can judge any text."""
        for text in self.negative:
            if text in url:
                return Drop(Reason.IGNORED, f"holds the negative {text}")
        if self.positive and not any(text in url for text in self.positive):
            return Drop(Reason.IGNORED, f"holds none of the positive {', '.join(self.positive)}")
        return None

    def omits(self, *urls: str) -> Drop | None:
        """Why a page known by these URLs must not be stored. A recursive crawl may still pass through it."""
        if not self.include or any(pattern.search(url) for pattern in self.include for url in urls):
            return None
        return Drop(Reason.NOT_INCLUDED, f"matches none of include {', '.join(each.text for each in self.include)}")
