"""Reflecting on episodes."""

import asyncio
from typing import Annotated, Any

import strawberry
from strawberry import argument, field

from domain.core.checks import check_page_size
from domain.core.scopes import Reach
from domain.tasks import findings
from domain.tasks.findings import AnomalyKind, EpisodePatternKind, FactorKind
from graphql_api.core.arguments import ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.types import Episode
from graphql_api.tasks.episode_summary import OutcomeCounts
from services.tasks import episodes

expose(
    FactorKind,
    "What a factor's name is the name of.",
    ACTION="An action.",
    TASK_TYPE="A type of task.",
    TAG="A tag.",
    AGENT="An agent.",
)
expose(
    EpisodePatternKind,
    "What recurs.",
    SEQUENCE="One action directly after another.",
    KEEPS_FAILING="A type of task surely fails more than 60% of the time.",
    KEEPS_SUCCEEDING="A type of task surely succeeds more than 80% of the time.",
)
expose(
    AnomalyKind,
    "What is unlike the baseline.",
    FAILURE_RATE="The share of a task type's episodes that fail.",
    DURATION="A task type's median seconds.",
    TOKENS="A task type's median tokens.",
    ACTION_USE="The share of episodes that use an action.",
    SLOW_EPISODE="One episode's seconds.",
    COSTLY_EPISODE="One episode's tokens.",
)


@strawberry.interface(description="Something in a set of episodes that chance doesn't explain.")
class Finding:
    evidence_ids: strawberry.Private[list[str]]
    text: str = field(description="It, in a sentence.")
    p_value: float = field(description="Corrected for every test of this reflection.")
    outcomes: OutcomeCounts = field(
        description="The episodes that it is about, and how they ended."
    )

    @resolver("Episodes that show it.")
    async def evidence(
        self, info: Info, limit: Annotated[int, argument(description="At most 20 are kept.")] = 5
    ) -> list[Episode]:
        check_page_size(limit, "limit", info.context.caller.limits)
        loading = (info.context.load(episodes.with_ids, id) for id in self.evidence_ids[:limit])
        return [Episode.of(memory) for memory in await asyncio.gather(*loading) if memory]


@strawberry.type(
    description="An action, or another trait of episodes, that goes with the outcome beyond chance."
)
class Factor(Finding):
    name: str = field(description="The action's, task type's, tag's or agent's own.")
    kind: FactorKind = field(description="Which of those it is.")
    others: OutcomeCounts = field(description="The episodes without it.")
    effect: float = field(description="What it adds to the success rate, among like tasks.")
    accompanied_by: list[str] = field(description="Traits that only seem to matter through it.")


@strawberry.type(description="Something that recurs in episodes.")
class EpisodePattern(Finding):
    kind: EpisodePatternKind = field(description="What recurs.")
    task_type: str | None = field(description="The type of task whose outcome recurs.")
    actions: list[str] = field(description="A sequence's actions, in order.")


@strawberry.type(description="A departure from the baseline.")
class Anomaly(Finding):
    kind: AnomalyKind = field(description="What departs.")
    task_type: str | None = field(description="The type of task that was compared.")
    action: str | None = field(description="The action whose use changed.")
    observed: float = field(description="The recent value.")
    expected: float = field(description="The baseline's value.")
    baseline: int = field(description="The episodes in the baseline.")


@strawberry.type(description="What can be said of some episodes. Each list has the surest first.")
class Reflection:
    summary: str = field(description="The gist, in a few sentences.")
    outcomes: OutcomeCounts = field(description="The episodes that were read, and how they ended.")
    success_factors: list[Factor] = field(description="What goes with success.")
    failure_factors: list[Factor] = field(description="What goes with failure.")
    patterns: list[EpisodePattern] = field(description="What recurs.")
    anomalies: list[Anomaly] = field(description="What is unlike the baseline.")
    insights: list[Finding] = field(description="The best of each of the other lists, in turn.")
    truncated: bool = field(description="True if there were so many that only the latest count.")


def _fields(finding: findings.Finding) -> dict[str, Any]:
    shown = vars(finding) | {"outcomes": OutcomeCounts.of(finding.outcomes)}
    return {"evidence_ids" if name == "evidence" else name: value for name, value in shown.items()}


def _factor(factor: findings.Factor) -> Factor:
    shown: dict[str, Any] = _fields(factor) | {"others": OutcomeCounts.of(factor.others)}
    return Factor(**shown)


def _finding(finding: findings.Finding) -> Finding:
    if isinstance(finding, findings.Factor):
        return _factor(finding)
    shown = EpisodePattern if isinstance(finding, findings.EpisodePattern) else Anomaly
    return shown(**_fields(finding))


@strawberry.type
class ReflectionQueries:
    @resolver(
        "What goes with success and failure, what recurs and what changed. "
        "`filter` gives the task types and the period."
    )
    async def reflect(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: FilterArg = None,
        limit: Annotated[int, argument(description="The most findings in each list.")] = 20,
    ) -> Reflection:
        caller = info.context.caller
        found, truncated = await episodes.reflect(caller, scope, reach, filter_of(filter), limit)
        return Reflection(
            summary=found.summary,
            outcomes=OutcomeCounts.of(found.outcomes),
            success_factors=list(map(_factor, found.success_factors)),
            failure_factors=list(map(_factor, found.failure_factors)),
            patterns=[EpisodePattern(**_fields(each)) for each in found.patterns],
            anomalies=[Anomaly(**_fields(each)) for each in found.anomalies],
            insights=list(map(_finding, found.insights[:limit])),
            truncated=truncated,
        )
