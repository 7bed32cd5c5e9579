"""The traits of episodes that go with success or failure, among episodes that are alike."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from domain.tasks.attempts import Attempt, outcomes_of, rows_by
from domain.tasks.findings import FEWEST, Factor, FactorKind, FindingFamily, evidence_of

_CONTINUITY = 0.25

_TRAITS: dict[FactorKind, Callable[[Attempt], Iterable[str | None]]] = {
    FactorKind.ACTION: lambda attempt: attempt.actions,
    FactorKind.TASK_TYPE: lambda attempt: [attempt.task_type],
    FactorKind.TAG: lambda attempt: attempt.tags,
    FactorKind.AGENT: lambda attempt: [attempt.agent_id],
}
_ACTIONS_WEIGHT = 10
"""Actions are what an agent can change, so they get most of the power."""
_EXPLAINED_ABOVE = 0.005


class Difference(NamedTuple):
    effect: float
    p_value: float


class Strata:
    """The Cochran-Mantel-Haenszel test, for scores from 0 to 1.

    The tail is Pearson's type III, fitted to the exact moments under permutation, since a normal
    one finds too much where an action and an outcome are both rare.
    """

    def __init__(self, labels: Iterable[Hashable], scores: Sequence[float]) -> None:
        codes: dict[Hashable, int] = {}
        self._labels = np.array([codes.setdefault(label, len(codes)) for label in labels], int)
        self._sizes = np.bincount(self._labels)
        means = np.bincount(self._labels, scores) / self._sizes
        self._centred = np.asarray(scores) - means[self._labels]
        self._second = np.bincount(self._labels, self._centred**2) / self._sizes
        self._third = np.bincount(self._labels, self._centred**3) / self._sizes

    def compare(self, rows: Sequence[int]) -> Difference | None:
        """Compares these rows with the rest, two-sided. None if no stratum can tell them apart."""
        from scipy import stats

        sizes, inside = self._sizes, np.bincount(self._labels[rows], minlength=len(self._sizes))
        pairs = inside * (sizes - inside) / np.maximum(sizes - 1, 1)
        if not pairs.any():
            return None
        variance = float(pairs @ self._second)
        if variance < 1e-9:
            return Difference(0.0, 1.0)
        skew = pairs * (sizes - 2 * inside) / np.maximum(sizes - 2, 1) @ self._third / variance**1.5
        excess = float(self._centred[rows].sum())
        deviations = max(abs(excess) - _CONTINUITY, 0) / math.sqrt(variance)
        # A short tail is never trusted to be shorter than the normal one.
        tail = stats.pearson3.sf(deviations, max(skew * np.sign(excess), 0))
        effect = excess / float((inside * (sizes - inside) / sizes).sum())
        return Difference(effect, min(1.0, 2 * float(tail)))


class Factors:
    """Episodes are compared within their task type, so a hard type blames none of its actions."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self._attempts = attempts
        self._credits = [attempt.outcome.credit for attempt in attempts]
        self._rows = {kind: rows_by(attempts, names) for kind, names in _TRAITS.items()}

    def families(self, significance: float) -> list[FindingFamily]:
        return [self._family(kind, significance) for kind in FactorKind]

    def distinct(self, factors: Sequence[Factor], limit: int) -> list[Factor]:
        """The surest factors, without any that only accompanies a surer one."""
        kept: list[Factor] = []
        while factors and len(kept) < limit:
            best, *rest = factors
            given = {kind: self._strata(kind, best) for kind in {each.kind for each in rest}}
            factors, companions = [], []
            for each in rest:
                left = given[each.kind].compare(self._rows[each.kind][each.name])
                if left and (left.p_value > _EXPLAINED_ABOVE or left.effect * each.effect < 0):
                    companions.append(each.name)
                else:
                    factors.append(each)
            kept.append(replace(best, accompanied_by=companions[:limit]))
        return kept

    def _family(self, kind: FactorKind, significance: float) -> FindingFamily:
        strata, most = self._strata(kind, None), len(self._attempts) - FEWEST
        tested = {
            name: difference
            for name, rows in self._rows[kind].items()
            if FEWEST <= len(rows) <= most and (difference := strata.compare(rows))
        }
        found = [
            self._factor(kind, name, *difference)
            for name, difference in tested.items()
            if difference.p_value * len(tested) <= significance
        ]
        return FindingFamily(
            len(tested), found, _ACTIONS_WEIGHT if kind is FactorKind.ACTION else 1
        )

    def _strata(self, kind: FactorKind, given: Factor | None) -> Strata:
        having = set(self._rows[given.kind][given.name] if given else ())
        labels = (
            (kind is FactorKind.TASK_TYPE or attempt.task_type, row in having)
            for row, attempt in enumerate(self._attempts)
        )
        return Strata(labels, self._credits)

    def _factor(self, kind: FactorKind, name: str, effect: float, p_value: float) -> Factor:
        rows = set(self._rows[kind][name])
        having = [self._attempts[row] for row in sorted(rows)]
        outcomes = outcomes_of(having)
        others = outcomes_of(each for row, each in enumerate(self._attempts) if row not in rows)
        return Factor(
            name=name,
            kind=kind,
            text=f'The {kind.value} "{name}" goes with {"success" if effect > 0 else "failure"}: '
            f"{outcomes.successes} of {outcomes.count} episodes succeeded with it, "
            f"and {others.successes} of {others.count} without.",
            p_value=p_value,
            effect=effect,
            outcomes=outcomes,
            others=others,
            accompanied_by=[],
            evidence=evidence_of(sorted(having, key=lambda each: -effect * each.outcome.credit)),
        )
