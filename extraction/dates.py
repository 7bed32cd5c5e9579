"""The dates in a text."""

from domain.dates import DateMention
from extraction.utterance import Utterance


def dates_in(utterance: Utterance) -> list[DateMention]:
    """In the order of the text."""
    return []
