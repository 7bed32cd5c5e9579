"""Which values of one subject and predicate held when.

The result depends on when things were said. Arrival only settles ties, through `position`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from domain.knowledge.changes import FactEnding
from domain.knowledge.claims import FactType

_DOUBT_LEFT_BY_A_REPEAT = 0.7
_RECENT = timedelta(days=366)
_MOST_YEARS_OFF = 10


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One source's claim, with its names resolved. Claims that can conflict share a `group`."""

    source: str
    position: str
    said_at: datetime
    learned_at: datetime
    expires_at: datetime | None = None
    group: str
    topic: str
    """Like `group`, but equal across scopes."""
    signature: str
    """Names the claim as its source made it, whatever is merged or declared later."""
    subject_id: str
    subject: str
    predicate: str
    value: str
    """The object's identity: its entity's id, if it has one."""
    object: str
    object_is_entity: bool = False
    type: FactType
    negated: bool = False
    confidence: float = 0.8
    min_support: int = 1
    since: datetime | None = None
    until: datetime | None = None
    ended: bool = False
    vagueness: timedelta = timedelta()
    """The width of the date that the claim gives."""
    asserted: bool = False
    authoritative: bool = False
    by_llm: bool = False
    retracted_at: datetime | None = None
    statement: str = ""
    article: str = ""
    own: bool = False
    """Its subject is who said it."""
    hearsay: bool = False
    ended_by: FactEnding | None = None
    """A later memory that replaced the statement, by the judge's word or a caller's."""
    upheld: tuple[str, ...] = ()
    """Later sources that can't end it, because a caller said so."""
    is_ending: bool = False
    """It only stands for the `ended_by` of other evidence, and is never stored."""

    @property
    def stance(self) -> tuple[str, bool]:
        return self.value, self.negated


@dataclass(eq=False)
class ValidityInterval:
    """A stretch of time in which one value held. Its start is None when nobody said."""

    evidence: list[Evidence]
    start: datetime | None
    end: datetime | None = None
    closer: Evidence | None = None
    successor: "ValidityInterval | None" = field(default=None, repr=False)
    omitted: int = 0
    """How many more sources it has, when it was rebuilt from an `EvidenceSummary`."""

    @property
    def first(self) -> Evidence:
        return self.evidence[0]

    @property
    def stance(self) -> tuple[str, bool]:
        return self.first.stance

    @property
    def support(self) -> int:
        return len({each.source for each in self.evidence}) + self.omitted

    @property
    def confidence(self) -> float:
        doubt = 1 - max(each.confidence for each in self.evidence)
        return 1 - doubt * _DOUBT_LEFT_BY_A_REPEAT ** (self.support - 1)

    @property
    def by_llm(self) -> bool:
        """Whether only the LLM stands behind it."""
        return all(each.by_llm for each in self.evidence)

    @property
    def learned_at(self) -> datetime:
        return min(each.learned_at for each in self.evidence)

    @property
    def stated_at(self) -> datetime:
        """When we last learned of a source for it. Recomputing doesn't move that."""
        return max(each.learned_at for each in self.evidence)

    @property
    def closed_at(self) -> datetime | None:
        """When we learned that it had ended."""
        return max(self.learned_at, self.closer.learned_at) if self.closer else None

    @property
    def expires_at(self) -> datetime | None:
        times = [each.expires_at for each in self.evidence if each.expires_at]
        return max(times) if len(times) == len(self.evidence) else None

    @property
    def replaced_by(self) -> str | None:
        """The source that tells what holds instead, now."""
        run, seen = self, {self}
        while run.successor and run.successor.closer and run.successor not in seen:
            run = run.successor
            seen.add(run)
        return run.closer.source if run.closer else None

    def withstands(self, later: Evidence) -> bool:
        return self.outranks(later) or any(later.source in each.upheld for each in self.evidence)

    def outranks(self, later: Evidence) -> bool:
        """Whether it beats later evidence: hearsay, or an age that can't follow it."""
        if later.hearsay:
            return any(each.own and not each.hearsay for each in self.evidence)
        last = self.evidence[-1]
        if later.predicate != "age" or last.ended_by or later.asserted:
            return False
        ages = [int(each.object) for each in (last, later) if each.object.isdecimal()]
        years = (later.said_at - last.said_at) / _RECENT
        return len(ages) == 2 and abs(ages[1] - ages[0] - years) > _MOST_YEARS_OFF

    def close(
        self, moment: datetime, closer: Evidence, successor: "ValidityInterval | None" = None
    ) -> None:
        self.end = max(moment, self.start or moment)
        self.closer, self.successor = closer, successor


def timeline(evidence: Sequence[Evidence]) -> list[ValidityInterval]:
    """The runs of one group. Callers' assertions hold as given, and the rest makes way."""
    standing = [each for each in evidence if not each.retracted_at]
    asserted = _runs([each for each in standing if each.asserted], [])
    extracted = _runs([each for each in standing if not each.asserted], asserted)
    kept = [run for run in extracted if not _yields(run, asserted)]
    retracted: dict[tuple[object, ...], list[Evidence]] = defaultdict(list)
    for each in evidence:
        if each.retracted_at:
            retracted[each.retracted_at, *each.stance].append(each)
    runs = asserted + kept + [run for key in sorted(retracted) for run in _runs(retracted[key], [])]
    return [run for run in runs if run.support >= run.first.min_support]


