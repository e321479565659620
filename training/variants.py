"""Further training pages, made from the real ones. Each stays in the fold of the pages that it borrows from."""

from collections.abc import Iterator, Sequence
from html import escape
from random import Random

from benchmarks.corpus import Label
from newscrawl.text import single_spaced
from training.block_labels import label_page
from training.generated import PageWriter, SourceText
from training.samples import FOLDS, Sample

_DECLARATIONS = 'meta, script[type*="ld+json"], title'


def variants(samples: Sequence[Sample], seed: int = 1) -> Iterator[Sample]:
    random = Random(seed)
    for fold in range(FOLDS):
        articles = [each for each in samples if each.fold == fold and "text" in each.label]
        stories = [story for each in articles if (story := _story(each.label))]
        for sample in articles if stories else ():
            made = [
                ("generated", PageWriter(random, stories).article()),
                ("generated", PageWriter(random, stories).listing()),
                ("generated", PageWriter(random, stories).notice() if random.random() < 0.2 else None),
                ("generated", PageWriter(random, stories).article()),
                ("generated", PageWriter(random, stories).continued()),
                ("shortened", _shortened(sample, random)),
                ("emptied", _emptied(sample, PageWriter(random, stories))),
            ]
            for name, page in made:
                if page:
                    label, html = page
                    # The byte order mark outranks whatever charset the original declared.
                    yield Sample(label | {"set": name, "id": sample.label["id"]}, html.encode("utf-8-sig"), sample.site)


def _story(label: Label) -> SourceText | None:
    paragraphs = [line for line in label["text"].splitlines() if 60 < len(line) < 700]
    return SourceText(label["title"], paragraphs) if len(paragraphs) > 2 and label.get("title") else None


def _shortened(sample: Sample, random: Random) -> tuple[Label, str] | None:
    """A brief item in a real site's template: the article without all but its first few paragraphs."""
    if sample.label["set"] != "fundus" and random.random() < 0.5:
        return None
    document = sample.document()
    if not (page := label_page(sample.label, document)):
        return None
    measures, targets = page.measures, page.targets
    gold = single_spaced(sample.label["text"])
    paragraphs = [i for i in targets.nonzero()[0] if measures.size[i] > 100 and measures.texts[i][:40] in gold]
    if len(paragraphs) < 5:
        return None
    cut = paragraphs[random.randrange(3)] + 1
    for nodes in measures.layout.blocks.nodes[cut : targets.nonzero()[0][-1] + 1]:
        for node in nodes:
            node.data = ""
    text = "\n".join(measures.texts[index] for index in targets[:cut].nonzero()[0])
    label = {"url": sample.label["url"], "title": sample.label["title"], "text": text, "is_article": True}
    return label, document.tree.remove('script[type*="ld+json"]').html


def _emptied(sample: Sample, writer: PageWriter) -> tuple[Label, str] | None:
    """A listing in a real site's template: teasers take the place of the headline and the article."""
    document = sample.document()
    if not (page := label_page(sample.label, document)):
        return None
    first, last = page.targets.nonzero()[0][[0, -1]]
    outline = page.measures.outline
    around = (outline.start <= min(first, page.measures.headline)) & (outline.end > last)
    container = page.measures.layout.boxes.element[around.nonzero()[0][-1]]
    label, title, head, main = writer.listing_parts()
    document.tree.remove(_DECLARATIONS)
    container.set_inner_html(main)
    # What the template calls the page and the boxes around the article would be untrue of a listing.
    for element in (container, *container.ancestors):
        for name in ("class", "id", "itemtype"):
            getattr(element, "attrs", {}).pop(name, None)
    document.tree.find("head").set_inner_html(f"<title>{escape(title)}</title>{head}")
    return label, document.tree.html
