"""Context for a prompt."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.core.scopes import Reach
from domain.recall.context import MIN_SCORE
from domain.recall.recall import Effort
from graphql_api.core.arguments import MinScore, QueryText, ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.types import Memory
from graphql_api.recall.options import EffortArg
from services.recall import context


@strawberry.type(name="Context", description="What bears on a query, packed into a token budget.")
class PromptContext:
    text: str = field(
        description="Standing instructions, corrections, current facts, then memories in time "
        "order, one to a line. Whatever was stored is inside JSON strings. Empty when there are no "
        "instructions, and nothing bears on the query."
    )
    tokens: int = field(description="In `text`, and never more than `maxTokens`.")
    tokenizer: str = field(
        description="The model whose tokenizer counts ASCII words, or `characters` if it has none. "
        "Line breaks, long unbroken strings and other characters are priced apart, and high."
    )
    sources: list[Memory] = field(description="The memories in `text`, in its order.")
    omitted: int = field(description="How many of the hits that were considered had no room.")


@strawberry.type
class PromptContextQueries:
    @resolver(
        "What an agent should know for this query, as text ready for a prompt. "
        "Reading changes no weight."
    )
    async def context(
        self,
        info: Info,
        query: QueryText,
        scope: ScopePath = None,
        max_tokens: Annotated[int, argument(description="The budget, from 1 up.")] = 1000,
        effort: EffortArg = Effort.FAST,
        reach: ReachArg = Reach.ANCESTORS,
        filter: FilterArg = None,
        min_score: MinScore = MIN_SCORE,
    ) -> PromptContext:
        caller = info.context.caller
        packed = await context.context(
            caller,
            scope,
            query,
            max_tokens=max_tokens,
            reach=reach,
            filter=filter_of(filter),
            min_score=min_score,
            effort=effort,
        )
        return copy_as(
            PromptContext,
            packed,
            tokenizer=context.tokenizer(caller),
            sources=[Memory.of(memory) for memory in packed.sources],
        )
