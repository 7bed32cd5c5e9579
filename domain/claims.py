"""What one text states."""

from dataclasses import dataclass
from enum import Enum

from domain.dates import DateSpan
from domain.entities import Mention


class FactType(Enum):
    PREFERENCE = "preference"
    CAPABILITY = "capability"
    RELATIONSHIP = "relationship"
    PROCEDURE = "procedure"
    DEFINITION = "definition"
    PATTERN = "pattern"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One source's word for a fact."""

    subject: Mention
    predicate: str
    """In snake case, and the same for paraphrases: `lives_in` for "moved to"."""
    object: Mention
    """Its name is as written, without a leading article or preposition."""
    type: FactType
    negated: bool = False
    confidence: float = 0.8
    since: DateSpan | None = None
    """When it began, if the text says."""
    ended: bool = False
    """The text says that it once held and no longer does."""
    until: DateSpan | None = None
    """When it ended, if the text says."""
    min_support: int = 1
    """How many sources must make it before it is a fact."""
    by_llm: bool = False
    statement: str = ""
    """The sentence that makes it, where that says it better than its three parts do."""
    article: str = ""
    """What stood before its object: "a", "an" or "the"."""
    hearsay: bool = False
    """An assistant or a document says it, so it can't overrule a person's word on themselves."""

    @property
    def is_quotation(self) -> bool:
        """Whether its object is a whole sentence of its source."""
        return self.predicate in ("instructs", "recurs")
