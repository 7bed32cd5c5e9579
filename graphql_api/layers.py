"""Layered search."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.folders import EntryType
from domain.layers import Layer
from domain.recall import Effort
from domain.scopes import Reach
from graphql_api.arguments import Limit, MinScore, QueryText, Reaching, ScopePath
from graphql_api.context import Info
from graphql_api.entries import Depth, Entry
from graphql_api.recall_options import Trying
from graphql_api.resolver import resolver
from services import layer_texts, layered_search


@strawberry.type(description="A document, session or folder that bears on the query.")
class EntryHit:
    layer: strawberry.Private[Layer]
    score: float = field(description="From 0 to 1, on recall's scale.")
    entry: Entry = field(description="What was found.")
    excerpt: str | None = field(description="Its best passage. Null if only its abstract matched.")

    @resolver("The layer that was asked for.")
    async def text(self, info: Info) -> str:
        return await layer_texts.read(info.context.caller, self.entry.entry, self.layer)


@strawberry.type
class LayerQueries:
    @resolver("Whole documents and sessions, best first, by their abstracts and their passages.")
    async def search_entries(
        self,
        info: Info,
        query: QueryText,
        scope: ScopePath = None,
        under: Annotated[
            str, argument(description="A folder, document or session. Default: everywhere.")
        ] = "",
        layer: Depth = Layer.ABSTRACT,
        types: Annotated[
            list[EntryType] | None,
            argument(description="Default: documents and sessions. Profiles are never searched."),
        ] = None,
        limit: Limit = 10,
        reach: Reaching = Reach.ANCESTORS,
        min_score: MinScore = 0.0,
        effort: Trying = Effort.FAST,
    ) -> list[EntryHit]:
        hits = await layered_search.search(
            info.context.caller,
            scope,
            query,
            under=under,
            types=(EntryType.DOCUMENT, EntryType.SESSION) if types is None else types,
            reach=reach,
            limit=limit,
            min_score=min_score,
            effort=effort,
        )
        return [
            EntryHit(layer=layer, score=hit.score, entry=Entry.of(hit.entry), excerpt=hit.excerpt)
            for hit in hits
        ]
