"""The pass that reads memories again after the extractor has changed.

It replaces readings, and has passages made anew only where they would now differ. All that
callers said or taught stays as it is.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial

import numpy as np

from domain.core.scopes import Reach, Scope, View
from domain.events.events import NewEvent
from domain.memories.analysis import Analysis, AnalysisInput, EarlierAnalysis
from domain.memories.statistics import ExtractorStatus, Progress
from extraction.text.cards import card_of
from graph.core.transactions import LockedScope
from graph.documents import folders
from graph.knowledge import judging
from graph.memories import memories, rereading, store
from graph.memories.records import memory_uid
from services.knowledge.lineage import infer_links
from services.knowledge.patterns import drop_unfounded
from services.knowledge.reconcile import reconcile
from services.memories.storing import to_judge, without_actions
from services.operations.sweep import Sweep
from services.resources import Caller, Resources

_BATCH = 64

log = logging.getLogger(__name__)


async def any_due(resources: Resources) -> bool:
    return bool(await _due(resources, 1, ()))


async def reread_all(resources: Resources) -> str | None:
    """Runs the extractor again where due. Returns the kind of the last error, if a scope failed."""
    failed: dict[Scope, str] = {}
    while due := await _due(resources, _BATCH, failed):
        for scope, work in due.items():
            try:
                await work()
            except Exception as error:
                # Only the type, because a message may quote a memory.
                failed[scope] = kind = type(error).__name__
                log.error("Reading again failed in a scope of tenant %s (%s)", scope.tenant, kind)
                log.debug("Its failure", exc_info=error)
    return next(reversed(failed.values()), None)


async def _due(
    resources: Resources, limit: int, passed: Collection[Scope]
) -> dict[Scope, Callable[[], Awaitable[None]]]:
    if found := await rereading.due(resources.database, resources.extractor, limit, passed):
        return {scope: partial(reread, resources, scope, ids) for scope, ids in found.items()}
    found = await rereading.unchecked_assertions(resources.database, limit, passed)
    return {scope: partial(_check, resources, scope, uids) for scope, uids in found.items()}


async def _check(resources: Resources, scope: Scope, assertions: Sequence[str]) -> None:
    async def check(locked: LockedScope) -> list[NewEvent]:
        await rereading.mark_checked(locked, assertions)
        return await reconcile(locked, resources, assertions, learns=False)

    await Sweep(resources, scope, resources.clock(), dry=False).commit(check)


async def reread(resources: Resources, scope: Scope, ids: Sequence[str]) -> None:
    found = await memories.by_ids(resources.database, View(scope), ids)
    analyses = await _parse(resources, list({memory.content.analysis_input for memory in found}))
    with_credentials = await asyncio.to_thread(
        lambda: {
            each.text for each in analyses if resources.analyser.readable(each.text) != each.text
        }
    )

    async def replace(locked: LockedScope) -> list[NewEvent]:
        current = await memories.by_ids(locked.transaction, View(scope), ids)
        # One that was revised meanwhile has been read by its writer.
        read = [
            (m, without_actions(m.content, analyses[m.content.analysis_input]))
            for m in current
            if m.content.analysis_input in analyses
        ]
        carded = [(m, analysis, card_of(m, analysis)) for m, analysis in read]
        differing = await rereading.write(locked, resources.extractor, carded)
        await folders.keep_readings(locked, read)
        leaking = [memory for memory in current if memory.content.text in with_credentials]
        await rereading.read_again_without_credentials(locked, leaking)
        changed = [memory for memory in current if memory.id in differing or memory in leaking]
        states = await to_judge(resources, [m for m, _ in read if not m.vitals.archived_at])
        await locked.run_one(judging.queue(locked, states, new=()))
        repeating = await drop_unfounded(locked, resources, list(map(memory_uid, current)))
        new_events = await reconcile(locked, resources, {*map(memory_uid, changed), *repeating})
        await infer_links(locked, resources, changed, changed)
        return new_events

    await Sweep(resources, scope, resources.clock(), dry=False).commit(replace)


async def status(caller: Caller) -> ExtractorStatus:
    own = caller.resources.analyser.parser.identity
    state = await store.read_state(caller.database)
    return ExtractorStatus(
        pipeline=own.pipeline,
        rules=own.rules,
        rereading=await any_due(caller.resources),
        superseded=state.extractor != caller.resources.extractor,
    )


async def progress(caller: Caller, path: str | None, reach: Reach) -> Progress:
    view = caller.reading(path, reach)
    return await rereading.progress(caller.database, view, caller.resources.extractor)


async def _parse(
    resources: Resources, said: Sequence[AnalysisInput]
) -> dict[AnalysisInput, Analysis]:
    """Runs only the parser, by counting every passage as embedded already."""
    analyser = resources.analyser
    outlines = zip(said, await analyser.outline(said), strict=True)
    passages = [(each.speaker, p.text) for each, outline in outlines for p in outline.passages]
    known = EarlierAnalysis(vectors=dict.fromkeys(passages, np.empty(0, np.float32)))
    return dict(zip(said, await analyser.analyse(said, known), strict=True))
