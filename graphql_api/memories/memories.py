"""Reading memories, and the scopes that hold them."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.errors import InvalidInput
from domain.core.scopes import Reach, ScopeSummary
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Order
from graphql_api.core.arguments import After, First, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.types import Memory
from services.memories import memories as scopes

expose(
    Order,
    "Which memories come first.",
    name="MemoryOrder",
    NEWEST_FIRST="Backwards in time.",
    OLDEST_FIRST="Forwards in time.",
    STRONGEST_FIRST="By their strength when the first page was read.",
    WEAKEST_FIRST="The reverse: what is about to fade comes first.",
)


@strawberry.type
class MemoryQueries:
    @resolver(
        "One memory, by `id` or by `externalId`. "
        "Null when it doesn't exist or the key may not see it."
    )
    async def memory(
        self,
        info: Info,
        id: Annotated[
            ID | None,
            argument(
                description="An id, or its first 8 or more characters. Unless those are "
                "hexadecimal, they can't end inside a number: `note-162` never finds `note-1620`."
            ),
        ] = None,
        external_id: Annotated[
            str | None, argument(description="The caller's name for it in `scope`.")
        ] = None,
        scope: ScopePath = None,
    ) -> Memory | None:
        if id is not None and external_id is None:
            found = await scopes.by_id(info.context.caller, id)
        elif external_id is not None and id is None:
            found = await scopes.by_external_id(info.context.caller, scope, external_id)
        else:
            raise InvalidInput("Give either id or externalId")
        return Memory.of(found) if found else None

    @resolver("Memories, archived or not, by when they were said or by their strength.")
    async def memories(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: FilterArg = None,
        order: Annotated[
            Order, argument(description="Which end comes first.")
        ] = Order.NEWEST_FIRST,
        first: First = 20,
        after: After = None,
    ) -> Connection[Memory]:
        caller = info.context.caller
        timed = order in (Order.NEWEST_FIRST, Order.OLDEST_FIRST)
        window = caller.window("memories" if timed else "strengths", first, after)
        page = await scopes.list_memories(caller, scope, reach, filter_of(filter), order, window)
        return connection(page, Memory.of)


@strawberry.type(description="A scope that has been written to.")
class Scope:
    path: str = field(description='Such as "shop/users/42".')
    memory_count: int = field(description="Its own memories, without those of scopes below.")
    created_at: datetime = field(description="Its first write.")
    written_at: datetime | None = field(description="The last time that a memory was stored in it.")

    @staticmethod
    def of(summary: ScopeSummary) -> "Scope":
        return copy_as(Scope, summary, path=summary.scope.path)


@strawberry.type(description="How many memories are of one kind.")
class KindCount:
    kind: MemoryKind = field(description="The kind.")
    count: int = field(description="Its memories.")


@strawberry.type(description="What some scopes hold. Expired memories don't count.")
class Stats:
    memories: int = field(description="All memories.")
    kinds: list[KindCount] = field(description="The memories of each kind that is present.")
    pending: int = field(description="Memories that the models have yet to read.")
    passages: int = field(description="The pieces that the memories are searched by.")
    sessions: int = field(description="Conversations.")
    entities: int = field(description="Entities.")
    scopes: int = field(description="Scopes that have been written to.")
    earliest: datetime | None = field(description="When the oldest memory was said.")
    latest: datetime | None = field(description="When the newest memory was said.")


@strawberry.type
class ScopeQueries:
    @resolver("A scope and those below it, parents first.")
    async def scopes(
        self, info: Info, scope: ScopePath = None, first: First = 20, after: After = None
    ) -> Connection[Scope]:
        caller = info.context.caller
        window = caller.window("scopes", first, after)
        return connection(await scopes.list_scopes(caller, scope, window), Scope.of)

    @resolver("Counts of what is stored.")
    async def stats(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> Stats:
        found = await scopes.statistics(info.context.caller, scope, reach)
        memories = found.memories
        return copy_as(
            Stats,
            memories,
            memories=sum(memories.kinds.values()),
            kinds=[KindCount(kind=kind, count=count) for kind, count in memories.kinds.items()],
            entities=found.entities,
            scopes=found.scopes,
        )
