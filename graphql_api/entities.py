"""Entities."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain import entities as domain
from domain.scopes import Reach
from graphql_api.arguments import After, First, Reaching, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.memories import Memory
from graphql_api.resolver import resolver
from services import entities


@strawberry.type(description="A person, place or thing that memories of one scope mention.")
class Entity:
    id: ID = field(description="The same for as long as the scope has this entity.")
    scope: str = field(description="The scope that holds it.")
    name: str = field(description="As a memory wrote it.")
    type: str = field(description="spaCy's label, such as PERSON, ORG or GPE.")

    @staticmethod
    def of(entity: domain.Entity) -> "Entity":
        return Entity(id=ID(entity.id), scope=entity.scope.path, name=entity.name, type=entity.type)

    @resolver("The memories that mention it, the newest first.")
    async def memories(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Memory]:
        window = info.context.caller.window("memories", first, after)
        return connection(await info.context.load(entities.memories_of, self.id, window), Memory.of)


@strawberry.type
class EntityQueries:
    @resolver("Entities by name.")
    async def entities(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Reaching = Reach.SCOPE,
        name: Annotated[
            str | None, argument(description="Only those of this name, whatever its case.")
        ] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Entity]:
        caller = info.context.caller
        window = caller.window("entities", first, after)
        return connection(
            await entities.list_entities(caller, scope, reach, name, window), Entity.of
        )
