"""Invented pages that sites show in place of articles, in languages that no word list of the product has."""

from html import escape

from support.pages import headline

MENU = "".join(f'<a href="/section-{number}">Section {number}</a>' for number in range(12))
WALLS = {
    "Hungarian maintenance": (
        "Karbantartás miatt zárva",
        "Rendszereinket fejlesztjük, hogy jobban kiszolgálhassuk olvasóinkat. Hamarosan újra elérhetők leszünk.",
    ),
    "Greek robot check": (
        "Έλεγχος ασφαλείας",
        "Ελέγχουμε το πρόγραμμα περιήγησής σας πριν από την είσοδο στον ιστότοπο. Διαρκεί λίγα δευτερόλεπτα.",
    ),
    "Japanese outage": (
        "ただいまアクセスが集中しています",
        "現在サーバーが大変混み合っております。恐れ入りますが、しばらく時間をおいてから再度お試しください。",
    ),
}
WITHDRAWN = (
    "Tämä juttu on poistettu, koska uutistoimiston käyttöoikeus on päättynyt. Pahoittelemme aiheutunutta haittaa."
)
LOCKED = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'


def notice(title, text, menu=MENU):
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title></head>'
        f"<body><nav>{menu}</nav><main><h1>{title}</h1><p>{text}</p></main></body></html>"
    )


def story(title, *paragraphs, published="2024-03-05T09:00:00+01:00", head=""):
    """An article's page with exactly this text."""
    dated = f'<meta property="article:published_time" content="{published}">' if published else ""
    text = "".join(each if each.startswith("<") else f"<p>{each}</p>" for each in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title} | Gazette</title>{dated}{head}'
        f'<meta property="og:type" content="article"></head><body><nav><a href="/">Gazette</a></nav>'
        f"<main><article><h1>{title}</h1>{text}</article></main></body></html>"
    )


def feed_of(web, *items):
    """Serve a feed of (path, title, guid), where the last two may be left out."""
    entries = []
    for item in items:
        path, title, guid = (*((item,) if isinstance(item, str) else item), None, None)[:3]
        named = f'<guid isPermaLink="false">{guid}</guid>' if guid else ""
        title = title or headline(path.rpartition("/")[2])
        entries.append(f"<item><title>{title}</title><link>{escape(web.url(path))}</link>{named}</item>")
    web["/feed"] = (
        f'<?xml version="1.0"?><rss version="2.0"><channel><title>G</title>{"".join(entries)}</channel></rss>'
    )
    return web.url("/feed")
