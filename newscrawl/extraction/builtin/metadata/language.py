"""The language of an article. Its text outranks the page's declarations, which templates often leave at English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from newscrawl.extraction.builtin.metadata.story import Story

# Detection takes time for each byte. A short sample can confirm a declaration, and only a long one can overrule it.
_SHORT_SAMPLE, _SHORT_SAMPLE_BLOCKS = 90, 3
_LONG_SAMPLE, _LONG_SAMPLE_BLOCKS = 540, 6
# A guess is measured against the language in this place, since the first few are often its close relatives.
_RIVAL_RANK = 6
# Leads in log-likelihood for each byte. Prose has 0.5 or more; tables and unknown languages seldom reach 0.25.
_CLEAR_LEAD = 0.25
_NARROW_LEAD = 0.05
# The lead over every other language, for the whole of a short sample.
_CONFIRMING_LEAD = 8
# A word or two can have any lead, so shorter texts count as this long.
_FEWEST_BYTES = 40
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_TWO_LETTER_CODES = {
    "iw": "he", "jw": "jv", "in": "id", "nb": "no", "nn": "no", "fil": "tl", "eng": "en", "deu": "de", "ger": "de",
    "fra": "fr", "fre": "fr", "spa": "es", "por": "pt", "ita": "it", "rus": "ru", "ara": "ar", "zho": "zh", "jpn": "ja",
}  # fmt: skip
# Within each group, a publisher's word is better than detection.
_LOOKALIKES = {code: group for group in ({"bs", "hr", "sr"}, {"id", "ms"}, {"xh", "zu"}) for code in group}
# Paywalls fill the page with lorem ipsum, which reads as Latin. Mixed languages read as Aragonese or Luxembourgish.
_DOUBTED = ("la", "an", "lb")
# A site in a language that the model lacks may also publish in these. Any other guess there is a neighbour of its own.
_SECOND_LANGUAGES = ("en", "fr", "ru")
# Languages that the model lacks or mistakes: what it takes each for, and letters or common words that give it away.
_MARKS = {
    "dv": ((), "[\u0780-\u07bf]"),
    "my": (("ka", "km"), "[\u1000-\u109f]"),
    "sd": (("ar", "fa", "ps", "ur"), "[ٻڀڃڄڇڏٺٽٿ]"),
    "tg": (("bg", "kk", "ky", "mk", "mn", "ru", "sr"), "[ӣӯҷ]"),
    "yi": (("he",), r"[װײ]|\b(?:און|איז|דער)\b"),
    "ha": (("id", "ms", "sw", "tl"), r"\b(?:cewa|kuma|wanda|domin|lokacin|yake|cikin|daga)\b"),
    "lb": (("lb",), r"\b(?:ass|vun|fir|gëtt|sinn|huet|datt|net)\b"),
    "so": (("fi", "sw", "tl"), r"\b(?:ayaa|iyo|waxaa|waxay|soo|kadib|sheegay)\b"),
    "uz": (("az", "tr"), r"\b(?:uchun|bilan|hamda|yil\b|haqida|bo['‘ʻ’]l|ko['‘ʻ’]r)"),
    "sr": (
        ("bs", "hr"),
        r"\b(?:(?:gde|ovde|posle|pre|uvek|vreme|deo|dve|deca|mest[aou])\b"
        r"|predsedn|mesec|nedelj|sledeć|svetsk|rešen|promen|vredn|izvešta|zahtev|uspe[hš]|neuspe|umesto\b)",
    ),
    "zu": (("xh",), r"\b(?:ukuthi|futhi|uma|ngoba|lapho|manje|kusho|noma)\b"),
}
_MARKED_SAMPLE = 3000
_FEWEST_MARKS = 3


@dataclass(frozen=True, slots=True)
class _Guess:
    """The likeliest language of a text, whether it stands out, and the languages that are nearly as likely."""

    code: str | None
    is_clear: bool
    near: list[str | None]


def declared_tag(story: Story) -> str | None:
    """The language tag that the page gives, or else the user's, in lower case and with any region."""
    matches = (_TAG.fullmatch(tag.partition(",")[0].strip().lower()) for tag in _declarations(story) if tag)
    return next((match[0] for match in matches if match), None)


