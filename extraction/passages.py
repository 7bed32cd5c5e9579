"""Splits a text into passages, at the most natural break that fits. No text is dropped."""

import re
from collections.abc import Callable, Iterator

PASSAGE_CHARACTERS = 900
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"\n", r"[.!?]['\"”’)]*\s|[。！？]", r"[,;:]\s|[、，；]", r"\s")
]


def split_passages(text: str, fits: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Yields each passage with its offset. `fits` says if the embedder reads all of one."""
    start = 0
    while start < len(text):
        size = PASSAGE_CHARACTERS
        end = _end_of_passage(text, start, size)
        while size > 16 and not fits(text[start:end]):
            size = (end - start) * 2 // 3
            end = _end_of_passage(text, start, size)
        piece = text[start:end]
        if passage := piece.strip():
            yield end - len(piece.lstrip()), passage
        start = end


def _end_of_passage(text: str, start: int, size: int) -> int:
    left = len(text) - start
    if left <= size:
        return len(text)
    # Stop early enough that the last passage is no scrap.
    latest = start + min(size, left - size // 4)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + size // 3, latest)):
            return breaks[-1].end()
    return latest
