"""The types that a validator is given. Their place in the code may change, and this won't."""

from domain.knowledge.claims import Claim
from domain.knowledge.dates import DateMention, Occurrence
from domain.knowledge.entities import Mention

__all__ = ["Claim", "DateMention", "Mention", "Occurrence"]
