"""Retention policies: setting them, and applying them on schedule or on request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from domain.batching import BATCH, batches
from domain.digests import digest
from domain.errors import InvalidInput
from domain.events import EventType, Happened
from domain.kinds import MemoryKind
from domain.retention import Policy, Rules, governing
from domain.scopes import Reach
from graph import retention, vitals
from graph.retention import Retained
from graph.scopes import LockedScope
from services.archive import put_away
from services.removal import erase_memories
from services.resources import Caller, Resources
from services.sweep import Report, Sweep, sweep_on_request

Governing = Mapping[MemoryKind, Policy]


async def set_policy(
    caller: Caller, path: str | None, kind: MemoryKind | None, rules: Rules | None
) -> list[Policy]:
    """None removes it. Returns the policies that bear on the scope."""
    scope = caller.writing(path)
    if rules:
        rules.check()
    await caller.write(scope, lambda locked: retention.write_policy(locked, kind, rules))
    await retention.wake_subtree(caller.database, scope, caller.now)
    return await policies(caller, path)


async def policies(caller: Caller, path: str | None) -> list[Policy]:
    """Those in force, even if set where the key can't read: they act on its memories."""
    scope = caller.reading(path, Reach.SCOPE).scope
    in_force = governing(await retention.policies_over(caller.database, scope))
    return list(dict.fromkeys(in_force.values()))


async def prune(
    caller: Caller,
    path: str | None,
    reach: Reach,
    kinds: Sequence[MemoryKind] | None,
    rules: Rules | None,
    dry_run: bool,
) -> Report:
    """By `rules`, or else by the policies in force."""
    if rules:
        rules.check()
    if rules == Rules():
        raise InvalidInput("rules has no rule; leave it out to prune by the policies in force")

    async def prune_scope(sweep: Sweep) -> None:
        given = [Policy(sweep.scope, None, rules)] if rules else None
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

    async def review_due(locked: LockedScope, skip: int) -> tuple[int, list[Happened]]:
        due = await retention.due(locked, skip, BATCH)
        return len(due), await _review(locked, sweep.resources, in_force, due, schedule=True)

    async def note(locked: LockedScope) -> list[Happened]:
        await retention.note_applied(locked, fingerprint)
        return []

    if fingerprint != await retention.applied(database, sweep.scope):
        if found:
            await _review_all(sweep, in_force, schedule=True)
        await sweep.commit(note)
    elif found:
        await sweep.drain(review_due)
    await _trim(sweep, in_force)


async def _review_all(sweep: Sweep, in_force: Governing, schedule: bool) -> None:
    batch: list[Retained] = []

    async def review(after: str, locked: LockedScope) -> list[Happened]:
        batch[:] = await retention.after(locked, after, BATCH)
        return await _review(locked, sweep.resources, in_force, batch, schedule)

    await sweep.commit(partial(review, ""))
    while len(batch) == BATCH:
        await sweep.commit(partial(review, batch[-1].position))


async def _review(
    locked: LockedScope,
    resources: Resources,
    in_force: Governing,
    batch: Sequence[Retained],
    schedule: bool,
) -> list[Happened]:
    """With `schedule`, notes when each is next due."""
    settings, now = resources.tuning.memories, locked.now
    archived, deleted, next_times = {}, [], {}
    for each in batch:
        rules = in_force[each.kind].rules if each.kind in in_force else Rules()
        due = rules.acts_at(each.vitals, each.said_at, settings)
        if due and due <= now and each.vitals.archived_at:
            deleted.append(each.id)
        elif due and due <= now:
            archived[each.id] = each.vitals
            due = rules.acts_at(replace(each.vitals, archived_at=now), each.said_at, settings)
        next_times[each.id] = due
    happened = await put_away(locked, resources, archived)
    if schedule and batch:
        await retention.schedule(locked, next_times)
    return happened + (await erase_memories(resources, deleted, locked) if deleted else [])


async def _trim(sweep: Sweep, in_force: Governing) -> None:
    """A policy's count covers all the kinds that it governs, together."""

    async def archive(uids: Sequence[str], locked: LockedScope) -> list[Happened]:
        found = await vitals.read(locked, uids)
        unpinned = {id: each for id, each in found.items() if not each.pinned}
        return await put_away(locked, sweep.resources, unpinned)

    for policy in dict.fromkeys(in_force.values()):
        if keep := policy.rules.max_count:
            kinds = [kind for kind, each in in_force.items() if each == policy]
            gone = sweep.happened[EventType.ARCHIVED] if sweep.dry else ()
            surplus = await retention.surplus(
                sweep.resources.database, sweep.scope, kinds, keep, gone, sweep.now
            )
            for uids in batches(surplus):
                await sweep.commit(partial(archive, uids))
