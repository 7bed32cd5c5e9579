"""All that ranking needs of a memory or a passage, packed when it is written.

Reading a property costs Neo4j far more than its bytes do, and a recall weighs hundreds of memories.
So a card is one array of 32-bit items, each a tag and a value, and NumPy reads all cards at once.
The tags' numbers are part of the stored format.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from domain.memories.analysis import Vector

Integers = NDArray[np.int64]

_VALUE_BITS = 27
_LARGEST = 2**_VALUE_BITS - 1
_ITEM = np.dtype("<u4")
PARTS = 1_000_000
"""A fraction is stored in these."""


class FeatureTag(IntEnum):
    TERM = 0
    START = 1
    SPEAKER_TERM = 3
    SPEAKER = 4
    DAY = 5
    LENGTH = 6
    PASSAGES = 7
    TRAITS = 8
    IMPORTANCE = 9
    SALIENCE = 10
    SPAN_START = 11
    SPAN_END = 12
    ENTITY = 13
    TYPE = 14
    WORDING = 15


def hashed(text: str) -> int:
    """A text's hash. It is never 0, which stands for none."""
    return zlib.crc32(text.encode()) & _LARGEST or 1


def pack(values: Mapping[FeatureTag, Iterable[int]]) -> bytes:
    items = [tag << _VALUE_BITS | min(value, _LARGEST) for tag in values for value in values[tag]]
    return np.array(items, _ITEM).tobytes()


def sketch(vector: Vector) -> bytes:
    """A byte for each dimension. It moves a cosine by about 0.0005."""
    return bytes(np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes())


def vectors_of(sketches: Sequence[bytes | None]) -> Vector:
    """Unpacks sketches into unit rows, with zeros for a passage that has no vector."""
    size = len(next(filter(None, sketches), b"\0"))
    joined = b"".join([each or bytes(size) for each in sketches])
    rows = np.frombuffer(joined, np.int8).reshape(-1, size).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.maximum(lengths, 1)[:, None])


class FeatureTable:
    """Many cards, each a row."""

    def __init__(self, cards: Sequence[bytes]) -> None:
        items = np.frombuffer(b"".join(cards), _ITEM)
        self._size = len(cards)
        self._rows = np.repeat(np.arange(len(cards)), [len(card) // 4 for card in cards])
        self._tags, self._values = items >> _VALUE_BITS, (items & _LARGEST).astype(np.int64)
        self._by_tag: dict[FeatureTag, tuple[Integers, Integers]] = {}

    def all(self, tag: FeatureTag) -> tuple[Integers, Integers]:
        """The row and the value of each item with the tag."""
        if tag not in self._by_tag:
            chosen = np.flatnonzero(self._tags == tag.value)
            self._by_tag[tag] = self._rows[chosen], self._values[chosen]
        return self._by_tag[tag]

    def one(self, tag: FeatureTag) -> Integers:
        """Each row's value for the tag, or 0."""
        rows, values = self.all(tag)
        column = np.zeros(self._size, np.int64)
        column[rows] = values
        return column

    def counts(self, tag: FeatureTag, wanted: Sequence[int]) -> NDArray[np.float64]:
        """How often each row has each of `wanted`."""
        counts = np.zeros((self._size, len(wanted)))
        if wanted:
            (rows, values), order = self.all(tag), np.argsort(wanted)
            known = np.asarray(wanted)[order]
            places = np.minimum(np.searchsorted(known, values), len(known) - 1)
            found = known[places] == values
            np.add.at(counts, (rows[found], order[places[found]]), 1)
        return counts
