"""A set of episodes, in numbers."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.core.scopes import Reach
from domain.tasks import attempts
from domain.tasks import episodes as domain
from graphql_api.core.arguments import ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.filters import FilterArg, filter_of
from services.tasks import episodes


@strawberry.type(description="How some attempts ended.")
class OutcomeCounts:
    count: int = field(description="All of them.")
    successes: int = field(description="Those that succeeded.")
    partials: int = field(description="Those that partly did.")
    failures: int = field(description="Those that failed.")
    success_rate: float | None = field(description="A partial counts half. Null with no attempts.")
    reliability: float = field(
        description="A cautious success rate, which is low for few attempts."
    )

    @staticmethod
    def of(found: domain.Outcomes) -> "OutcomeCounts":
        return OutcomeCounts(
            **vars(found),
            count=found.count,
            success_rate=found.success_rate,
            reliability=found.reliability,
        )


@strawberry.type(description="A quantity, over the episodes that give it.")
class Distribution:
    count: int = field(description="The episodes that give it.")
    total: float = field(description="The sum.")
    mean: float = field(description="The mean.")
    median: float = field(description="The median.")
    p95: float = field(description="The 95th percentile.")


@strawberry.type(description="The episodes that have a task type, an action or a lesson in common.")
class EpisodeGroup:
    name: str = field(description="What they have in common.")
    outcomes: OutcomeCounts = field(description="How they ended.")


@strawberry.type(description="A set of episodes, in numbers.")
class EpisodeSummary:
    text: str = field(description="The gist, in a few sentences.")
    outcomes: OutcomeCounts = field(description="How they ended.")
    duration_seconds: Distribution | None = field(description="Null if none gives a duration.")
    tokens: Distribution | None = field(description="Null if none gives its tokens.")
    task_types: list[EpisodeGroup] = field(description="The commonest first.")
    actions: list[EpisodeGroup] = field(description="The commonest first.")
    lessons: list[EpisodeGroup] = field(description="The commonest first, and then the newest.")
    truncated: bool = field(description="True if there were so many that only the latest count.")

    @staticmethod
    def of(summary: attempts.EpisodeSummary, truncated: bool) -> "EpisodeSummary":
        def groups(shares: list[attempts.Share]) -> list[EpisodeGroup]:
            return [
                EpisodeGroup(name=s.name, outcomes=OutcomeCounts.of(s.outcomes)) for s in shares
            ]

        return EpisodeSummary(
            text=summary.text,
            outcomes=OutcomeCounts.of(summary.outcomes),
            duration_seconds=Distribution(**vars(summary.seconds)) if summary.seconds else None,
            tokens=Distribution(**vars(summary.tokens)) if summary.tokens else None,
            task_types=groups(summary.task_types),
            actions=groups(summary.actions),
            lessons=groups(summary.lessons),
            truncated=truncated,
        )


@strawberry.type
class EpisodeSummaryQueries:
    @resolver("The outcomes, costs, actions and lessons of the episodes that match.")
    async def episode_summary(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: FilterArg = None,
        limit: Annotated[int, argument(description="The most items in each list.")] = 10,
    ) -> EpisodeSummary:
        caller = info.context.caller
        found = await episodes.summary(caller, scope, reach, filter_of(filter), limit)
        return EpisodeSummary.of(*found)
