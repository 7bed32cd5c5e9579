"""Search terms, prepared the same way for the index and for a query.

A term has no white space and no Lucene syntax. Changing these rules changes the stored format.
"""

import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
import Stemmer

from domain.core.unicode_forms import normalised
from extraction.text.words import words

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}][\p{{M}}]--[{_UNSPACED}\p{{Variation_Selector}}]]+"
_TOKEN = regex.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<word>{_LETTERS}(?:(?:[-_./:@\\]|::|__){_LETTERS})*)(?P<sign>\+\+|#(?!\w))?"
    r"|(?P<symbol>[\p{So}\p{Sc}])",
    regex.V1,
)
_JOINER = regex.compile(r"[-_./:@\\]+")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})", regex.V1)
_CLITIC = regex.compile(r"(?<=\p{L})['’](?:s|d|m|t|ll|re|ve)\b", regex.IGNORECASE)
# Marks on other scripts, such as Devanagari's vowels, are letters in their own right.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{Mn}+")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SIGNS = {"++": "_plus", "#": "_sharp"}
_LONGEST_TERM = 64
STOP_WORDS = words("""
    a about after again all also am an and any are as at be been before being both but by can
    could did didn do does doesn doing don during each for from had has have having he her here
    hers herself him himself his how i if in into is isn it its just me might more most much my
    myself no nor not of on once only or other our ours out over own same shall she should so
    some such than that the their theirs them then there these they this those through to too
    until up us very was wasn we were what when where which while who whom whose why will with
    would you your yours
""")

_local = threading.local()


def fold(text: str) -> str:
    """The text without case, accents or differences of Unicode form."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", normalised("NFKD", text).casefold())
    return normalised("NFC", bare).translate(_UNDECOMPOSED)


def terms_of(text: str) -> list[str]:
    return [_stem(word[:_LONGEST_TERM]) for word in _words(text)]


def content_terms_of(text: str) -> list[str]:
    """The distinct terms that aren't stop words."""
    words = (word for word in _words(text) if word not in STOP_WORDS)
    return list(dict.fromkeys(_stem(word[:_LONGEST_TERM]) for word in words))


def _words(text: str) -> Iterator[str]:
    for token in _TOKEN.finditer(_CLITIC.sub("", normalised("NFKC", text))):
        if run := token["unspaced"]:
            yield from run
            yield from (first + second for first, second in pairwise(run))
        elif token["word"]:
            yield from _identifier_words(token["word"], token["sign"])
        else:
            yield f"u{ord(token['symbol']):x}_"


def _identifier_words(word: str, sign: str | None) -> Iterator[str]:
    """Yields an identifier's parts, and each adjacent pair joined: `userservice`."""
    parts = [fold(part) for piece in _JOINER.split(word) for part in _HUMP.split(piece)]
    if sign:
        parts[-1] += _SIGNS[sign]
    yield from parts
    yield from (first + second for first, second in pairwise(parts))
    if len(parts) > 2:
        yield "".join(parts)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)  # A stemmer is not thread-safe.
    return str(_local.stemmer.stemWord(word))
