"""Episodes in bulk: the little of each that statistics need, and the summary of a set."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from domain.tasks.episodes import Outcome, Outcomes


class Attempt(NamedTuple):
    id: str
    position: str
    outcome: Outcome
    task_type: str | None = None
    actions: Sequence[str] = ()
    seconds: float | None = None
    tokens: int | None = None
    lessons: Sequence[str] = ()
    tags: Sequence[str] = ()
    agent_id: str | None = None


@dataclass(frozen=True)
class Distribution:
    count: int
    total: float
    mean: float
    median: float
    p95: float


@dataclass(frozen=True)
class Share:
    """The episodes that have something in common."""

    name: str
    outcomes: Outcomes


@dataclass(frozen=True)
class EpisodeSummary:
    outcomes: Outcomes
    seconds: Distribution | None
    tokens: Distribution | None
    task_types: list[Share]
    actions: list[Share]
    lessons: list[Share]
    text: str


def outcomes_of(attempts: Iterable[Attempt]) -> Outcomes:
    return Outcomes.of([each.outcome for each in attempts])


def rows_by(
    attempts: Sequence[Attempt], names: Callable[[Attempt], Iterable[str | None]]
) -> dict[str, list[int]]:
    """The indexes of the attempts that have each name."""
    rows = defaultdict(list)
    for row, attempt in enumerate(attempts):
        for name in dict.fromkeys(names(attempt)):
            if name is not None:
                rows[name].append(row)
    return dict(rows)


def by_task_type(attempts: Iterable[Attempt]) -> dict[str | None, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[attempt.task_type].append(attempt)
    return dict(groups)


def headline(outcomes: Outcomes) -> str:
    if not outcomes.count:
        return "No episodes."
    return (
        f"{outcomes.count} episode{'s' * (outcomes.count > 1)}: {outcomes.successes} succeeded, "
        f"{outcomes.partials} partly succeeded and {outcomes.failures} failed."
    )


def summarise(attempts: Sequence[Attempt], limit: int) -> EpisodeSummary:
    def commonest(names: Callable[[Attempt], Iterable[str | None]]) -> list[Share]:
        ranked = sorted(rows_by(attempts, names).items(), key=lambda item: -len(item[1]))
        return [Share(n, outcomes_of(attempts[r] for r in rows)) for n, rows in ranked[:limit]]

    outcomes = outcomes_of(attempts)
    actions, lessons = commonest(lambda a: a.actions), commonest(lambda a: a.lessons)
    sentences = [headline(outcomes)]
    if actions:
        sentences.append(f"Commonest actions: {', '.join(each.name for each in actions[:3])}.")
    if lessons:
        sentences.append(f"Commonest lesson: {lessons[0].name}")
    return EpisodeSummary(
        outcomes=outcomes,
        seconds=_amounts([a.seconds for a in attempts if a.seconds is not None]),
        tokens=_amounts([a.tokens for a in attempts if a.tokens is not None]),
        task_types=commonest(lambda a: [a.task_type]),
        actions=actions,
        lessons=lessons,
        text=" ".join(sentences),
    )


def _amounts(values: Sequence[float]) -> Distribution | None:
    if not values:
        return None
    median, p95 = np.percentile(values, [50, 95]).tolist()
    return Distribution(len(values), sum(values), sum(values) / len(values), median, p95)
