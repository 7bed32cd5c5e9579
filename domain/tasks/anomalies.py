"""How recent episodes differ from a baseline, together or one by one."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from domain.tasks.attempts import Attempt, by_task_type, outcomes_of, rows_by
from domain.tasks.episodes import Outcome
from domain.tasks.factors import Strata
from domain.tasks.findings import FEWEST, Anomaly, AnomalyKind, FindingFamily, evidence_of, tasks_of

_FEWEST_IN_BASELINE = 10
_LEAST_SPREAD = 0.25
"""Of logarithms, so that a small step away from a constant is no outlier."""
_MAD_EFFICIENCY = 0.37


class _Cost(NamedTuple):
    unit: str
    of: Callable[[Attempt], float | None]
    shift: AnomalyKind
    outlier: AnomalyKind


_COSTS = (
    _Cost("seconds", lambda a: a.seconds, AnomalyKind.DURATION, AnomalyKind.SLOW_EPISODE),
    _Cost("tokens", lambda a: a.tokens, AnomalyKind.TOKENS, AnomalyKind.COSTLY_EPISODE),
)


def shifts(recent: Sequence[Attempt], baseline: Sequence[Attempt]) -> FindingFamily:
    earlier, found = by_task_type(baseline), list[Anomaly]()
    for task_type, now in by_task_type(recent).items():
        before = earlier.get(task_type, [])
        found += _failure_shift(now, before)
        found += [each for cost in _COSTS for each in _cost_shift(cost, now, before)]
    found += _action_shifts(recent, baseline)
    return FindingFamily(len(found), found)


def outliers(
    period: Sequence[Attempt], baseline: Sequence[Attempt], significance: float
) -> FindingFamily:
    """Finds outliers among episodes of one type, by statistics that a few outliers can't move."""
    from scipy import stats

    earlier, tests, found = by_task_type(baseline), 0, []
    for task_type, group in by_task_type(period).items():
        for cost in _COSTS:
            own = [(each, value) for each in group if (value := cost.of(each))]
            peers = [v for each in (*group, *earlier.get(task_type, ())) if (v := cost.of(each))]
            if not own or len(peers) < _FEWEST_IN_BASELINE:
                continue
            logs, usual = np.log(peers), median(peers)
            upper = (np.quantile(logs, 0.9, method="lower") - np.log(usual)) / stats.norm.ppf(0.9)
            spread = max(stats.median_abs_deviation(logs, scale="normal"), upper, _LEAST_SPREAD)
            deviations = (np.log([value for _, value in own]) - np.log(usual)) / spread
            chances = stats.t.sf(deviations, _MAD_EFFICIENCY * len(peers)).tolist()
            tests += len(own)
            found += [
                Anomaly(
                    kind=cost.outlier,
                    task_type=task_type,
                    text=f"An episode took {value:g} {cost.unit}, "
                    f"where {tasks_of(task_type)} usually take {usual:g}.",
                    p_value=chance,
                    observed=value,
                    expected=usual,
                    baseline=len(peers),
                    outcomes=outcomes_of([each]),
                    evidence=[each.id],
                )
                for (each, value), chance in zip(own, chances, strict=True)
                if chance <= significance
            ]
    return FindingFamily(tests, found)


def _comparable(now: Sequence[object], before: Sequence[object]) -> bool:
    return len(now) >= FEWEST and len(before) >= _FEWEST_IN_BASELINE


def _failure_shift(now: Sequence[Attempt], before: Sequence[Attempt]) -> Iterator[Anomaly]:
    from scipy import stats

    if _comparable(now, before):
        sides = outcomes_of(now), outcomes_of(before)
        table = [[side.failures, side.count - side.failures] for side in sides]
        observed, expected = (side.failures / side.count for side in sides)
        telling = (a for a in now if (a.outcome is Outcome.FAILURE) == (observed > expected))
        yield Anomaly(
            kind=AnomalyKind.FAILURE_RATE,
            task_type=now[0].task_type,
            text=f"{observed:.0%} of {tasks_of(now[0].task_type)} failed, "
            f"against {expected:.0%} before.",
            p_value=float(stats.fisher_exact(table).pvalue),
            observed=observed,
            expected=expected,
            baseline=len(before),
            outcomes=sides[0],
            evidence=evidence_of(telling),
        )


def _cost_shift(
    cost: _Cost, now: Sequence[Attempt], before: Sequence[Attempt]
) -> Iterator[Anomaly]:
    from scipy import stats

    new, old = ([v for v in map(cost.of, side) if v is not None] for side in (now, before))
    if _comparable(new, old) and len({*new, *old}) > 1:
        observed, expected = median(new), median(old)
        measured = [each for each in now if cost.of(each) is not None]
        measured.sort(key=lambda each: cost.of(each) or 0, reverse=observed > expected)
        yield Anomaly(
            kind=cost.shift,
            task_type=now[0].task_type,
            text=f"The median of {tasks_of(now[0].task_type)} is {observed:g} {cost.unit}, "
            f"against {expected:g} before.",
            p_value=float(stats.mannwhitneyu(new, old).pvalue),
            observed=observed,
            expected=expected,
            baseline=len(old),
            outcomes=outcomes_of(measured),
            evidence=evidence_of(measured),
        )


def _action_shifts(recent: Sequence[Attempt], baseline: Sequence[Attempt]) -> Iterator[Anomaly]:
    if not _comparable(recent, baseline):
        return
    both = [*recent, *baseline]
    strata = Strata((a.task_type for a in both), [1.0] * len(recent) + [0.0] * len(baseline))
    for action, rows in rows_by(both, lambda attempt: attempt.actions).items():
        if len(rows) >= FEWEST and (difference := strata.compare(rows)):
            using = [both[row] for row in rows if row < len(recent)]
            observed, expected = len(using) / len(recent), (len(rows) - len(using)) / len(baseline)
            yield Anomaly(
                kind=AnomalyKind.ACTION_USE,
                action=action,
                text=f'{observed:.0%} of episodes used "{action}", against {expected:.0%} before.',
                p_value=difference.p_value,
                observed=observed,
                expected=expected,
                baseline=len(baseline),
                outcomes=outcomes_of(using),
                evidence=evidence_of(both[row] for row in rows),
            )
