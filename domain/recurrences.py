"""What recurs in episodes beyond chance: an order of actions, or an outcome."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from domain.attempts import Attempt, by_task_type, outcomes_of, rows_by
from domain.episodes import Outcome
from domain.findings import FEWEST, EpisodePatternKind, Family, Pattern, evidence_of, tasks_of

_PAIRS_TESTED = 100
_USUAL = {
    EpisodePatternKind.KEEPS_FAILING: (Outcome.FAILURE, 0.6),
    EpisodePatternKind.KEEPS_SUCCEEDING: (Outcome.SUCCESS, 0.8),
}
"""The rate that an outcome must surely exceed."""


def sequences(attempts: Sequence[Attempt]) -> Family:
    """One action right after another, more often than if each episode's actions were shuffled."""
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
        pattern = Pattern(
            kind=EpisodePatternKind.SEQUENCE,
            actions=pair,
            text=f'"{second}" directly follows "{first}" '
            f"in {count} of the {len(both)} episodes that have both.",
            p_value=float(stats.binom.sf(count - 1, len(both), chance / len(both))),
            outcomes=outcomes_of(following),
            evidence=evidence_of(following),
        )
        found.append(pattern)
    return Family(common * (common - 1), found)


def usual_outcomes(attempts: Sequence[Attempt]) -> Family:
    from scipy import stats

    found = []
    for task_type, group in by_task_type(attempts).items():
        for kind, (outcome, rate) in _USUAL.items() if len(group) >= FEWEST else ():
            ending = [each for each in group if each.outcome is outcome]
            pattern = Pattern(
                kind=kind,
                task_type=task_type,
                text=f"{len(ending)} of {len(group)} {tasks_of(task_type)} "
                f"ended in {outcome.value}.",
                p_value=float(stats.binom.sf(len(ending) - 1, len(group), rate)),
                outcomes=outcomes_of(group),
                evidence=evidence_of(ending),
            )
            found.append(pattern)
    return Family(len(found), found)