def _declarations(story: Story) -> Iterator[str | None]:
    document = story.document
    if root := document.tree.root:
        yield root.attr("lang") or root.attr("xml:lang")
    yield document.first_meta("content-language", "og:locale", "dc.language", "language", "inlanguage")
    yield from story.stated_texts("inLanguage")
    yield document.locale.language


def language(story: Story) -> str | None:
    expected = _code(story.document.locale.language) or _code(declared_tag(story))
    if expected and expected == _sole_candidate(_sample(story, _SHORT_SAMPLE, _SHORT_SAMPLE_BLOCKS)):
        guess = _Guess(expected, is_clear=True, near=[expected])
    else:
        guess = _guess(_sample(story, _LONG_SAMPLE))
    if expected in _LOOKALIKES.get(guess.code or "", ()):
        return expected
    if marked := _marked_language(story, guess):
        return marked
    is_doubted = guess.code in _DOUBTED or (expected not in _known_codes() and guess.code not in _SECOND_LANGUAGES)
    if not guess.is_clear or (expected and (is_doubted or expected in guess.near)):
        return expected
    return guess.code


def _marked_language(story: Story, guess: _Guess) -> str | None:
    possible = [code for code, (taken_for, _) in _MARKS.items() if guess.code in taken_for or not guess.is_clear]
    text = _sample(story, _MARKED_SAMPLE) if possible else ""
    for code in possible:
        found = re.findall(_MARKS[code][1], text)
        # One word over and over may be a name, or the subject of the story.
        if len(found) >= _FEWEST_MARKS and len(set(found)) > 1:
            return code
    return None


def _sole_candidate(text: str) -> str | None:
    scores = _scores(text)
    (candidates,) = (scores > scores.max() - _CONFIRMING_LEAD).nonzero()
    return _known_codes()[int(candidates[0])] if len(candidates) == 1 else None


def _guess(text: str) -> _Guess:
    scores = _scores(text) / max(len(text.encode(errors="ignore")), _FEWEST_BYTES)
    order = np.argsort(-scores)[:_RIVAL_RANK].tolist()
    leads = (scores[order[0]] - scores[order]).tolist()
    near = [_known_codes()[index] for index, lead in zip(order, leads, strict=True) if lead < _NARROW_LEAD]
    return _Guess(near[0], leads[-1] > _CLEAR_LEAD, near) if scores[0] else _Guess(None, False, [])


def _scores(text: str) -> NDArray[np.float32]:
    """The text's log-likelihood in each language, or zeros if it has nothing that the model knows."""
    # The model's own `rank` multiplies its whole matrix, on several threads. A text has few of the 7,480 features.
    model = _model()
    moves, features_at = model.tk_nextmove, model.tk_output.get
    state = 0
    features: list[int] = []
    for byte in text.encode(errors="ignore"):
        state = moves[(state << 8) + byte]
        features += features_at(state, ())
    scores: NDArray[np.float32] = model.nb_ptc.take(features, axis=0).sum(axis=0)
    return scores


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_pickled_model(MODEL_FILE)


@cache
def _known_codes() -> list[str | None]:
    return [_code(name) for name in _model().nb_classes]


def _sample(story: Story, length: int, count: int = _LONG_SAMPLE_BLOCKS) -> str:
    blocks = story.layout.blocks
    if story.body:
        # Spread over the article, so that an opening quotation or notice does not decide.
        texts = [blocks.text[index] for index in story.body[:: len(story.body) // count + 1]]
    else:
        texts = story.stated_texts("articleBody") or sorted(blocks.text, key=len)[-count:]
    # The model knows neither words in capitals nor words with soft hyphens.
    pieces = (text[: length // len(texts)].replace("\xad", "") for text in texts)
    return " ".join(piece.lower() if piece.isupper() else piece for piece in pieces)


def _code(tag: str | None) -> str | None:
    match = _TAG.fullmatch((tag or "").lower())
    code = _TWO_LETTER_CODES.get(match[1], match[1]) if match else ""
    return code if len(code) == 2 and code not in ("un", "xx") else None
