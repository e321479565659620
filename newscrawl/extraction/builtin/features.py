"""The features of blocks, for the two passes of the body model. A change here needs `python -m training`."""

import numpy as np

from newscrawl.extraction.builtin.cues import cue_columns
from newscrawl.extraction.builtin.lexicon import Runs
from newscrawl.extraction.builtin.measures import TAG_BIT, BlockMeasures, Columns
from newscrawl.extraction.builtin.outline import Numbers, integers
from newscrawl.extraction.builtin.scorer import Floats

_TINY = 1e-3
_PLAUSIBLE = 0.04
_OPENING = 120
_EXCERPT = 30
_TELLING_BITS = np.array([[bit] for bit in TAG_BIT.values()])
_FURNITURE = sum(TAG_BIT[group] for group in ("aside", "nav", "footer", "form", "article", "figure"))


def as_rows(columns: Columns) -> Floats:
    return np.array(list(columns.values()), np.float32).T


def first_pass(measures: BlockMeasures, name_scores: Numbers) -> Floats:
    """A row for each block: its own measures, and those of its neighbours and of the boxes around it."""
    outline = measures.outline
    box, holder, outer = outline.box, outline.holder, outline.outer
    sizes = outline.within(measures.size)
    linked = outline.within(measures.size * measures.linked) / sizes
    images = outline.within(measures.images_before) / outline.count
    columns = {
        "size": measures.size,
        "linked": measures.linked,
        "emphasised": integers(measures.layout.blocks.emphasised) / measures.length,
        "stops": measures.stops,
        "finished": measures.finished,
        "cut_short": measures.cut_short,
        "plain_box": measures.tags[box] == 0,
        "copies": np.bincount(measures.first_copy)[measures.first_copy],
        "is_title": measures.is_title,
        "after_headline": outline.positions - measures.headline,
        "before_headline": outline.positions < measures.headline,
        "images_before": measures.images_before,
        "previous_size": _shifted(measures.size, -1),
        "next_size": _shifted(measures.size, 1),
        "previous_linked": _shifted(measures.linked, -1),
        "next_linked": _shifted(measures.linked, 1),
        "name": name_scores[box],
        "names_above": outline.above(name_scores * outline.steps),
        "worst_name": outline.above(name_scores, np.minimum),
        "holder_size": sizes[holder],
        "outer_size": sizes[outer],
        "holder_blocks": outline.count[holder],
        "outer_blocks": outline.count[outer],
        "holder_linked": linked[holder],
        "outer_linked": linked[outer],
        "holder_images": images[holder],
        "outer_images": images[outer],
    }
    tags = measures.tags_above & _TELLING_BITS != 0
    return np.concatenate([as_rows(columns), tags.T], axis=1)


class Shortlist:
    """The blocks that the first pass did not rule out, with their features for the second."""

    def __init__(self, measures: BlockMeasures, name_scores: Numbers, first_rows: Floats, first: Numbers) -> None:
        self.blocks = blocks = (first >= min(_PLAUSIBLE, first.max())).nonzero()[0]
        indices = blocks.tolist()
        texts = [measures.texts[index] for index in indices]
        self.labels = Runs.of(measures.nearest_names(indices))
        self.words = Runs.of([text[:_OPENING] for text in texts])
        mass = first * first * np.minimum(measures.size, 600)
        self._shares = mass[blocks] / (mass.sum() + _TINY)
        wording = cue_columns(texts) | _declared(measures, texts, self._shares)
        self.points_elsewhere = (wording["related"] > 0) & (measures.linked[blocks] > 0.5)
        """Lines such as "Read more: ...", which some labels count as text although it is another article's."""
        context = as_rows(_neighbours(first) | _around(measures, mass, name_scores))
        self._rows = [first_rows[blocks], context[blocks], as_rows(wording)]

    def rows(self, label_lexicon: Numbers, word_lexicon: Numbers) -> Floats:
        labels, words = self.labels.scores(label_lexicon), self.words.scores(word_lexicon)
        columns = {
            "labels": labels,
            "words": words,
            "labels_vs_body": labels - labels.dot(self._shares),
            "words_vs_body": words - words.dot(self._shares),
            "previous_words": _shifted(words, -1),
            "next_words": _shifted(words, 1),
        }
        return np.concatenate([*self._rows, as_rows(columns)], axis=1)


