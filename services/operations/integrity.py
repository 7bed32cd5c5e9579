"""Verifying and repairing a store: on request, and a share of it each night.

None of this needs the models. A damaged memory is made pending, and that job writes it anew.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TypeVar

from domain.core.clock import Clock
from domain.core.errors import NotFound, Unauthenticated
from domain.core.scopes import Reach, Scope, View
from domain.memories.statistics import Storage
from domain.operations.integrity import (
    Fault,
    FaultKind,
    IndexHealth,
    IndexKind,
    IndexState,
    Verification,
    broken_among,
    index_faults,
)
from graph.core.database import Database
from graph.core.queries import in_slot
from graph.core.transactions import LockedScope, write_scope
from graph.erasure import erasure
from graph.memories import store
from graph.operations import indexes, integrity
from graph.operations.integrity import BEGINNING, CheckedPage, Cursors, Probes, VerifyPosition
from services.resources import Caller, Resources

T = TypeVar("T")

UNSOUND = "Unsound"

log = logging.getLogger(__name__)


class _RolledBack(Exception):
    pass


@dataclass(frozen=True)
class Inspection:
    """One check of some scopes, and what it has found so far."""

    database: Database
    clock: Clock
    probes: Probes
    mends: bool
    result: Verification

    @classmethod
    async def begin(cls, database: Database, clock: Clock, mends: bool) -> "Inspection":
        state, result = await store.read_state(database), Verification()
        health = await indexes.health(database, state)
        result.add(index_faults(health), mended=False)
        online = {each.name for each in health if each.state is IndexState.ONLINE}
        probes = Probes(
            slot=state.slot,
            fingerprint=state.embedder.fingerprint if state.embedder else None,
            dimensions=state.embedder.dimensions if state.embedder else 0,
            vectors=in_slot("passage_vectors", state.slot) in online,
            keywords="passage_terms" in online,
        )
        return cls(database, clock, probes, mends, result)

    async def whole(self, scope: Scope) -> None:
        cursors = BEGINNING
        while cursors:
            cursors = (await self.page(scope, cursors)).following
        if self.mends:
            await integrity.note_progress(
                self.database, VerifyPosition(scope, "", {}, 0), self.clock()
            )

    async def page(self, scope: Scope, cursors: Cursors) -> CheckedPage:
        """Checks a page. A write in progress looks like damage, so suspects are seen under lock."""

        async def confirm(locked: LockedScope) -> CheckedPage:
            page = await integrity.check_page(locked.transaction, scope, cursors, self.probes)
            if self.mends:
                await integrity.repair(locked, page)
            return page

        page = await integrity.check_page(self.database, scope, cursors, self.probes)
        if page.faults:
            confirmed = await _locked(self.database, scope, self.clock, confirm, keep=self.mends)
            page = confirmed or CheckedPage({}, {})
        self.result.add(page.faults, self.mends)
        self.result.memories += page.memories
        self.result.pending += page.pending + self.mends * len(page.damaged)
        return page


async def verify(caller: Caller, path: str | None, reach: Reach) -> Verification:
    return await _inspect(caller, caller.reading(path, reach), mends=False)


async def repair(caller: Caller, path: str | None, reach: Reach) -> Verification:
    return await _inspect(caller, caller.changing(path, reach, "Repairing"), mends=True)


async def reindex(caller: Caller, path: str | None, reach: Reach) -> int:
    view = caller.changing(path, reach, "Reindexing")
    return await queue_memories(caller.database, view, caller.resources.clock)


async def storage(caller: Caller, path: str | None, reach: Reach) -> Storage:
    view, slot = caller.reading(path, reach), caller.resources.slot
    return await integrity.storage(caller.database, view, slot.number, caller.now)


async def index_health(database: Database) -> list[IndexHealth]:
    return await indexes.health(database, await store.read_state(database))


async def inspect_store(
    database: Database, view: View | None, clock: Clock, mends: bool
) -> Verification:
    """Verifies the indexes, and one tenant's view or else every scope, for the operator."""
    broken = index_faults(await index_health(database)) if mends else []
    if broken:
        await rebuild_indexes(database, [fault.subject for fault in broken])
    inspection = await Inspection.begin(database, clock, mends)
    result = inspection.result
    remaining = broken_among(await index_health(database))
    result.add((fault for fault in broken if fault.subject not in remaining), mended=True)
    seen = set()
    async for scope in _scopes(database, view):
        await inspection.whole(scope)
        seen.add(scope.key)
    # A scope's own check has counted its passages.
    strays = [
        part
        for part in await integrity.stray_parts(database, view)
        if part.label != "Passage" or part.scope not in seen
    ]
    if mends:
        await integrity.drop_stray_parts(database, [part.id for part in strays])
    result.add((Fault(FaultKind.DANGLING_NODE, part.label) for part in strays), mends)
    return result


