"""Unicode's normal forms, in linear time."""

import unicodedata
from itertools import pairwise
from typing import Literal

import regex

# No script piles up so many. The two halfwidth letters decompose into marks.
_PILE_OF_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{64}")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalises Unicode. Python sorts marks in quadratic time, so a pile is sorted in parts."""
    if text.isascii():
        return text
    cuts = [0, *(pile.end() for pile in _PILE_OF_MARKS.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))
