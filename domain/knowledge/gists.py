"""Lets a much-repeated fact be repeated once more without reading all of its evidence.

A plain repeat that was said after everything else in its group only joins the open run of its
value: `timeline` would place it last, and move nothing else.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.knowledge.timeline import Evidence, ValidityInterval

_FEW = 16
"""Less evidence than this is as quickly read in full."""


@dataclass(frozen=True)
class EvidenceSummary:
    """An open run, with only the evidence that decides something about it."""

    evidence: list[Evidence]
    start: datetime | None
    omitted: int

    @classmethod
    def of(cls, run: ValidityInterval) -> "EvidenceSummary":
        every = run.evidence
        spellings = {(e.subject, e.object, e.object_is_entity): e for e in reversed(every)}
        deciding = {
            run.first,
            *spellings.values(),
            max(every, key=lambda each: each.confidence),
            min(every, key=lambda each: each.by_llm),
            max(every, key=lambda each: each.said_at),
            min(every, key=lambda each: each.learned_at),
            max(every, key=lambda each: each.learned_at),
            max(
                every, key=lambda each: (not each.expires_at, each.expires_at or run.first.said_at)
            ),
        }
        kept = [each for each in every if each in deciding]
        return cls(kept, run.start, run.support - len({each.source for each in kept}))

    def repeated(self, fresh: Sequence[Evidence]) -> ValidityInterval:
        """The interval after `fresh` plain repeats, from sources that are new to the group."""
        added = sorted(fresh, key=lambda each: (each.said_at, each.position))
        return ValidityInterval([*self.evidence, *added], self.start, omitted=self.omitted)


def is_plain(each: Evidence) -> bool:
    overruled = each.asserted or each.retracted_at or each.ended_by or each.upheld
    return not (each.ended or each.since or each.until or overruled)


def earns_gists(evidence: Sequence[Evidence], runs: Sequence[ValidityInterval]) -> bool:
    """Whether a group can be summarised: no assertion or unsupported interval has trimmed it."""
    return (
        len(evidence) >= _FEW
        and not any(each.asserted for each in evidence)
        and sum(len(run.evidence) for run in runs) == len(evidence)
    )
