"""Orders events as answers to a question."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from domain.dates import Happening


@dataclass(frozen=True)
class Answer:
    """An event of a memory that recall found for the question."""

    recall_score: float
    """The memory's score, over that of the best hit."""
    terms: Set[str]
    """The search terms of the event's text and of its participants' names."""
    memory_terms: Set[str]
    """Those of the passage that recall matched."""
    type: Happening
    dated: bool
    days: int


def answer_scores(
    question: str, terms: Mapping[str, float], answers: Sequence[Answer]
) -> list[float]:
    """Higher is better. `terms` are the question's."""
    return [a.recall_score + len(a.terms & terms.keys()) / 10 + 0.2 * a.dated for a in answers]
