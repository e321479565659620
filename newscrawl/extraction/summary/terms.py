"""Cuts text into the units that terms are made of: words, or syllables where a script leaves its words unmarked."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import regex
from stopwordsiso import stopwords

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{Nd}}\u200c\u200d]--[{_UNSPACED}]]"
_WORD = rf"{_LETTER}+(?:[-'’]{_LETTER}+)*"
# Vowels that Thai and Lao write before or after their consonant, and consonants that Khmer and Burmese stack or
# silence, can neither start nor end a word.
_SYLLABLE = (
    r"[\p{Tibetan}&&[\p{L}\p{M}]]+་?|\p{Han}|[เ-ไເ-ໄ]?[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
    r"(?:[\u17d2\u1039\u0e31\u0eb1]\p{M}?\p{L}|\p{L}\u1037?[\u103a\u0e4c]|[\p{M}ะาำະາຳ])*"
)
# Japanese writes its grammar in hiragana, which therefore parts the words that matter.
_RUN = regex.compile(rf"(?P<syllables>(?:{_SYLLABLE})+)|[\p{{Katakana}}ー]+|{_WORD}(?:[ \xa0]{_WORD})*", regex.VERSION1)
_SYLLABLES = regex.compile(_SYLLABLE, regex.VERSION1)
_CLITIC = regex.compile(r"^(?:\p{L}|qu|[dn]ell|all|sull)['’](?=\p{L}{3})|['’]s$")
_KOREAN_PARTICLE = regex.compile(r"(?<=\w\w)(?:에서는?|으로|에게|까지|부터|[은는이가을를의에와과로])$")
# The lists were made for search engines. These are what English news needs changed.
_NEWSWORTHY = "ai bill computer fire home microsoft mill mine research state states uk website world"
_ROUTINE = "told including people time day days week month monday tuesday wednesday thursday friday saturday sunday"
_NEIGHBOURS = {"bs": "hr", "sr": "hr"}


@dataclass(frozen=True, slots=True)
class WordRun:
    """Units with no punctuation between them, as written."""

    units: list[str]
    is_spaced: bool


def runs(text: str) -> Iterator[WordRun]:
    for found in _RUN.finditer(unicodedata.normalize("NFC", text)):
        if found["syllables"]:
            yield WordRun(_SYLLABLES.findall(found[0]), is_spaced=False)
        else:
            yield WordRun([_bare(word) for word in found[0].split()], is_spaced=True)


def folded(text: str) -> str:
    # Python lowers the Turkish İ to two characters.
    return text.replace("İ", "i").replace("’", "'").lower()


@cache
def stop_words(language: str | None) -> frozenset[str]:
    """Empty for a language that has no list."""
    language = language or "en"
    words = {unicodedata.normalize("NFC", word) for word in stopwords(_NEIGHBOURS.get(language, language))}
    # The Thai and Romanian lists have older spellings of three letters.
    words |= {word.replace("\u0e4d\u0e32", "\u0e33").replace("ş", "ș").replace("ţ", "ț") for word in words}
    if language == "en":
        words = words.difference(_NEWSWORTHY.split()).union(_ROUTINE.split())
    return frozenset(words)


def _bare(word: str) -> str:
    if word.isascii() and "'" not in word:
        return word
    return _KOREAN_PARTICLE.sub("", _CLITIC.sub("", word))
