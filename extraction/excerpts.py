"""Finds the part of a passage that has most to do with a query."""

from collections.abc import Mapping

from extraction.passages import split_passages
from extraction.terms import terms_of

_STEPS = 3
"""A window moves by this fraction of its size, or by less to start at a sentence."""


def best_part(terms: Mapping[str, float], text: str, characters: int) -> str:
    """Up to `characters`, with the most of the query's weighted `terms`. The first of equals."""
    if len(text) <= characters:
        return text
    steps = split_passages(text, lambda piece: len(piece) <= characters // _STEPS)
    spans = [(start, start + len(piece), set(terms_of(piece))) for start, piece in steps]
    windows = []
    for index, (start, _, _) in enumerate(spans):
        inside = [span for span in spans[index:] if span[1] - start <= characters] or [spans[index]]
        found = set().union(*(span[2] for span in inside))
        weight = sum(weight for term, weight in terms.items() if term in found)
        windows.append((weight, text[start : inside[-1][1]]))
    return max(windows, key=lambda window: window[0])[1]