def _declared(measures: BlockMeasures, texts: list[str], shares: Numbers) -> Columns:
    """Whether the page calls itself news, and whether its description and the body in its JSON-LD have each text."""
    body, description = measures.stated_body, measures.description
    stated = np.zeros(len(texts), bool)
    if body:
        stated[:] = [text[:_EXCERPT] in body or text[-_EXCERPT:] in body for text in texts]
    # A stated body that lacks most of the text is a summary, and its silence means nothing.
    is_whole = shares.dot(stated) > 0.5
    return {
        "is_news": np.full(len(texts), measures.is_news),
        "stated": stated & is_whole,
        "left_out": ~stated & is_whole,
        "described": np.array([len(text) > _EXCERPT and text[:_EXCERPT] in description for text in texts]),
    }


def _neighbours(first: Numbers) -> Columns:
    return {"first": first, "previous": _shifted(first, -1), "next": _shifted(first, 1), "later": _shifted(first, 2)}


def _around(measures: BlockMeasures, mass: Numbers, name_scores: Numbers) -> Columns:
    """Where each block stands relative to the mass of likely body text, and to the container with most of it."""
    outline = measures.outline
    box, holder, outer = outline.box, outline.holder, outline.outer
    total = mass.sum() + _TINY
    share = mass / total
    shares = outline.within(share)
    boxes = len(shares)
    own_text = (measures.tags[box] == 0) & (outline.count[box] > 1)
    direct = np.bincount(np.where(own_text, box, holder), share, boxes)
    container = int((direct + np.bincount(outer, share, boxes) / 3).argmax())
    apart = ~outline.around(container)
    before = np.add.accumulate(share) - share
    sizes_before = np.add.accumulate(measures.size)
    depth = outline.above(outline.steps)
    shared_depth = depth - outline.above(outline.steps * apart)
    holds_headline = outline.around(box[measures.headline])
    depth_with_headline = outline.above(outline.steps * (holds_headline & (shares > 0.3)))
    return {
        "total_mass": np.full(len(mass), total),
        "box_share": shares[box],
        "holder_share": shares[holder],
        "holder_direct": direct[holder] / (direct.max() + _TINY),
        "outer_share": shares[outer],
        "far_share": shares[outline.wider[outer]],
        "tag_path_share": np.bincount(measures.tag_path, share)[measures.tag_path],
        "name_path_share": np.bincount(measures.name_path, share)[measures.name_path],
        "share_before": before,
        "mass_after": (1 - before - share) * total,
        "mass_since_headline": (before - before[measures.headline]) * total,
        "size_since_headline": sizes_before - measures.size - sizes_before[measures.headline],
        "container_share": np.full(len(mass), shares[container]),
        "steps_up": shared_depth.max() - shared_depth,
        "depth_vs_mass": depth - depth.dot(share),
        "worst_name_apart": outline.above(name_scores * apart, np.minimum),
        "tags_apart": outline.above(np.sign(measures.tags & _FURNITURE) * apart),
        "headline_box_share": outline.above(np.where(holds_headline, shares, 1), np.minimum),
        "steps_from_headline": depth_with_headline.max() - depth_with_headline,
    }


def _shifted(values: Numbers, step: int) -> Numbers:
    """Each block's neighbour `step` blocks on, or zero at the page's edge."""
    result = np.zeros(len(values))
    if step > 0:
        result[:-step] = values[step:]
    else:
        result[-step:] = values[:step]
    return result