async def rebuild_indexes(database: Database, names: Sequence[str]) -> list[IndexHealth]:
    """Rebuilds the named indexes, or else those that recall searches. Returns how each ended."""
    state = await store.read_state(database)
    kinds = {each.name: each.kind for each in await indexes.health(database, state)}
    searched = [n for n, kind in kinds.items() if kind in (IndexKind.KEYWORD, IndexKind.VECTOR)]
    if unknown := set(names) - kinds.keys():
        raise NotFound(f"There is no index called {min(unknown)!r}. Try {', '.join(searched)}")
    chosen = names or searched
    await indexes.rebuild(database, state, chosen)
    return [each for each in await indexes.health(database, state) if each.name in chosen]


async def queue_memories(database: Database, view: View | None, clock: Clock) -> int:
    """Queues memories to be analysed anew. Recall goes on finding them meanwhile."""
    queued = 0
    async for scope in _scopes(database, view):
        after: str | None = ""
        while after is not None:
            queue = partial(integrity.queue_page, after=after)
            count, after = await _locked(database, scope, clock, queue, keep=True) or (0, None)
            queued += count
    return queued


async def _inspect(caller: Caller, view: View, mends: bool) -> Verification:
    inspection = await Inspection.begin(caller.database, caller.resources.clock, mends)
    async for scope in _scopes(caller.database, view):
        await inspection.whole(scope)
    return inspection.result


async def _scopes(database: Database, view: View | None) -> AsyncIterator[Scope]:
    if view:
        for scope in await erasure.scopes_in(database, view):
            yield scope
        return
    after = ""
    while turns := await integrity.scopes_after(database, after):
        for turn in turns:
            yield turn.scope
        after = turns[-1].salt


async def _locked(
    database: Database,
    scope: Scope,
    clock: Clock,
    work: Callable[[LockedScope], Awaitable[T]],
    keep: bool,
) -> T | None:
    """Runs `work` under the scope's lock. None if the scope is being erased, or has been."""
    result: T | None = None

    async def unless_erased(locked: LockedScope) -> None:
        nonlocal result
        gone = locked.erasing or locked.created
        result = None if gone else await work(locked)
        if gone or not keep:
            raise _RolledBack

    with suppress(_RolledBack, Unauthenticated):
        await write_scope(database, scope, clock, unless_erased, erasing=True)
    return result


async def verify_nightly(resources: Resources) -> str | None:
    """Checks the indexes, and the next pages of a round. It mends nothing, and says if it must."""
    database, settings, now = resources.database, resources.tuning.verify, resources.clock()
    inspection = await Inspection.begin(database, resources.clock, mends=False)
    state = await store.read_state(database)
    after, began = state.verify_after, state.verify_began or now
    resting = state.verify_began and began <= now < began + timedelta(days=settings.every_days)
    if after is None and not resting:
        after, began = "", now
    if after is not None:
        after = await _go_on(inspection, after, settings.pages_per_cycle)
        await integrity.note_patrol(database, after, began)
    if inspection.result.sound:
        return None
    found = ", ".join(f"{count} {kind.value}" for kind, count in inspection.result.found.items())
    log.warning("The check of the store found faults (%s). Run `synaptome repair`.", found)
    return UNSOUND


async def _go_on(inspection: Inspection, after: str, pages: int) -> str | None:
    """Returns the salt of the last scope that it finished, or None once it has seen them all."""
    database = inspection.database
    while turns := await integrity.scopes_after(database, after):
        for turn in turns:
            cursors, faults = turn.cursors, turn.faults
            while cursors and pages:
                page = await inspection.page(turn.scope, cursors)
                cursors, faults, pages = page.following, faults + len(page.faults), pages - 1
            reached = turn._replace(cursors=cursors, faults=faults)
            await integrity.note_progress(database, reached, inspection.clock())
            if cursors:
                return after
            after = turn.salt
    return None
