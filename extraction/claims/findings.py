"""What a rule finds, before it becomes a claim."""

from typing import NamedTuple

from domain.knowledge.claims import FactType
from domain.knowledge.entities import Mention
from extraction.claims.phrases import Phrase


class ClaimPart(NamedTuple):
    predicate: str
    object: Phrase
    negated: bool = False
    ended: bool = False
    type: FactType | None = None
    """For a predicate that isn't built in."""
    verbatim: bool = False
    """The object needs no trimming or vetting."""
    wording: str = ""
    """The object's name, where it isn't the words that were said."""


SubjectAndPart = tuple[Mention, ClaimPart]
"""A finding with its subject."""
