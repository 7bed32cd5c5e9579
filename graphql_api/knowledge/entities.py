"""Entities, and their communities."""

from typing import Annotated

import strawberry
from strawberry import ID, argument

from domain.core.scopes import Reach
from graphql_api.core.arguments import After, First, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.types import Community, Entity
from services.knowledge import entities
from services.learning import associations


@strawberry.type
class EntityQueries:
    @resolver("Entities by name.")
    async def entities(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        name: Annotated[
            str | None, argument(description="Matches a name or an alias, whatever its case.")
        ] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Entity]:
        caller = info.context.caller
        window = caller.window("entities", first, after)
        return connection(
            await entities.list_entities(caller, scope, reach, name, window), Entity.of
        )


@strawberry.type
class EntityMutations:
    @resolver("Makes entities of one scope one. It holds for later memories too.")
    async def merge_entities(
        self,
        info: Info,
        ids: Annotated[list[ID], argument(description="Those whose names become aliases.")],
        into: Annotated[ID, argument(description="The one that stays.")],
    ) -> Entity:
        return Entity.of(await entities.merge(info.context.caller, ids, into))

    @resolver("Parts some names from an entity for good. Returns the rest, then the parted one.")
    async def split_entity(
        self,
        info: Info,
        id: Annotated[ID, argument(description="The entity.")],
        names: Annotated[list[str], argument(description="Those that mean something else.")],
    ) -> list[Entity]:
        return [Entity.of(each) for each in await entities.split(info.context.caller, id, names)]


@strawberry.type
class CommunityQueries:
    @resolver("A scope's communities as the last heavy cycle found them, the largest first.")
    async def communities(
        self, info: Info, scope: ScopePath = None, first: First = 20, after: After = None
    ) -> Connection[Community]:
        caller = info.context.caller
        window = caller.window("communities", first, after)
        return connection(await associations.list_communities(caller, scope, window), Community.of)
