"""Pinning, archiving and unarchiving memories."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from domain.checks import check_names
from domain.errors import NotFound
from domain.events import EventType, Happened
from domain.memories import Memory
from domain.scopes import Scope, View
from domain.vitals import Vitals
from graph import events, memories, vitals
from graph.database import Runner
from graph.scopes import LockedScope
from services.derivation import derive
from services.resources import Caller, Resources

Change = Callable[[LockedScope, list[Memory]], Awaitable[list[Happened]]]


async def pin(caller: Caller, path: str | None, ids: Sequence[str], pinned: bool) -> list[Memory]:
    async def change(locked: LockedScope, found: list[Memory]) -> list[Happened]:
        settings = caller.tuning.memories
        changed = {m.id: replace(m.vitals, pinned=pinned).settled(settings) for m in found}
        await vitals.write(locked, changed)
        return []

    return await _changing(caller, caller.writing(path), ids, change)


async def archive(caller: Caller, path: str | None, ids: Sequence[str]) -> list[Memory]:
    async def change(locked: LockedScope, found: list[Memory]) -> list[Happened]:
        return await put_away(locked, caller.resources, {m.id: m.vitals for m in found})

    return await _changing(caller, caller.writing(path), ids, change)


async def unarchive(caller: Caller, path: str | None, ids: Sequence[str]) -> list[Memory]:
    scope, resources = caller.writing(path), caller.resources
    preview = await _existing(caller, caller.database, scope, ids)
    said = list({memory.content.said for memory in preview if memory.vitals.archived_at})
    analyses = dict(zip(said, await resources.analyser.analyse(said), strict=True))

    async def change(locked: LockedScope, found: list[Memory]) -> list[Happened]:
        back = [m for m in found if m.vitals.archived_at]
        if missing := list({m.content.said for m in back} - analyses.keys()):
            analyses.update(zip(missing, await resources.analyser.analyse(missing), strict=True))
        await vitals.write(locked, {m.id: m.vitals.unarchived(locked.now) for m in back})
        analysed = [(memory, analyses[memory.content.said]) for memory in back]
        _, derived = await derive(locked, resources, back, back, analysed)
        return [(EventType.UNARCHIVED, memory.id) for memory in back] + derived

    return await _changing(caller, scope, ids, change)


async def put_away(
    locked: LockedScope, resources: Resources, found: Mapping[str, Vitals]
) -> list[Happened]:
    active = {
        id: replace(v, archived_at=locked.now) for id, v in found.items() if not v.archived_at
    }
    if active:
        await vitals.write(locked, active)
        await vitals.compact(locked, resources.slot, list(active))
    return [(EventType.ARCHIVED, id) for id in active]


async def _changing(
    caller: Caller, scope: Scope, ids: Sequence[str], change: Change
) -> list[Memory]:
    async def apply(locked: LockedScope) -> list[Memory]:
        happened = await change(locked, await _existing(caller, locked.transaction, scope, ids))
        changed = await _existing(caller, locked.transaction, scope, ids)
        await events.append(locked, happened)
        return changed

    return await caller.write(scope, apply) if ids else []


async def _existing(
    caller: Caller, runner: Runner, scope: Scope, ids: Sequence[str]
) -> list[Memory]:
    check_names(ids, "ids", caller.limits)
    found = await memories.by_ids(runner, View(scope), list(dict.fromkeys(ids)))
    if missing := set(ids) - {memory.id for memory in found if not memory.expired(caller.now)}:
        raise NotFound(f"This scope has no memory with the id {min(missing)!r}")
    return found
