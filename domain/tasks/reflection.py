"""A reflection: all that can be said of some episodes beyond chance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from domain.tasks import anomalies
from domain.tasks.attempts import Attempt, by_task_type, headline, outcomes_of, rows_by
from domain.tasks.episodes import Outcome, Outcomes
from domain.tasks.factors import Factors
from domain.tasks.findings import (
    FEWEST,
    Anomaly,
    EpisodePattern,
    EpisodePatternKind,
    Factor,
    Finding,
    FindingFamily,
    corrected,
    evidence_of,
    tasks_of,
)

_PAIRS_TESTED = 100
_USUAL = {
    EpisodePatternKind.KEEPS_FAILING: (Outcome.FAILURE, 0.6),
    EpisodePatternKind.KEEPS_SUCCEEDING: (Outcome.SUCCESS, 0.8),
}
"""The rate that an outcome must surely exceed."""

_SUMMARISED = 3


def sequences(attempts: Sequence[Attempt]) -> FindingFamily:
    """Finds actions that follow one another more often than if they were shuffled."""
    from scipy import stats

    having = {n: set(rows) for n, rows in rows_by(attempts, lambda a: a.actions).items()}
    common = sum(len(rows) >= FEWEST for rows in having.values())
    counts = [Counter(attempt.actions) for attempt in attempts]
    pairs = [{p for p in pairwise(attempt.actions) if p[0] != p[1]} for attempt in attempts]
    found = []
    for pair, count in Counter(p for each in pairs for p in each).most_common(_PAIRS_TESTED):
        if count < FEWEST:
            break
        first, second = pair
        both = sorted(having[first] & having[second])
        chance = sum(
            min(1, counts[row][first] * counts[row][second] / len(attempts[row].actions))
            for row in both
        )
        following = [attempts[row] for row in both if pair in pairs[row]]
        pattern = EpisodePattern(
            kind=EpisodePatternKind.SEQUENCE,
            actions=pair,
            text=f'"{second}" directly follows "{first}" '
            f"in {count} of the {len(both)} episodes that have both.",
            p_value=float(stats.binom.sf(count - 1, len(both), chance / len(both))),
            outcomes=outcomes_of(following),
            evidence=evidence_of(following),
        )
        found.append(pattern)
    return FindingFamily(common * (common - 1), found)


def usual_outcomes(attempts: Sequence[Attempt]) -> FindingFamily:
    from scipy import stats

    found = []
    for task_type, group in by_task_type(attempts).items():
        for kind, (outcome, rate) in _USUAL.items() if len(group) >= FEWEST else ():
            ending = [each for each in group if each.outcome is outcome]
            pattern = EpisodePattern(
                kind=kind,
                task_type=task_type,
                text=f"{len(ending)} of {len(group)} {tasks_of(task_type)} "
                f"ended in {outcome.value}.",
                p_value=float(stats.binom.sf(len(ending) - 1, len(group), rate)),
                outcomes=outcomes_of(group),
                evidence=evidence_of(ending),
            )
            found.append(pattern)
    return FindingFamily(len(found), found)


@dataclass(frozen=True)
class Reflection:
    outcomes: Outcomes
    success_factors: list[Factor]
    failure_factors: list[Factor]
    patterns: list[EpisodePattern]
    anomalies: list[Anomaly]

    @property
    def insights(self) -> list[Finding]:
        """The surest of each list in turn, so that one sort doesn't crowd out the others."""
        lists = (self.failure_factors, self.success_factors, self.anomalies, self.patterns)
        return [each for rank in zip_longest(*lists) for each in rank if each]

    @property
    def summary(self) -> str:
        found = [each.text for each in self.insights[:_SUMMARISED]]
        return " ".join([headline(self.outcomes), *(found or ["Nothing stands out from chance."])])


def reflect(
    period: Sequence[Attempt],
    recent: Sequence[Attempt],
    baseline: Sequence[Attempt],
    significance: float,
    limit: int,
) -> Reflection:
    """Finds factors, patterns and anomalies. `recent` ends `period`, and `baseline` precedes it."""
    if not period:
        return Reflection(Outcomes(), [], [], [], [])
    factors, inside = Factors(period), {each.id for each in period}
    families = [
        *factors.families(significance),
        sequences(period),
        usual_outcomes(period),
        anomalies.shifts(recent, baseline),
        anomalies.outliers(period, [a for a in baseline if a.id not in inside], significance),
    ]
    found = corrected(families, significance)
    traits = [each for each in found if isinstance(each, Factor)]
    return Reflection(
        outcomes=outcomes_of(period),
        success_factors=factors.distinct([each for each in traits if each.effect > 0], limit),
        failure_factors=factors.distinct([each for each in traits if each.effect < 0], limit),
        patterns=[each for each in found if isinstance(each, EpisodePattern)][:limit],
        anomalies=[each for each in found if isinstance(each, Anomaly)][:limit],
    )
