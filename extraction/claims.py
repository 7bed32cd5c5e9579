"""The lasting facts that a text states."""

from collections.abc import Sequence

from domain.claims import Claim
from domain.dates import DateMention
from extraction.utterance import Utterance


def claims_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Claim]:
    return []
