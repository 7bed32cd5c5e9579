"""Storing and revising memories: analyse outside the transaction, then commit in one."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from domain.analysis import Analysis, Said
from domain.errors import Conflict
from domain.memories import Change, Draft, Memory
from domain.scopes import Scope, View
from domain.writes import Write
from graph import events, hierarchy, memories
from graph import remember as stored
from graph.database import Runner
from graph.scopes import LockedScope
from services.derivation import derive
from services.memories import existing
from services.redaction import redacted
from services.resources import Caller

Planner = Callable[[Runner, int], Awaitable[Write]]
"""Works out a write from what the runner reads, given the scope's number of arrivals."""

_CHECKED_INLINE = 10_000


async def remember(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool = True
) -> list[Memory]:
    scope = caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of memories")

    def admit() -> list[Draft]:
        admitted = []
        for index, draft in enumerate(drafts):
            draft.check(f"memories[{index}]", caller.limits)
            content, change = redacted(caller, draft.content, draft.change)
            admitted.append(replace(draft, content=content, change=change))
        return admitted

    async def plan(runner: Runner, arrivals: int) -> Write:
        known = await memories.by_ids(runner, View(scope), [d.id for d in drafts if d.id])
        external_ids = [draft.external_id for draft in drafts if draft.external_id]
        known += await memories.by_external_ids(runner, scope, external_ids)
        write = Write(scope, known, arrivals, caller.key.id, caller.now, caller.tuning.memories)
        for index, draft in enumerate(drafts):
            write.remember(draft, f"memories[{index}]")
        return write

    short = sum(len(draft.content.text) + 500 for draft in drafts) <= _CHECKED_INLINE
    drafts = admit() if short else await asyncio.to_thread(admit)
    return await _commit(caller, scope, plan, wait)


async def update(
    caller: Caller, id: str, patch: Mapping[str, Any], change: Change, if_revision: int | None
) -> Memory:
    """`patch` maps fields of `Content` to their new values."""
    change.check("change", caller.limits)

    async def plan(runner: Runner, arrivals: int) -> Write:
        memory = await existing(caller, runner, id)
        if if_revision not in (None, memory.revision):
            raise Conflict(f"The memory is at revision {memory.revision}, not {if_revision}")
        content = replace(memory.content, **patch)
        content.check("patch", caller.limits)
        write = Write(scope, [memory], arrivals, caller.key.id, caller.now, caller.tuning.memories)
        write.revise(id, *redacted(caller, content, change))
        return write

    scope = caller.writing((await existing(caller, caller.database, id)).scope.path)
    return (await _commit(caller, scope, plan, wait=True))[0]


async def _commit(caller: Caller, scope: Scope, plan: Planner, wait: bool) -> list[Memory]:
    analyser = caller.resources.analyser
    analyses: dict[Said, Analysis] = {}

    async def analyse(write: Write) -> list[tuple[Memory, Analysis]]:
        if missing := list({m.content.said for m in write.to_analyse} - analyses.keys()):
            found = await (analyser.analyse if wait else analyser.outline)(missing)
            analyses.update(zip(missing, found, strict=True))
        return [(memory, analyses[memory.content.said]) for memory in write.to_analyse]

    async def apply(locked: LockedScope) -> list[Memory]:
        write = await plan(locked.transaction, locked.arrivals)
        # The models run again only if another write changed these memories since the preview.
        await _store(locked, caller, write, await analyse(write))
        return write.results

    preview = await plan(caller.database, 0)
    if not (preview.changed or preview.parents):
        return preview.results
    await analyse(preview)
    return await caller.write(scope, apply)


async def _store(
    locked: LockedScope, caller: Caller, write: Write, analysed: Sequence[tuple[Memory, Analysis]]
) -> None:
    happened = list(write.events)
    if changed := list(write.changed.values()):
        await stored.write_memories(locked, changed, write.before)
        await stored.write_revisions(locked, write.revisions)
        before = [memory for memory in write.before.values() if memory.id in write.changed]
        pending, derived = await derive(locked, caller.resources, changed, before, analysed)
        happened += derived
        for memory, analysis in analysed:
            dates = tuple(each.span for each in analysis.reading.dates)
            write.changed[memory.id] = replace(memory, pending=memory.id in pending, dates=dates)
    for child, parent in write.parents.items():
        await hierarchy.set_parent(locked, child, parent)
    await events.append(locked, happened)
