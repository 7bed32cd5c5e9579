"""Communities of entities."""

import strawberry
from strawberry import ID, field

from domain import communities as domain
from domain.scopes import Scope
from graphql_api.arguments import After, First, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.entities import Entity
from graphql_api.resolver import resolver
from services import communities


@strawberry.type(description="Entities that are associated more with each other than with others.")
class Community:
    home: strawberry.Private[Scope]
    id: ID = field(description="It lasts while most of the members stay together.")
    scope: str = field(description="The scope that holds it.")
    size: int = field(description="How many members it has: two or more.")

    @staticmethod
    def of(community: domain.Community) -> "Community":
        scope = community.scope
        return Community(home=scope, id=ID(community.id), scope=scope.path, size=community.size)

    @resolver("Its entities, those with the most associations inside it first.")
    async def members(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Entity]:
        window = info.context.caller.window("members", first, after)
        page = await info.context.load(communities.members, self.id, self.home, window)
        return connection(page, Entity.of)


@strawberry.type
class CommunityQueries:
    @resolver("A scope's communities as the last heavy cycle found them, the largest first.")
    async def communities(
        self, info: Info, scope: ScopePath = None, first: First = 20, after: After = None
    ) -> Connection[Community]:
        caller = info.context.caller
        window = caller.window("communities", first, after)
        return connection(await communities.list_communities(caller, scope, window), Community.of)
