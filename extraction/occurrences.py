"""The events that a text tells of."""

from collections.abc import Sequence

from domain.dates import DateMention, Occurrence
from extraction.utterance import Utterance


def occurrences_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Occurrence]:
    return []
