"""The links of a page that look as if they lead to its site's articles, judged without a request."""

import re

from newscrawl.discovery.decoding import decoded
from newscrawl.discovery.markup import parse_html
from newscrawl.records import Link, Origin
from newscrawl.text import single_spaced
from newscrawl.urls import host_of, is_within, normalise, path_of

# In bytes, a headline is about as long in Chinese as in English.
SHORTEST_HEADLINE = 20
# A slug of four words or more, or an article's number.
_ARTICLE_PATH = re.compile(r"(?:[-_][^\W_]+){3}|\d{5}")


def teasers(body: bytes, url: str, encoding: str | None) -> list[Link]:
    tree = parse_html(decoded(body, encoding))
    base, host = tree.base_url(url), host_of(url)
    menus = {anchor.attr("href") for anchor in tree.select("nav a[href], body > footer a[href]")}
    # A picture and a headline often link to the same article.
    texts: dict[str, str] = {}
    for anchor in tree.select("a[href]:not([rel~=nofollow i], [rel~=tag i], [rel~=author i])"):
        target = None if anchor.attr("href") in menus else normalise(anchor.attr("href") or "", base)
        if target and target != url and is_within(target, host):
            texts[target] = max(texts.get(target, ""), single_spaced(anchor.text), key=len)
    return [
        Link(target, Origin.PAGE, url, text or None, depth=1)
        for target, text in texts.items()
        if len(text.encode()) >= SHORTEST_HEADLINE or _ARTICLE_PATH.search(path_of(target))
    ]
