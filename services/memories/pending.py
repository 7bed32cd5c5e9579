"""Finishes what the models have yet to read, and lends callers the embedder."""

from collections.abc import AsyncIterator, Sequence
from datetime import timedelta

from domain.core.checks import check_text
from domain.core.errors import Unavailable
from domain.core.scopes import Reach, Scope, View
from domain.events.events import EventType
from domain.memories.analysis import Analysis, Vector
from domain.memories.memories import Memory
from domain.memories.statistics import EmbedderStatus, Progress
from graph.core.parameters import LAST
from graph.core.transactions import LockedScope, write_scope
from graph.events import events
from graph.knowledge import judging
from graph.learning import feedback
from graph.memories import memories, store, vitals
from graph.memories.remember import postpone
from services.knowledge.judging import judge_oldest
from services.memories.analysis import analyse
from services.memories.commits import apply_changes
from services.memories.storing import MemoryChanges
from services.resources import Caller, Resources

_BATCH = 64
_FIRST_PAUSE = timedelta(seconds=5)
_DOUBLINGS = 7


async def any_pending(resources: Resources) -> bool:
    database, now = resources.database, resources.clock()
    due = await memories.any_due(database, now) or await judging.any_due(
        database, resources.judging_queue.busy, now
    )
    return due and owns_store(resources, await store.read_state(database))


async def finish_all(resources: Resources) -> None:
    await finish_pending(resources)


async def any_stale(resources: Resources) -> bool:
    state = await store.read_state(resources.database)
    if not owns_store(resources, state):
        return False
    cues = await feedback.stale_cues(resources.database, resources.slot, 1)
    return bool(cues) or state.reembed_after is not None


async def reembed_all(resources: Resources) -> None:
    """Embeds everything anew, cues first: they are few, and hold what feedback taught."""
    database, slot, analyser = resources.database, resources.slot, resources.analyser
    while stale := await feedback.stale_cues(database, slot, _BATCH):
        results = zip(stale, await analyser.embed_queries(list(stale.values())), strict=True)
        sharpen = analyser.embedder.baseline.centre
        vectors = {id: sharpen(v) for id, v in results if not isinstance(v, Exception)}
        await feedback.embed_cues(database, slot, vectors)
        if len(vectors) < len(stale) or not await any_stale(resources):
            break
    while await reembed_batch(resources):
        pass


async def finish_pending(resources: Resources) -> int:
    """Works through all that are due, and returns how many it embedded and parsed."""
    finished = 0
    async for scope in _turns(resources):
        if not owns_store(resources, await store.read_state(resources.database)):
            break
        with resources.admission.active_queries.bulk(scope.tenant):
            finished += await take_turn(resources, scope)
    return finished


async def take_turn(resources: Resources, scope: Scope) -> int:
    """The judge waits for the scope's other models, so that it can go from the oldest on."""
    if due := await memories.due(resources.database, scope, _BATCH, resources.clock()):
        return await _finish_some(resources, scope, due[::-1])
    await judge_oldest(resources, scope)
    return 0


async def _turns(resources: Resources) -> AsyncIterator[Scope]:
    """Yields scopes with pending work, tenants in turn, so that no backlog holds up another."""

    async def first_after(key: str) -> Scope | None:
        database, busy, now = resources.database, resources.judging_queue.busy, resources.clock()
        unread = await memories.next_scope_due(database, key, now)
        unjudged = await judging.next_scope_due(database, key, busy, now)
        return min(filter(None, (unread, unjudged)), key=lambda scope: scope.key, default=None)

    served: dict[str, Scope] = {}
    passed = ""
    while first := await first_after(passed) or await first_after(""):
        tenant = first.tenant
        following = await first_after(served[tenant].key) if tenant in served else None
        served[tenant] = following if following and following.tenant == tenant else first
        yield served[tenant]
        passed = Scope(tenant, "").key + LAST


async def _finish_some(
    resources: Resources, scope: Scope, due: Sequence[tuple[Memory, int]]
) -> int:
    """Finishes pending memories, each given with its number of failed attempts."""
    waiting = [memory for memory, _ in due]
    analyses = await analyse(
        resources, [memory.content.analysis_input for memory in waiting], waiting
    )
    analysed, retries = [], []
    for memory, attempts in due:
        if (analysis := analyses[memory.content.analysis_input]).complete:
            analysed.append((memory, analysis))
        else:
            pause = _FIRST_PAUSE * 2 ** min(attempts, _DOUBLINGS)
            retries.append((memory, resources.clock() + pause, attempts + 1))
    await postpone(resources.database, retries)
    return await _finish(resources, scope, analysed) if analysed else 0


async def reembed_batch(resources: Resources) -> bool:
    """Fills a batch of a new embedder's index. False once nothing is left."""
    state = await store.read_state(resources.database)
    if state.reembed_after is None or not owns_store(resources, state):
        return False
    slot = resources.slot
    passages = await store.passages_after(resources.database, slot, state.reembed_after, _BATCH)
    missing = [passage for passage in passages if not passage.embedded]
    results = await resources.analyser.embed_passages([(p.speaker, p.text) for p in missing])
    vectors = {
        passage.uid: vector
        for passage, vector in zip(missing, results, strict=True)
        if not isinstance(vector, Exception)
    }
    await store.store_reembedded(
        resources.database, slot, state.reembed_after, passages, vectors, resources.clock()
    )
    return bool(passages)


def owns_store(resources: Resources, state: store.StoreState) -> bool:
    """Whether ours is still the store's embedder. Another server may have changed it."""
    embedder = state.embedder
    return embedder is not None and embedder.fingerprint == resources.slot.fingerprint


async def _finish(
    resources: Resources, scope: Scope, analysed: Sequence[tuple[Memory, Analysis]]
) -> int:
    async def apply(locked: LockedScope) -> int:
        ids = [memory.id for memory, _ in analysed]
        current = await memories.by_ids(locked.transaction, View(scope), ids)
        waiting = {(m.id, m.content.analysis_input): m for m in current if m.pending}
        fresh = [
            (waiting[key], analysis)
            for m, analysis in analysed
            if (key := (m.id, m.content.analysis_input)) in waiting
        ]
        done = [memory for memory, _ in fresh]
        new_events = await apply_changes(locked, resources, MemoryChanges.of_analyses(fresh))
        if archived := [memory.id for memory in done if memory.vitals.archived_at]:
            await vitals.compact(locked, resources.slot, archived)
        enriched = [(EventType.ENRICHED, m.id) for m in done if not m.content.hidden]
        await events.append(locked, enriched + new_events)
        return len(done)

    return await write_scope(resources.database, scope, resources.clock, apply)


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
