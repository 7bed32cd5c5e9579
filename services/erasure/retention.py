"""Pins, the archive, and retention policies: setting them, and applying them on schedule."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from domain.core.checks import check_names
from domain.core.digests import digest
from domain.core.errors import InvalidInput, NotFound
from domain.core.paging import BATCH, batches
from domain.core.scopes import Reach, Scope, View
from domain.erasure.retention import RetentionPolicy, RetentionRules, governing
from domain.events.events import EventType, NewEvent
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory
from domain.memories.vitals import RetentionState
from graph.core.database import Runner
from graph.core.transactions import LockedScope
from graph.erasure import retention
from graph.erasure.retention import RetainedMemory
from graph.events import events
from graph.memories import memories, vitals
from services.erasure.removal import erase_memories
from services.memories.commits import apply_changes
from services.memories.storing import MemoryChanges
from services.operations.sweep import Sweep, SweepReport, sweep_on_request
from services.resources import Caller, Resources

RetentionChange = Callable[[LockedScope, list[Memory]], Awaitable[list[NewEvent]]]

RulesInForce = Mapping[MemoryKind, RetentionPolicy]


async def pin(caller: Caller, path: str | None, ids: Sequence[str], pinned: bool) -> list[Memory]:
    async def change(locked: LockedScope, found: list[Memory]) -> list[NewEvent]:
        settings = caller.tuning.memories
        changed = {m.id: replace(m.vitals, pinned=pinned).recomputed(settings) for m in found}
        await vitals.write(locked, changed)
        return []

    return await _changing(caller, caller.writing(path), ids, change)


async def archive(caller: Caller, path: str | None, ids: Sequence[str]) -> list[Memory]:
    async def change(locked: LockedScope, found: list[Memory]) -> list[NewEvent]:
        return await move_to_archive(locked, caller.resources, {m.id: m.vitals for m in found})

    return await _changing(caller, caller.writing(path), ids, change)


async def unarchive(caller: Caller, path: str | None, ids: Sequence[str]) -> list[Memory]:
    scope, resources = caller.writing(path), caller.resources
    preview = await _existing(caller, caller.database, scope, ids)
    said = list({memory.content.analysis_input for memory in preview if memory.vitals.archived_at})
    analyses = dict(zip(said, await resources.analyser.analyse(said), strict=True))

    async def change(locked: LockedScope, found: list[Memory]) -> list[NewEvent]:
        back = [m for m in found if m.vitals.archived_at]
        if missing := list({m.content.analysis_input for m in back} - analyses.keys()):
            analyses.update(zip(missing, await resources.analyser.analyse(missing), strict=True))
        await vitals.write(locked, {m.id: m.vitals.unarchived(locked.now) for m in back})
        analysed = [(memory, analyses[memory.content.analysis_input]) for memory in back]
        derived = await apply_changes(locked, resources, MemoryChanges.of_analyses(analysed))
        return [(EventType.UNARCHIVED, memory.id) for memory in back] + derived

    return await _changing(caller, scope, ids, change)


async def move_to_archive(
    locked: LockedScope, resources: Resources, found: Mapping[str, RetentionState]
) -> list[NewEvent]:
    active = {
        id: replace(v, archived_at=locked.now) for id, v in found.items() if not v.archived_at
    }
    if active:
        await vitals.write(locked, active)
        await vitals.compact(locked, resources.slot, list(active))
    return [(EventType.ARCHIVED, id) for id in active]


async def _changing(
    caller: Caller, scope: Scope, ids: Sequence[str], change: RetentionChange
) -> list[Memory]:
    async def apply(locked: LockedScope) -> list[Memory]:
        new_events = await change(locked, await _existing(caller, locked.transaction, scope, ids))
        changed = await _existing(caller, locked.transaction, scope, ids)
        await events.append(locked, new_events)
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


async def set_policy(
    caller: Caller, path: str | None, kind: MemoryKind | None, rules: RetentionRules | None
) -> list[RetentionPolicy]:
    """Sets a policy, or removes it if `rules` is None. Returns those that bear on the scope."""
    scope = caller.writing(path)
    if rules:
        rules.check()
    await caller.write(scope, lambda locked: retention.write_policy(locked, kind, rules))
    await retention.wake_subtree(caller.database, scope, caller.now)
    return await policies(caller, path)


async def policies(caller: Caller, path: str | None) -> list[RetentionPolicy]:
    """The policies in force, even those set where the key can't read, since they apply here."""
    scope = caller.reading(path, Reach.SCOPE).scope
    in_force = governing(await retention.policies_over(caller.database, scope))
    return list(dict.fromkeys(in_force.values()))


