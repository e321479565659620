"""OPML, in which feed readers export their subscriptions."""

import re
from html import unescape
from pathlib import Path

from lxml import etree

from newscrawl.discovery.decoding import decoded, repaired
from newscrawl.importers.imported import Imported
from newscrawl.text import single_spaced


def import_file(path: Path) -> Imported:
    # Many exporters leave the & of a URL as it is, or use HTML's entities in a title.
    text = repaired(decoded(path.read_bytes(), None))
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise ValueError(f"is not well-formed XML: {error.msg}") from None
    if etree.QName(root).localname.lower() != "opml":
        raise ValueError("is XML, but not OPML")
    imported = Imported()
    for outline in root.iter("{*}outline"):
        attributes = {str(name).lower(): single_spaced(str(value)) for name, value in outline.items()}
        name = single_spaced(unescape(attributes.get("title") or attributes.get("text", "")))
        named = {"name": name} if name else {}
        if feed := attributes.get("xmlurl"):
            imported.entries.append({**named, "url": re.sub(r"^feed:(?://)?", "", feed), "crawler": "RssCrawler"})
        elif attributes.get("type") == "include" or attributes.get("url", "").endswith(".opml"):
            imported.left_out.append(f"{name or 'an outline'} is another OPML file; download it, and import it too")
        elif page := attributes.get("htmlurl") or attributes.get("url"):
            imported.entries.append({**named, "url": page})
        elif len(outline) == 0:
            imported.left_out.append(f"{name or 'an outline'} has no address")
    return imported
