"""Storing and revising memories: analyse outside the transaction, then commit in one."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from domain.analysis import Analysis, Said
from domain.checks import check_name
from domain.errors import Conflict, NotFound
from domain.memories import Change, Draft, Memory
from domain.scopes import Scope, View
from domain.writes import Write
from graph import entities, events, memories
from graph import remember as stored
from graph.database import Runner, Transaction
from graph.scopes import LockedScope, lock_scope
from graph.store import Slot
from services.resources import Caller

Planner = Callable[[Runner, int], Awaitable[Write]]
"""Works out a write from what the runner reads, given the scope's number of arrivals."""

_CHECKED_INLINE = 20


async def remember(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool = True
) -> list[Memory]:
    scope = caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of memories")

    def check() -> None:
        for index, draft in enumerate(drafts):
            draft.check(f"memories[{index}]", caller.limits)

    async def plan(runner: Runner, arrivals: int) -> Write:
        known = await memories.by_ids(runner, View(scope), [d.id for d in drafts if d.id])
        external_ids = [draft.external_id for draft in drafts if draft.external_id]
        known += await memories.by_external_ids(runner, scope, external_ids)
        write = Write(scope, known, arrivals, caller.key.id, caller.now)
        for index, draft in enumerate(drafts):
            write.remember(draft, f"memories[{index}]")
        return write

    check() if len(drafts) <= _CHECKED_INLINE else await asyncio.to_thread(check)
    return await _commit(caller, scope, plan, wait)


async def update(
    caller: Caller, id: str, patch: Mapping[str, Any], change: Change, if_revision: int | None
) -> Memory:
    """`patch` maps fields of `Content` to their new values."""
    check_name(id, "id", caller.limits)
    change.check("change", caller.limits)

    async def read(runner: Runner) -> Memory:
        found = await memories.by_ids(runner, caller.key.horizon, [id])
        if not found or found[0].expired(caller.now):
            raise NotFound(f"No memory has the id {id!r}")
        return found[0]

    async def plan(runner: Runner, arrivals: int) -> Write:
        memory = await read(runner)
        if if_revision not in (None, memory.revision):
            raise Conflict(f"The memory is at revision {memory.revision}, not {if_revision}")
        content = replace(memory.content, **patch)
        content.check("patch", caller.limits)
        write = Write(scope, [memory], arrivals, caller.key.id, caller.now)
        write.revise(id, content, change)
        return write

    scope = caller.writing((await read(caller.database)).scope.path)
    return (await _commit(caller, scope, plan, wait=True))[0]


async def store_analyses(
    locked: LockedScope,
    slot: Slot,
    analysed: Sequence[tuple[Memory, Analysis]],
    replacing: Sequence[Memory],
) -> set[str]:
    """Writes all that is derived from these memories. Returns the ids that stay pending."""
    if replacing:
        await stored.drop_passages(locked, replacing)
        await entities.drop_mentions(locked, replacing)
    await entities.write_mentions(locked, analysed)
    return await stored.write_passages(locked, slot, analysed) if analysed else set()


async def _commit(caller: Caller, scope: Scope, plan: Planner, wait: bool) -> list[Memory]:
    analyser = caller.resources.analyser
    analyses: dict[Said, Analysis] = {}

    async def analyse(write: Write) -> list[tuple[Memory, Analysis]]:
        if missing := list(
            {m.content.said: None for m in write.to_analyse if m.content.said not in analyses}
        ):
            found = await (analyser.analyse if wait else analyser.outline)(missing)
            analyses.update(zip(missing, found, strict=True))
        return [(memory, analyses[memory.content.said]) for memory in write.to_analyse]

    async def apply(transaction: Transaction) -> list[Memory]:
        locked = await lock_scope(transaction, scope, caller.now)
        write = await plan(transaction, locked.arrivals)
        if not write.changed:
            return write.results
        # The models run again only if another write changed these memories since the preview.
        analysed = await analyse(write)
        await stored.write_memories(locked, list(write.changed.values()), write.before)
        await stored.write_revisions(locked, write.revisions)
        replacing = [memory for memory, _ in analysed if memory.id in write.before]
        pending = await store_analyses(locked, caller.resources.slot, analysed, replacing)
        await events.append(locked, write.events)
        for memory, _ in analysed:
            write.changed[memory.id] = replace(memory, pending=memory.id in pending)
        return write.results

    preview = await plan(caller.database, 0)
    if not preview.changed:
        return preview.results
    await analyse(preview)
    return await caller.database.write(apply)