async def prune(
    caller: Caller,
    path: str | None,
    reach: Reach,
    kinds: Sequence[MemoryKind] | None,
    rules: RetentionRules | None,
    dry_run: bool,
) -> SweepReport:
    """Archives and erases what has faded, by `rules` or else by the policies in force."""
    if rules:
        rules.check()
    if rules == RetentionRules():
        raise InvalidInput("rules has no rule; leave it out to prune by the policies in force")

    async def prune_scope(sweep: Sweep) -> None:
        given = [RetentionPolicy(sweep.scope, None, rules)] if rules else None
        found = governing(given or await retention.policies_over(caller.database, sweep.scope))
        if chosen := {kind: each for kind, each in found.items() if kinds is None or kind in kinds}:
            await _review_all(sweep, chosen, schedule=False)
            await _trim(sweep, chosen)

    return await sweep_on_request(caller, path, reach, prune_scope, dry_run=dry_run)


async def retain(sweep: Sweep) -> None:
    """The heavy cycle's step. Only a change of policy makes it read every memory."""
    database = sweep.resources.database
    found = await retention.policies_over(database, sweep.scope)
    in_force, fingerprint = governing(found), digest(str(found)) if found else None

    async def review_due(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        due = await retention.due(locked, skip, BATCH)
        return len(due), await _review(locked, sweep.resources, in_force, due, schedule=True)

    async def note(locked: LockedScope) -> list[NewEvent]:
        await retention.note_applied(locked, fingerprint)
        return []

    if fingerprint != await retention.applied(database, sweep.scope):
        if found:
            await _review_all(sweep, in_force, schedule=True)
        await sweep.commit(note)
    elif found:
        await sweep.drain(review_due)
    await _trim(sweep, in_force)


async def _review_all(sweep: Sweep, in_force: RulesInForce, schedule: bool) -> None:
    batch: list[RetainedMemory] = []

    async def review(after: str, locked: LockedScope) -> list[NewEvent]:
        batch[:] = await retention.after(locked, after, BATCH)
        return await _review(locked, sweep.resources, in_force, batch, schedule)

    await sweep.commit(partial(review, ""))
    while len(batch) == BATCH:
        await sweep.commit(partial(review, batch[-1].position))


async def _review(
    locked: LockedScope,
    resources: Resources,
    in_force: RulesInForce,
    batch: Sequence[RetainedMemory],
    schedule: bool,
) -> list[NewEvent]:
    """Applies the policies to a batch. With `schedule`, notes when each is next due."""
    settings, now = resources.tuning.memories, locked.now
    archived, deleted, next_times = {}, [], {}
    for each in batch:
        rules = in_force[each.kind].rules if each.kind in in_force else RetentionRules()
        due = rules.acts_at(each.vitals, each.said_at, settings)
        if due and due <= now and each.vitals.archived_at:
            deleted.append(each.id)
        elif due and due <= now:
            archived[each.id] = each.vitals
            due = rules.acts_at(replace(each.vitals, archived_at=now), each.said_at, settings)
        next_times[each.id] = due
    new_events = await move_to_archive(locked, resources, archived)
    if schedule and batch:
        await retention.schedule(locked, next_times)
    return new_events + (await erase_memories(resources, deleted, locked) if deleted else [])


async def _trim(sweep: Sweep, in_force: RulesInForce) -> None:
    """A policy's count covers all the kinds that it governs, together."""

    async def archive(uids: Sequence[str], locked: LockedScope) -> list[NewEvent]:
        found = await vitals.read(locked, uids)
        unpinned = {id: each for id, each in found.items() if not each.pinned}
        return await move_to_archive(locked, sweep.resources, unpinned)

    for policy in dict.fromkeys(in_force.values()):
        if keep := policy.rules.max_count:
            kinds = [kind for kind, each in in_force.items() if each == policy]
            gone = sweep.new_events[EventType.ARCHIVED] if sweep.dry else ()
            surplus = await retention.surplus(
                sweep.resources.database, sweep.scope, kinds, keep, gone, sweep.now
            )
            for uids in batches(surplus):
                await sweep.commit(partial(archive, uids))
