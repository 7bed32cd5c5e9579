"""Reading facts."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.knowledge import facts as domain
from domain.knowledge.claims import FactType
from graphql_api.core.arguments import After, First, Limit, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.memories.types import Fact
from services.knowledge import assertions, facts

FactId = Annotated[ID, argument(description="The fact's id.")]
AsOf = Annotated[datetime | None, argument(description="When they must hold. Default: now.")]
Predicates = Annotated[
    list[str] | None, argument(description="Any of these predicates, or of their phrases.")
]


@strawberry.type(description="A fact that a traversal reached.")
class FactStep:
    fact: Fact = field(description="The fact.")
    hop: int = field(description="1 for a fact about an entity of the query.")


@strawberry.type(description="The facts around a query's entities.")
class FactTraversal:
    steps: list[FactStep] = field(description="The nearest first.")
    truncated: bool = field(description="Whether the limit left some out.")


@strawberry.type(description="How many facts of one type hold.")
class FactTypeCount:
    type: FactType = field(description="The type.")
    count: int = field(description="Its facts.")


@strawberry.type(description="Counts of facts.")
class FactStats:
    holding: int = field(description="Those that are neither closed nor retracted.")
    closed: int = field(description="Those that held once.")
    retracted: int = field(description="Those that a caller retracted.")
    mean_confidence: float | None = field(description="Of those that hold.")
    types: list[FactTypeCount] = field(description="Those that hold, by type.")


@strawberry.type
class FactQueries:
    @resolver(
        "The facts that hold at `asOf`, oldest first. With ancestors in reach, an inner fact "
        "shadows an outer one, unless the outer one is authoritative."
    )
    async def facts(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        subject: Annotated[str | None, argument(description="The subject's name or alias.")] = None,
        entity: Annotated[
            str | None, argument(description="The name or alias of the subject or the object.")
        ] = None,
        query: Annotated[
            str | None,
            argument(description="Words to look for. Facts with more of them come first."),
        ] = None,
        predicates: Predicates = None,
        types: Annotated[list[FactType] | None, argument(description="Any of these types.")] = None,
        as_of: AsOf = None,
        known_at: Annotated[
            datetime | None,
            argument(description="Leaves out what was learned later. It is also `asOf`'s default."),
        ] = None,
        history: Annotated[
            bool, argument(description="Ignores `asOf`, and lists closed and retracted facts too.")
        ] = False,
        first: First = 20,
        after: After = None,
    ) -> Connection[Fact]:
        caller = info.context.caller
        wanted = domain.FactQuery(
            as_of=None if history else as_of or known_at or caller.now,
            known_at=known_at,
            predicates=predicates,
            types=types,
        )
        view, window = caller.reading(scope, reach), caller.window("facts", first, after)
        page = await facts.list_facts(
            caller, view, wanted, window, subject=subject, entity=entity, text=query
        )
        return connection(page, Fact.of)

    @resolver("Null when it doesn't exist or the key may not see it.")
    async def fact(self, info: Info, id: FactId) -> Fact | None:
        found = await assertions.by_id(info.context.caller, id)
        return Fact.of(found) if found else None

    @resolver("Walks the facts breadth first, from the entities that a query names.")
    async def traverse_facts(
        self,
        info: Info,
        query: Annotated[str, argument(description="Text that names entities.")],
        scope: ScopePath = None,
        reach: ReachArg = Reach.ANCESTORS,
        hops: Annotated[int, argument(description="How far to go, up to 5.")] = 2,
        predicates: Predicates = None,
        as_of: AsOf = None,
        limit: Limit = 20,
    ) -> FactTraversal:
        caller = info.context.caller
        view = caller.reading(scope, reach)
        found, cut = await facts.traverse(
            caller, view, query, hops, predicates, as_of or caller.now, limit
        )
        return FactTraversal(
            steps=[FactStep(fact=Fact.of(f), hop=hop) for f, hop in found], truncated=cut
        )

    @resolver("Counts of facts.")
    async def fact_stats(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> FactStats:
        found = await facts.statistics(info.context.caller, scope, reach)
        types = [FactTypeCount(type=type, count=count) for type, count in found.types.items()]
        return copy_as(FactStats, found, types=types)
