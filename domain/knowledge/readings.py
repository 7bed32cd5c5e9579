"""All that was read out of one source. It is stored with the source, as its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.knowledge.claims import Claim
from domain.knowledge.dates import DateMention, Occurrence
from domain.knowledge.entities import Mention


@dataclass(frozen=True)
class Extraction:
    mentions: tuple[Mention, ...] = ()
    dates: tuple[DateMention, ...] = ()
    claims: tuple[Claim, ...] = ()
    occurrences: tuple[Occurrence, ...] = ()

    @classmethod
    def joined(cls, parts: Sequence["Extraction"]) -> "Extraction":
        return cls(
            mentions=tuple({mention: None for part in parts for mention in part.mentions}),
            dates=tuple(date for part in parts for date in part.dates),
            claims=tuple({claim: None for part in parts for claim in part.claims}),
            occurrences=tuple({each: None for part in parts for each in part.occurrences}),
        )

    @property
    def named(self) -> list[Mention]:
        """What becomes an entity: the mentions, subjects and participants, once for each key."""
        every = [
            *self.mentions,
            *(claim.subject for claim in self.claims),
            *(mention for each in self.occurrences for mention in each.participants),
        ]
        first: dict[str, Mention] = {}
        for mention in every:
            first.setdefault(mention.key, mention)
        return list(first.values())