def _conflict(one: tuple[str, bool], other: tuple[str, bool]) -> bool:
    """Whether two values conflict. A group has several only if its predicate is single-valued."""
    return one[1] != other[1] if one[0] == other[0] else not (one[1] or other[1])


def _runs(
    evidence: Sequence[Evidence], asserted: Sequence[ValidityInterval]
) -> list[ValidityInterval]:
    runs: list[ValidityInterval] = []
    latest: dict[tuple[str, bool], ValidityInterval] = {}
    for moment, each in _in_order([*evidence, *_endings(evidence)]):
        same = latest.get(each.stance)
        if same and same.end is None:
            _end_where_a_caller_did(same, moment, asserted)
        if each.is_ending:
            # One that says the same again has replaced something else.
            if same and same.end is None and all(e.source != each.source for e in same.evidence):
                same.close(moment, each)
        elif (
            each.ended
            and same
            and not same.withstands(each)
            and (same.end is None or not (each.since or each.until))
        ):
            same.evidence.append(each)
            if same.end is None:
                same.close(moment, each)
        elif each.ended:
            runs.append(ValidityInterval([each], each.since))
            runs[-1].close(each.until or moment, each)
            latest.setdefault(each.stance, runs[-1])
        elif same and (same.end is None or moment < same.end):
            same.evidence.append(each)
        else:
            run = ValidityInterval([each], moment)
            for other in latest.values():
                holds = other.end is None or other.end > moment
                if not (holds and _conflict(other.stance, run.stance)):
                    continue
                if other.outranks(each):
                    run.close(moment, other.evidence[-1], other)
                elif not other.withstands(each):
                    other.close(moment, each, run)
            if each.until and run.end is None:
                run.close(each.until, each)
            runs.append(run)
            latest[run.stance] = run
    return runs


def _endings(evidence: Sequence[Evidence]) -> list[Evidence]:
    """The evidence that ends facts. An older memory may replace a newer, which then never held."""
    return [
        replace(
            each,
            source=by.source,
            position=max(by.position, each.position),
            said_at=max(by.said_at, each.said_at),
            learned_at=by.learned_at,
            since=None,
            until=None,
            is_ending=True,
        )
        for each in evidence
        if (by := each.ended_by) and not each.ended
    ]


def _end_where_a_caller_did(
    run: ValidityInterval, moment: datetime, asserted: Sequence[ValidityInterval]
) -> None:
    for given in asserted:
        ended = given.stance == run.stance and given.closer
        if ended and given.end and run.start and run.start < given.end <= moment:
            run.close(given.end, ended)


def _in_order(evidence: Sequence[Evidence]) -> list[tuple[datetime, Evidence]]:
    """Sorts evidence by the date that it gives, or else by when it was said.

    News is often told late: after "I live in Ghent", "I moved to Porto last spring" still ends it.
    So a recent date yields to what it contradicts. An old one is history, and changes nothing now.
    """
    undated: dict[tuple[str, bool], list[datetime]] = defaultdict(list)
    for each in sorted(evidence, key=lambda each: each.position):
        if not (each.ended or each.since or each.is_ending):
            undated[each.stance].append(each.said_at)
    placed = []
    for each in evidence:
        date = each.until if each.ended else each.since
        moment = date or each.said_at
        if date and not each.asserted:
            horizon = date + min(each.said_at - date, each.vagueness + _RECENT)
            for stance, times in undated.items():
                opposed = stance == each.stance if each.ended else _conflict(stance, each.stance)
                if opposed and (count := bisect_right(times, horizon)):
                    moment = max(moment, times[count - 1])
        placed.append((moment, each))
    return sorted(
        placed, key=lambda pair: (pair[0], pair[1].position, pair[1].is_ending, not pair[1].ended)
    )


def _yields(run: ValidityInterval, asserted: Sequence[ValidityInterval]) -> bool:
    """Trims `run` to the time that no assertion claims. True if one of them absorbed it."""
    for given in asserted:
        if _conflict(given.stance, run.stance) and _overlap(run, given):
            assert run.start and given.start
            if run.start >= given.start and given.end and (run.end is None or run.end > given.end):
                run.start = given.end
            else:
                run.close(given.start, given.first, given)
    for given in asserted:
        if given.stance == run.stance and _overlap(run, given):
            assert run.start and given.start
            given.evidence += run.evidence
            given.start = min(given.start, run.start)
            return True
    return False


def _overlap(one: ValidityInterval, other: ValidityInterval) -> bool:
    if one.start is None or other.start is None:
        return False
    return (one.end is None or one.end > other.start) and (
        other.end is None or other.end > one.start
    )
