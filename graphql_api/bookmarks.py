"""Taking a bookmark after a write, and passing it with a query."""

from collections.abc import AsyncIterator

import strawberry
from strawberry.extensions import SchemaExtension
from strawberry.types.graphql import OperationType

from graphql_api.context import Info
from graphql_api.resolver import resolver
from services.bookmarks import reading_after


@strawberry.type
class BookmarkMutations:
    @resolver(
        "Stands for every write so far, so put it after the operation's others. A query that "
        "passes it as the request's `extensions.bookmark` may be answered by any member of a "
        "Neo4j cluster that has caught up with it. Without one, the leader answers."
    )
    async def bookmark(self, info: Info) -> str:
        caller = info.context.caller
        return await caller.resources.bookmarks.latest(caller.database)


class Bookmarked(SchemaExtension):
    """It follows the guard, so that keys are always looked up on the leader."""

    async def on_execute(self) -> AsyncIterator[None]:
        operation = self.execution_context
        sealed = (operation.operation_extensions or {}).get("bookmark")
        if sealed is None or operation.operation_type is not OperationType.QUERY:
            yield
            return
        caller = operation.context.caller
        with reading_after(await caller.resources.bookmarks.opened(caller.database, sealed)):
            yield
