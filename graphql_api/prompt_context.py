"""Context for a prompt."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.prompt_context import MIN_SCORE
from domain.recall import Effort
from domain.scopes import Reach
from graphql_api.arguments import MinScore, QueryText, Reaching, ScopePath
from graphql_api.context import Info
from graphql_api.filters import Filtering, filter_of
from graphql_api.memories import Memory
from graphql_api.recall_options import Trying
from graphql_api.resolver import resolver
from services import prompt_context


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
        effort: Trying = Effort.FAST,
        reach: Reaching = Reach.ANCESTORS,
        filter: Filtering = None,
        min_score: MinScore = MIN_SCORE,
    ) -> PromptContext:
        caller = info.context.caller
        packed = await prompt_context.context(
            caller,
            scope,
            query,
            max_tokens=max_tokens,
            reach=reach,
            filter=filter_of(filter),
            min_score=min_score,
            effort=effort,
        )
        return PromptContext(
            text=packed.text,
            tokens=packed.tokens,
            tokenizer=prompt_context.tokenizer(caller),
            sources=[Memory.of(memory) for memory in packed.sources],
            omitted=packed.omitted,
        )
