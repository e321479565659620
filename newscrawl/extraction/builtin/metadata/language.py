"""The language of an article. Its text outranks the page's declarations, which templates often leave at English."""

import re

import pycld2

from newscrawl.extraction.builtin.metadata.story import Story

_SAMPLE_LENGTH = 540
_SAMPLED_BLOCKS = 6
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
# CLD2 raises an error on control characters and noncharacters.
_REFUSED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_TWO_LETTER_CODES = {
    "iw": "he", "jw": "jv", "in": "id", "nb": "no", "nn": "no", "fil": "tl", "eng": "en", "deu": "de", "ger": "de",
    "fra": "fr", "fre": "fr", "spa": "es", "por": "pt", "ita": "it", "rus": "ru", "ara": "ar", "zho": "zh", "jpn": "ja",
}  # fmt: skip
# Within each group, a publisher's word is better than detection.
_LOOKALIKES = {code: group for group in ({"bs", "hr", "sr"}, {"id", "ms"}, {"xh", "zu"}) for code in group}


def declared_tag(story: Story) -> str | None:
    """The language tag that the page gives, or else the user's, in lower case and with any region."""
    document = story.document
    root = document.tree.root
    tags = (
        root and (root.attr("lang") or root.attr("xml:lang")),
        document.first_meta("content-language", "og:locale", "dc.language", "language", "inlanguage"),
        *story.stated_texts("inLanguage"),
        document.locale.language,
    )
    matches = (_TAG.fullmatch(tag.partition(",")[0].strip().lower()) for tag in tags if tag)
    return next((match[0] for match in matches if match), None)


def language(story: Story) -> str | None:
    reliable, _, guesses = pycld2.detect(_REFUSED.sub(" ", _sample(story)), isPlainText=True)
    detected = _code(guesses[0][1]) if reliable else None
    if detected and detected != "la" and detected not in _LOOKALIKES:
        return detected
    expected = _code(story.document.locale.language) or _code(declared_tag(story))
    # Paywalls fill the page with lorem ipsum, which reads as Latin.
    if not detected or (expected and detected == "la") or expected in _LOOKALIKES.get(detected, ()):
        return expected
    return detected


def _sample(story: Story) -> str:
    blocks = story.layout.blocks
    if story.body:
        # Spread over the article, so that an opening quotation or notice does not decide.
        texts = [blocks.text[index] for index in story.body[:: len(story.body) // _SAMPLED_BLOCKS + 1]]
    else:
        texts = story.stated_texts("articleBody") or sorted(blocks.text, key=len)[-_SAMPLED_BLOCKS:]
    return " ".join(text[: _SAMPLE_LENGTH // len(texts)] for text in texts)


def _code(tag: str | None) -> str | None:
    match = _TAG.fullmatch((tag or "").lower())
    code = _TWO_LETTER_CODES.get(match[1], match[1]) if match else ""
    return code if len(code) == 2 and code not in ("un", "xx") else None
