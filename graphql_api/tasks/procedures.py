"""Saving procedures, matching them to a situation, and recording how they fared."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from domain.core.scopes import Reach
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft
from domain.tasks import episodes as domain
from domain.tasks.episodes import Outcome
from graphql_api.core.arguments import After, First, Limit, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.remember import ChangeInput, change_of
from graphql_api.memories.types import Procedure
from services.tasks import procedures


@strawberry.input(description="How to do something, to store as a memory of the kind PROCEDURE.")
class ProcedureInput:
    name: str = field(description="Unique in the scope. Saving under it again is a revision.")
    trigger: str = field(description="The situation that it is for.")
    steps: list[str] = field(description="What to do, in order.")
    task_type: str | None = field(default=None, description="The type of task that it is for.")
    tags: list[str] | None = field(default=None, description="Labels to filter by.")
    metadata: JSON | None = field(default=None, description="Any JSON, kept as given.")
    importance: float | None = field(default=None, description="From 0 to 1. Default: scored.")
    pinned: bool = field(default=False, description="True exempts it from retention policies.")
    expires_at: datetime | None = field(default=None, description="When it stops being read.")
    agent_id: str | None = field(default=None, description="The agent that stores it.")
    change: ChangeInput | None = field(default=None, description="Recorded with a revision.")

    def draft(self, now: datetime) -> Draft:
        procedure = domain.Procedure(
            name=self.name, trigger=self.trigger, steps=tuple(self.steps), task_type=self.task_type
        )
        content = Content(
            text=procedure.text,
            kind=MemoryKind.PROCEDURE,
            details=procedure,
            at=now,
            tags=tuple(self.tags or ()),
            metadata=self.metadata,
            importance=self.importance,
            expires_at=self.expires_at,
            agent_id=self.agent_id,
        )
        change = change_of(self.change)
        return Draft(content=content, dated=False, pinned=self.pinned, change=change)


@strawberry.type(description="A procedure that may suit a situation.")
class ProcedureHit:
    score: float = field(description="From 0 to 1: `fit`, lowered unless it has proved reliable.")
    fit: float = field(description="From 0 to 1: its score in a recall.")
    procedure: Procedure = field(description="The procedure.")


@strawberry.type
class ProcedureQueries:
    @resolver("The procedure that was saved in this scope under this name, or null.")
    async def procedure(
        self,
        info: Info,
        name: Annotated[str, argument(description="Its exact name.")],
        scope: ScopePath = None,
    ) -> Procedure | None:
        found = await procedures.by_name(info.context.caller, scope, name)
        return Procedure.of(found, scope) if found else None

    @resolver("Saved and learned procedures, the newest first.")
    async def procedures(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: FilterArg = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Procedure]:
        caller = info.context.caller
        window = caller.window("procedures", first, after)
        page = await procedures.list_procedures(caller, scope, reach, filter_of(filter), window)
        return connection(page, lambda memory: Procedure.of(memory, scope))

    @resolver("Best first, by how well they fit and how reliable they have been.")
    async def search_procedures(
        self,
        info: Info,
        query: Annotated[str, argument(description="The situation that the agent is in.")],
        scope: ScopePath = None,
        reach: ReachArg = Reach.ANCESTORS,
        filter: FilterArg = None,
        limit: Limit = 5,
        min_fit: Annotated[float, argument(description="Leaves out those that fit worse.")] = 0.0,
    ) -> list[ProcedureHit]:
        found = await procedures.search(
            info.context.caller,
            scope,
            query,
            reach=reach,
            filter=filter_of(filter),
            limit=limit,
            min_fit=min_fit,
        )
        return [
            ProcedureHit(
                score=each.score,
                fit=each.fit,
                procedure=Procedure.of(each.memory, scope, each.outcomes),
            )
            for each in found
        ]


@strawberry.type
class ProcedureMutations:
    @resolver("Stores a procedure, or revises the one with its name, which keeps its outcomes.")
    async def save_procedure(
        self,
        info: Info,
        procedure: Annotated[ProcedureInput, argument(description="What to store.")],
        scope: ScopePath = None,
    ) -> Procedure:
        caller = info.context.caller
        return Procedure.of(
            await procedures.save(caller, scope, procedure.draft(caller.now)), scope
        )

    @resolver("Counts one use of a procedure. It makes no revision.")
    async def record_procedure_outcome(
        self,
        info: Info,
        id: Annotated[ID, argument(description="The procedure's whole id.")],
        outcome: Annotated[Outcome, argument(description="How it ended.")],
        idempotency_key: Annotated[
            str | None, argument(description="A repeat with one of its last 1,000 counts once.")
        ] = None,
        scope: Annotated[
            str | None,
            argument(
                description="Where it was used: the procedure's scope or one below. "
                "Default: the procedure's, or the key's own if that is below it."
            ),
        ] = None,
    ) -> Procedure:
        caller = info.context.caller
        memory, kept = await procedures.record_outcome(caller, scope, id, outcome, idempotency_key)
        return Procedure.of(memory, kept.path)
