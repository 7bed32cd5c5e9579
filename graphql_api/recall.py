"""Recall."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.scopes import Reach
from graphql_api.arguments import After, Reaching, ScopePath
from graphql_api.connections import PageInfo
from graphql_api.context import Info
from graphql_api.filters import Filtering, filter_of
from graphql_api.memories import Memory
from graphql_api.resolver import resolver
from services import recall


@strawberry.type(description="A memory that bears on the query.")
class Hit:
    score: float = field(description="From 0 to 1. It means the same from one query to the next.")
    excerpt: str = field(description="The part that matched, or all of a short memory.")
    memory: Memory = field(description="The memory.")


@strawberry.type(description="What a query brought to mind.")
class Recall:
    id: ID | None = field(description="For `feedback`. Null unless it was tracked.")
    hits: list[Hit] = field(description="Best first.")
    page_info: PageInfo = field(description="Paging reaches the first 1,000 hits.")
    keyword_only: bool = field(description="True when the embedder was down for this query.")


@strawberry.type
class RecallQueries:
    @resolver("Best first. Reading changes no weight.")
    async def recall(
        self,
        info: Info,
        query: Annotated[str, argument(description="Any text: words, a question or a prompt.")],
        scope: ScopePath = None,
        limit: Annotated[int, argument(description="The most hits to return.")] = 10,
        reach: Reaching = Reach.ANCESTORS,
        filter: Filtering = None,
        min_score: Annotated[float, argument(description="Leaves out hits that score less.")] = 0.0,
        include_archived: Annotated[
            bool, argument(description="Also finds archived memories, by their words.")
        ] = False,
        track: Annotated[
            bool, argument(description="Keeps it for `feedback` by its `id`. That is a write.")
        ] = False,
        after: After = None,
    ) -> Recall:
        found = await recall.recall(
            info.context.caller,
            scope,
            query,
            reach=reach,
            filter=filter_of(filter),
            limit=limit,
            after=after,
            min_score=min_score,
            include_archived=include_archived,
            track=track,
        )
        return Recall(
            id=ID(found.id) if found.id else None,
            hits=[
                Hit(score=hit.score, excerpt=hit.excerpt, memory=Memory.of(hit.memory))
                for hit in found.hits
            ],
            page_info=PageInfo(has_next_page=found.has_next, end_cursor=found.end_cursor),
            keyword_only=found.keyword_only,
        )
