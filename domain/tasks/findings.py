"""What a reflection finds, and the correction that keeps chance out of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice

from domain.tasks.attempts import Attempt
from domain.tasks.episodes import Outcomes

EVIDENCE = 20
FEWEST = 5
"""Episodes on each side of a comparison."""


class FactorKind(Enum):
    ACTION = "action"
    TASK_TYPE = "task type"
    TAG = "tag"
    AGENT = "agent"


class EpisodePatternKind(Enum):
    SEQUENCE = "sequence"
    KEEPS_FAILING = "keeps failing"
    KEEPS_SUCCEEDING = "keeps succeeding"


class AnomalyKind(Enum):
    FAILURE_RATE = "failure rate"
    DURATION = "duration"
    TOKENS = "tokens"
    ACTION_USE = "action use"
    SLOW_EPISODE = "slow episode"
    COSTLY_EPISODE = "costly episode"


@dataclass(frozen=True, kw_only=True)
class Finding:
    text: str
    p_value: float
    outcomes: Outcomes
    """Of the episodes that it is about."""
    evidence: list[str]


@dataclass(frozen=True, kw_only=True)
class Factor(Finding):
    name: str
    kind: FactorKind
    others: Outcomes
    effect: float
    accompanied_by: list[str]


@dataclass(frozen=True, kw_only=True)
class EpisodePattern(Finding):
    kind: EpisodePatternKind
    task_type: str | None = None
    actions: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Anomaly(Finding):
    kind: AnomalyKind
    task_type: str | None = None
    action: str | None = None
    observed: float
    expected: float
    baseline: int


@dataclass(frozen=True)
class FindingFamily:
    """Tests of one sort. `findings` are the promising ones among them, as yet uncorrected."""

    tests: int
    findings: Sequence[Finding]
    weight: float = 1


def corrected(families: Sequence[FindingFamily], significance: float) -> list[Finding]:
    """The findings that pass weighted Bonferroni. A family with nothing to test takes no share."""
    total = sum(family.weight for family in families if family.tests)
    adjusted = (
        replace(finding, p_value=finding.p_value * family.tests * total / family.weight)
        for family in families
        for finding in family.findings
    )
    return sorted((f for f in adjusted if f.p_value <= significance), key=lambda f: f.p_value)


def evidence_of(attempts: Iterable[Attempt]) -> list[str]:
    return [each.id for each in islice(attempts, EVIDENCE)]


def tasks_of(task_type: str | None) -> str:
    return f'"{task_type}" tasks' if task_type else "tasks"
