"""Inputs for `growth`. Each function fills an empty folder with one that is `size` large in a single way.

The text is Cyrillic and accented, and the pages are laid out in tables, because no other benchmark has either.
"""

import gzip
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count
from pathlib import Path
from random import Random

from sqlalchemy import insert, update

from benchmarks import rig
from benchmarks.invented_corpus import store
from newscrawl.ledger import schema
from newscrawl.ledger.database import Ledger
from newscrawl.records import Article

COMMON_WORD = "гавань"
_LETTERS = ("абвгдеклмнопрстуяй", "aeiouäöéklmnprstß")
_WORDS = [COMMON_WORD, *("".join(Random(at).choices(_LETTERS[at % 2], k=3 + at % 7)) for at in range(20_000))]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_FIRST_DAY = datetime(2015, 1, 1, 9, tzinfo=UTC)


def sites(folder: Path, size: int) -> None:
    _corpus(folder, (_article(at, _text(at, 1), f"site-{at % size}.example") for at in range(3 * size)))
    entries = "".join(f'  {{\n    url: "https://site-{at}.example/"\n    limit: 9\n  }}\n' for at in range(size))
    (folder / "input_data.hjson").write_text(f"base_urls: [\n{entries}]\n")
    with Ledger(folder) as ledger, ledger.transaction() as connection:
        connection.execute(update(schema.sites).values(crawler="RssCrawler", last_run=1.7e9, last_success=1.7e9))


def articles(folder: Path, size: int) -> None:
    _corpus(folder, (_article(at, _text(at, 6)) for at in range(size)))


def saved_pages(folder: Path, size: int) -> None:
    articles(folder, size)
    (folder / "data").mkdir()
    for at in range(size):
        (folder / "data" / f"{at}.html").write_bytes(page(at, 6))


def versions(folder: Path, size: int) -> None:
    """A live blog that shows its last ten entries."""
    entries = [_text(at, 1) for at in range(size + 10)]
    _corpus(folder, (_article(0, "\n".join(entries[at : at + 10]), version=at + 1) for at in range(size)))


def copies(folder: Path, size: int) -> None:
    story = _text(0, 6)
    _corpus(folder, (_article(at, f"{_text(at, 1)[:80]}\n{story}", f"site-{at % 40}.example") for at in range(size)))


def links(folder: Path, size: int) -> None:
    articles(folder, 1)
    shared = {"site_id": 1, "origin": "page", "found_at": 1.7e9, "depth": 1, "fate": schema.Fate.QUEUED}
    rows = [
        shared | {"key": at, "position": at, "url": f"https://site-0.example/{at}", "modified": str(_day(at))}
        for at in range(size)
    ]
    with Ledger(folder) as ledger, ledger.transaction() as connection:
        connection.execute(insert(schema.links), rows)


def sentences(folder: Path, size: int) -> None:
    """One article with no paragraph break, and a second version with an edit in every third sentence."""
    old = [COMMON_WORD, *_text(0, size, 12).split("\n")]
    new = [each.replace(" ", " neu ", at % 3 == 1) for at, each in enumerate(old)]
    _corpus(folder, (_article(0, " ".join(text), version=number) for number, text in enumerate((old, new), 1)))


def paragraphs(folder: Path, size: int) -> None:
    (folder / "page.html").write_bytes(page(0, size))


def teasers(folder: Path, size: int) -> None:
    (folder / "page.html").write_bytes(page(0, 6, [f"/news/{at}" for at in range(size)]))


def feeds(folder: Path, size: int) -> None:
    """All on one host, as those of a feed service are."""
    outlines = "".join(f'<outline text="News" xmlUrl="https://feeds.example/rss?id={at}"/>' for at in range(size))
    (folder / "feeds.opml").write_text(f'<opml version="2.0"><body>{outlines}</body></opml>')
    (folder / "input_data.hjson").write_text(
        rig.site_list({"url": f"https://feeds.example/rss?id={at}"} for at in range(size))
    )


def records(folder: Path, size: int) -> None:
    with (folder / "pages.warc.gz").open("wb") as file:
        for at in range(size):
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page(at, 6)
            head = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://site-0.example/news/{at}\r\n"
                "WARC-Date: 2024-03-05T09:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n"
                f"Content-Length: {len(block)}\r\n\r\n"
            )
            file.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 1))


def hosts(folder: Path, size: int) -> None:
    served = [_served(folder) for _ in range(size)]
    urls = [site.url + site.publish(iter([page(at, 6)]), 1)[0] for at, site in enumerate(served)]
    (folder / "urls.txt").write_text("\n".join(urls))


def linked_pages(folder: Path, size: int) -> None:
    """The first of `urls.txt` leads to the others, by way of each page's links to two more."""
    site = _served(folder)
    onward = ([f"/{rig.page_path(each)}" for each in (2 * at + 1, 2 * at + 2) if each < size] for at in count())
    paths = site.publish(map(page, count(), [6] * size, onward), size)
    site.link_to(paths[:1])
    (folder / "urls.txt").write_text("\n".join(site.url + path for path in paths))
    (folder / "site.txt").write_text(site.url)


def feed_entries(folder: Path, size: int) -> None:
    site = _served(folder)
    entries = "".join(
        f'<entry><title>{_text(at, 1, 8)}</title><link href="/news/{at}"/><published>{_day(at).isoformat()}</published>'
        "</entry>"
        for at in range(size)
    )
    site.put("feed.xml", f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>{entries}</feed>')
    (folder / "site.txt").write_text(f"{site.url}feed.xml")


def _served(folder: Path) -> rig.Site:
    """nginx serves from the folder above."""
    return rig.Site(folder.parent, len(list(folder.parent.glob("www/*"))))


def _corpus(folder: Path, stored: Iterable[Article]) -> None:
    (folder / "input_data.hjson").write_text(rig.site_list([{"url": "https://site-0.example/"}]))
    with Ledger(folder) as ledger:
        store(ledger, stored)


def _article(number: int, text: str, site: str = "site-0.example", version: int = 1) -> Article:
    url, day = f"https://{site}/news/{number}", _day(number)
    return Article(
        url=url, site=site, title=text[:60], maintext=text, date_publish=day, date_download=day, version=version
    )


def _day(number: int) -> datetime:
    return _FIRST_DAY + timedelta(days=number * 7919 % 3650)


def _text(seed: int, lines: int, words: int = 50) -> str:
    choices = Random(seed).choices
    return "\n".join(" ".join(choices(_WORDS, cum_weights=_WEIGHTS, k=words)).capitalize() + "." for _ in range(lines))


def page(number: int, lines: int, targets: Iterable[str] = ()) -> bytes:
    title, body = _text(number, 1, 8), _text(number, lines).replace("\n", "<br><br>")
    menu = "".join(f'<tr><td><a href="{each}">{_text(at, 1, 6)}</a></td></tr>' for at, each in enumerate(targets))
    return (
        f'<meta charset="utf-8"><meta property="og:type" content="article"><title>{title}</title>'
        f"<table><tr><td><table>{menu}</table></td><td><h1>{title}</h1><font>{body}</font></td></tr></table>"
    ).encode()
