"""Tells statements that could go out of date from small talk, which the judge never sees.

It is a logistic model over hashed words and pairs of words, fitted by `training/changes`.
"""

import re
import zlib
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from extraction.changes.models import WEIGHTS

FILE = "small_talk.npy"
FEATURES = 2**16
"""Their weights are followed by the bias."""
_WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


def substance(text: str, weights: NDArray[np.float32]) -> float:
    """A score that is above 0 for nearly all texts that tell a lasting fact or a change."""
    features = features_of(text)
    return float(weights[features].sum() / len(features) ** 0.25 + weights[-1])


def features_of(text: str) -> list[int]:
    words = _WORD.findall(text.replace("’", "'"))
    plain = ["^", *(re.sub(r"\d+", "0", word.lower()) for word in words), "$"]
    shapes = (re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", word)) for word in words[1:])
    names = {
        *plain,
        *map(" ".join, pairwise(plain)),
        *(f"-{word[-3:]}" for word in plain if len(word) > 4),
        *(f"shape {re.sub('[0-9]+', '0', shape)}" for shape in shapes),
        f"length {min(len(words) // 3, 8)}",
    }
    return sorted({zlib.crc32(name.encode()) % FEATURES for name in names})


@cache
def shipped_weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS / FILE), np.float32)
