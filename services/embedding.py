"""The embedder, for callers' own use."""

from collections.abc import Sequence

from domain.analysis import Vector
from domain.checks import check_text
from domain.errors import Unavailable
from domain.scopes import Reach
from domain.statistics import EmbedderStatus, Progress
from graph import store
from services.pending import owns_store
from services.resources import Caller


async def embed(caller: Caller, texts: Sequence[str], as_queries: bool) -> list[Vector]:
    caller.limits.check("batch_items", len(texts), "The number of texts")
    for index, text in enumerate(texts):
        check_text(text, f"texts[{index}]", caller.limits, "query_characters")
    analyser = caller.resources.analyser
    if as_queries:
        results = await analyser.embed_queries(texts)
    else:
        results = await analyser.embed_passages([(None, text) for text in texts])
    vectors = [result for result in results if not isinstance(result, Exception)]
    if len(vectors) < len(texts):
        raise Unavailable("The embedder is failing; try again shortly")
    return vectors


async def status(caller: Caller) -> EmbedderStatus:
    embedder = caller.resources.analyser.embedder
    state = await store.read_state(caller.database)
    return EmbedderStatus(
        model=embedder.identity.name,
        dimensions=embedder.identity.dimensions,
        runtime=embedder.encoder.runtime,
        reembedding=state.reembed_after is not None,
        superseded=not owns_store(caller.resources, state),
    )


async def progress(caller: Caller, path: str | None, reach: Reach) -> Progress:
    view = caller.reading(path, reach)
    return await store.reembedding_progress(caller.database, view, caller.resources.slot)
