"""Recording episodes, and finding them."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from domain.core.scopes import Reach
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft, Order
from domain.tasks import episodes as domain
from domain.tasks.episodes import Outcome
from graphql_api.core.arguments import After, First, Limit, MinScore, ReachArg, ScopePath, Wait
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.remember import RememberResult
from graphql_api.memories.types import Episode, Memory
from services.tasks import episodes


@strawberry.input(description="One thing that an agent did, such as a tool call.")
class ActionInput:
    name: str = field(description="Use the same name each time, since reflection compares them.")
    arguments: JSON | None = field(default=None, description="Kept as given, and not searched.")


@strawberry.input(description="An attempt at a task, to store as a memory of the kind EPISODE.")
class EpisodeInput:
    task: str = field(description="What was attempted.")
    outcome: Outcome = field(description="How it ended.")
    task_type: str | None = field(default=None, description="Your name for tasks like it.")
    actions: list[ActionInput] | None = field(default=None, description="What was done, in order.")
    duration_seconds: float | None = field(default=None, description="How long it took.")
    tokens: int | None = field(default=None, description="How many tokens it used.")
    lessons: list[str] | None = field(default=None, description="Each becomes a fact.")
    at: datetime | None = field(default=None, description="When it happened. Default: now.")
    id: ID | None = field(default=None, description="Your own id, as for any memory.")
    external_id: str | None = field(
        default=None, description="Unique in the scope. It makes a retry safe, and revises."
    )
    session: str | None = field(default=None, description="The conversation that it was for.")
    tags: list[str] | None = field(default=None, description="Labels to filter by.")
    metadata: JSON | None = field(default=None, description="Any JSON, kept as given.")
    importance: float | None = field(default=None, description="From 0 to 1. Default: scored.")
    pinned: bool = field(default=False, description="True exempts it from retention policies.")
    expires_at: datetime | None = field(default=None, description="When it stops being read.")
    agent_id: str | None = field(default=None, description="The agent that made the attempt.")
    run_id: str | None = field(default=None, description="The run that it was part of.")
    parent_id: ID | None = field(default=None, description="The memory that it is part of.")

    def draft(self, now: datetime) -> Draft:
        episode = domain.Episode(
            task=self.task,
            outcome=self.outcome,
            task_type=self.task_type,
            actions=tuple(domain.Action(a.name, a.arguments) for a in self.actions or ()),
            seconds=self.duration_seconds,
            tokens=self.tokens,
            lessons=tuple(self.lessons or ()),
        )
        content = Content(
            text=episode.text,
            kind=MemoryKind.EPISODE,
            details=episode,
            at=self.at or now,
            session=self.session,
            tags=tuple(self.tags or ()),
            metadata=self.metadata,
            importance=self.importance,
            expires_at=self.expires_at,
            agent_id=self.agent_id,
            run_id=self.run_id,
        )
        return Draft(
            content=content,
            dated=self.at is not None,
            id=self.id,
            external_id=self.external_id,
            parent_id=self.parent_id,
            pinned=self.pinned,
        )


@strawberry.type(description="An episode that is like the query.")
class EpisodeHit:
    score: float = field(description="From 0 to 1, as in a recall.")
    episode: Episode = field(description="The episode.")


@strawberry.type
class EpisodeQueries:
    @resolver("Episodes, by when they happened. `filter` has task types, outcomes and a period.")
    async def episodes(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: FilterArg = None,
        order: Annotated[Order, argument(description="Which come first.")] = Order.NEWEST_FIRST,
        first: First = 20,
        after: After = None,
    ) -> Connection[Episode]:
        caller = info.context.caller
        timed = order in (Order.NEWEST_FIRST, Order.OLDEST_FIRST)
        window = caller.window("episodes" if timed else "strengths", first, after)
        page = await episodes.list_episodes(caller, scope, reach, filter_of(filter), order, window)
        return connection(page, Episode.of)

    @resolver("A recall among episodes, best first.")
    async def search_episodes(
        self,
        info: Info,
        query: Annotated[str, argument(description="The task at hand, or any other text.")],
        scope: ScopePath = None,
        reach: ReachArg = Reach.ANCESTORS,
        filter: FilterArg = None,
        limit: Limit = 10,
        min_score: MinScore = 0.0,
        recency_half_life_days: Annotated[
            float | None, argument(description="Halves a score for each such age.")
        ] = None,
    ) -> list[EpisodeHit]:
        hits = await episodes.search(
            info.context.caller,
            scope,
            query,
            reach=reach,
            filter=filter_of(filter),
            limit=limit,
            min_score=min_score,
            half_life_days=recency_half_life_days,
        )
        return [EpisodeHit(score=hit.score, episode=Episode.of(hit.memory)) for hit in hits]


@strawberry.type
class EpisodeMutations:
    @resolver("All or none, in order. Equal episodes are separate memories.")
    async def record_episodes(
        self,
        info: Info,
        given: Annotated[
            list[EpisodeInput], argument(name="episodes", description="What to store.")
        ],
        scope: ScopePath = None,
        wait: Wait = True,
    ) -> RememberResult:
        caller = info.context.caller
        now = caller.now
        recorded = await episodes.record(caller, scope, [each.draft(now) for each in given], wait)
        return RememberResult(
            memories=[Memory.of(memory) for memory in recorded], redacted=info.context.redacted
        )
