"""The light and the heavy cycle: over the scopes that are due, or over one on request."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

from domain.core.errors import InvalidInput, Unauthenticated
from domain.core.paging import BATCH
from domain.core.scopes import Reach, Scope
from domain.events.events import NewEvent
from domain.operations.jobs import Cycle
from graph.core.transactions import LockedScope
from graph.knowledge import consolidation
from graph.learning import feedback
from graph.operations import jobs
from graph.tasks.experience import next_due as episodes_due
from services.documents import layers, sessions, summaries
from services.erasure import retention
from services.erasure.expiry import expire_memories
from services.events import events
from services.knowledge.consolidation import decay_facts, distil_extracted, link_entities
from services.knowledge.patterns import distil_patterns
from services.learning import decay
from services.learning.associations import find_communities
from services.operations.integrity import verify_nightly
from services.operations.sweep import Sweep, SweepReport, sweep_on_request
from services.resources import Caller, Resources
from services.tasks import experience, working_memory

_SCOPES_AT_ONCE = 100
_LATER = timedelta(seconds=1)
_FURTHEST_PREVIEW = timedelta(days=36_525)

log = logging.getLogger(__name__)


async def consolidate(sweep: Sweep) -> None:
    await distil_patterns(sweep)
    await distil_extracted(sweep)
    await decay_facts(sweep)
    await link_entities(sweep)
    await find_communities(sweep)


async def maintain(
    caller: Caller, path: str | None, reach: Reach, cycle: Cycle, dry_run: bool, at: datetime | None
) -> SweepReport:
    """Runs a cycle on request. It needs no lease: each batch locks its scope."""
    now = caller.now
    if at and at > now and not dry_run:
        raise InvalidInput("A future `at` needs `dryRun: true`")
    if at and at > now + _FURTHEST_PREVIEW:
        raise InvalidInput("`at` must be within 100 years")
    return await sweep_on_request(
        caller, path, reach, partial(_run, cycle), dry_run=dry_run, at=max(at or now, now)
    )


async def run_cycle(cycle: Cycle, resources: Resources) -> str | None:
    """Runs a cycle on each due scope. Returns the kind of the last error, if a scope failed."""
    database, started, failure = resources.database, resources.clock(), None
    while due := await jobs.due_scopes(database, cycle, started, _SCOPES_AT_ONCE):
        for scope in due:
            try:
                await _run(cycle, Sweep(resources, scope, resources.clock(), dry=False))
            except Exception as error:
                # If Neo4j is away this fails too, and ends the run.
                await jobs.set_due(database, scope, {cycle: resources.clock() + _LATER})
                failure = _noted(cycle, scope, error) or failure
    return failure


async def run_nightly(resources: Resources) -> str | None:
    """The heavy cycle, and then the next part of the check of the store."""
    failure = await run_cycle(Cycle.HEAVY, resources)
    return await verify_nightly(resources) or failure


async def _run(cycle: Cycle, sweep: Sweep) -> None:
    await sweep.drain(partial(expire_memories, sweep.resources))
    await sweep.drain(_expire_receipts)
    await decay.review_edges(sweep)
    await decay.promote_memories(sweep)
    await sessions.review(sweep)
    await working_memory.review(sweep)
    await summaries.review(sweep)
    await layers.refresh(sweep)
    if cycle is Cycle.HEAVY:
        await experience.consolidate(sweep)
        await consolidate(sweep)
        await retention.retain(sweep)
        await events.expire_events(sweep)
    await sweep.commit(partial(_plan_next, cycle, sweep.resources))


async def _expire_receipts(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
    return await feedback.expire_receipts(locked, skip, BATCH), []


async def _plan_next(cycle: Cycle, resources: Resources, locked: LockedScope) -> list[NewEvent]:
    def first_of(times: Iterable[datetime | None]) -> datetime | None:
        # Never now, or one run could come back to this scope for ever.
        return min((max(at, locked.now + _LATER) for at in times if at), default=None)

    light, retained = await jobs.next_upkeep(locked)
    for part in (sessions, working_memory, summaries, layers):
        light.append(await part.next_due(locked, resources))
    times = {Cycle.LIGHT: first_of(light)}
    if cycle is Cycle.HEAVY:
        expiry = await events.next_expiry(locked, resources.tuning.events)
        learning = await consolidation.next_due(locked), await episodes_due(locked)
        times[Cycle.HEAVY] = first_of([*retained, expiry, *learning])
    await jobs.set_due(locked.transaction, locked.scope, times)
    return []


def _noted(cycle: Cycle, scope: Scope, error: Exception) -> str | None:
    if isinstance(error, Unauthenticated):
        return None  # Its tenant is being erased.
    kind = type(error).__name__
    # Only the type, because a message may quote a memory.
    log.error("The %s cycle failed in a scope of tenant %s (%s)", cycle.value, scope.tenant, kind)
    log.debug("Its failure", exc_info=error)
    return kind
