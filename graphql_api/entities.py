"""Entities."""

from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID, argument, field

from domain import entities as domain
from domain.scopes import Reach
from graphql_api.arguments import After, First, Reaching, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.memories import Memory
from graphql_api.resolver import resolver
from services import communities, entities, similarity

if TYPE_CHECKING:
    from graphql_api.communities import Community


@strawberry.type(description="A person, place or thing that memories of one scope mention.")
class Entity:
    id: ID = field(description="Made from its fullest name, so it changes if a fuller one comes.")
    scope: str = field(description="The scope that holds it.")
    name: str = field(description="Its fullest name, as most memories write it.")
    aliases: list[str] = field(description="Its other names.")
    type: str = field(description="Such as PERSON, ORG, PLACE, CODE or CONCEPT, or a caller's own.")

    @staticmethod
    def of(entity: domain.Entity) -> "Entity":
        return Entity(
            id=ID(entity.id),
            scope=entity.scope.path,
            name=entity.name,
            aliases=entity.aliases,
            type=entity.type,
        )

    @resolver("The memories that mention it, the newest first.")
    async def memories(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Memory]:
        window = info.context.caller.window("memories", first, after)
        return connection(await info.context.load(entities.memories_of, self.id, window), Memory.of)

    @resolver("The entities of its scope whose names mean nearly the same, the closest first.")
    async def similar(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection["SimilarEntity"]:
        window = info.context.caller.window("similar", first, after)
        return connection(
            await info.context.load(similarity.similar, self.id, window),
            lambda pair: SimilarEntity(entity=Entity.of(pair[0]), similarity=pair[1]),
        )

    @resolver("The community that it belongs to, if any.")
    async def community(
        self, info: Info
    ) -> Annotated["Community", strawberry.lazy("graphql_api.communities")] | None:
        from graphql_api.communities import Community

        found = await info.context.load(communities.of_entities, self.id)
        return Community.of(found) if found else None


@strawberry.type(description="An entity that is similar to another.")
class SimilarEntity:
    entity: Entity = field(description="The entity.")
    similarity: float = field(description="Up to 1. Unrelated texts score about 0.")


@strawberry.type
class EntityQueries:
    @resolver("Entities by name.")
    async def entities(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Reaching = Reach.SCOPE,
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
