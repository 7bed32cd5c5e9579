"""The embedder and the extractor."""

from enum import Enum
from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.core.scopes import Reach
from graphql_api.core.arguments import ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.memories import pending, rereading

_SUPERSEDED = "True once a server with another has started. Restart this one with that."


class TextRole(Enum):
    PASSAGE = "passage"
    QUERY = "query"


expose(
    TextRole,
    "Many models embed the two sides of a search differently.",
    PASSAGE="Text to be found.",
    QUERY="Text to search with.",
)


@strawberry.type(description="How far a model has got with the memories of some scopes.")
class Progress:
    done: int = field(description="Those that it has been through.")
    total: int = field(description="All of them, generated ones included.")


@strawberry.type(description="The model that turns text into vectors.")
class Embedder:
    model: str = field(description="Its name.")
    dimensions: int = field(description="The length of its vectors.")
    runtime: str = field(description='"onnx", "torch" or "endpoint".')
    reembedding: bool = field(description="True while it works through another model's memories.")
    superseded: bool = field(description=_SUPERSEDED)

    @resolver("The memories that have its vectors, or want none.")
    async def progress(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SUBTREE
    ) -> Progress:
        return Progress(**vars(await pending.progress(info.context.caller, scope, reach)))


@strawberry.type(description="What finds entities, dates and facts in text.")
class Extractor:
    pipeline: str = field(description="The spaCy pipeline, with its version.")
    rules: int = field(description="The version of the rules that read its parses.")
    rereading: bool = field(description="True while it works through what another one read.")
    superseded: bool = field(description=_SUPERSEDED)

    @resolver("The memories that it has read.")
    async def progress(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SUBTREE
    ) -> Progress:
        return Progress(**vars(await rereading.progress(info.context.caller, scope, reach)))


@strawberry.type
class EmbeddingQueries:
    @resolver("A unit vector for each text, from as much of it as the model reads.")
    async def embed(
        self,
        info: Info,
        texts: Annotated[list[str], argument(description="What to embed.")],
        role: Annotated[TextRole, argument(description="Their use.")] = TextRole.PASSAGE,
    ) -> list[list[float]]:
        vectors = await pending.embed(info.context.caller, texts, role is TextRole.QUERY)
        return [vector.tolist() for vector in vectors]

    @resolver("The embedder in use.")
    async def embedder(self, info: Info) -> Embedder:
        return Embedder(**vars(await pending.status(info.context.caller)))

    @resolver("The extractor in use.")
    async def extractor(self, info: Info) -> Extractor:
        return Extractor(**vars(await rereading.status(info.context.caller)))
