"""The log of changes: reading, tailing and summing it up, adding to it, and hearing recalls."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain

from domain.core.checks import check_metadata, check_name, check_page_size
from domain.core.errors import CursorExpired, InvalidInput
from domain.core.paging import BATCH, Page, PageRequest
from domain.core.scopes import Reach, Scope, View
from domain.erasure.marks import Erasure, place_of
from domain.events.activation import Delivery
from domain.events.events import (
    HEADINGS,
    LISTING,
    Activity,
    ChangeCounts,
    Event,
    EventFilter,
    EventSettings,
    LogPosition,
    NewEvent,
    ReportPeriod,
    under_headings,
)
from domain.knowledge.vocabulary import compile_pattern
from graph.core.database import Database
from graph.core.transactions import LockedScope
from graph.erasure import erasure_list
from graph.events import events
from services.events.poller import ActivationListener, EventReader
from services.operations.sweep import Sweep
from services.resources import Caller


async def list_events(
    caller: Caller, path: str | None, reach: Reach, filter: EventFilter, window: PageRequest
) -> Page[Event]:
    view, database = caller.reading(path, reach), caller.database
    filter.check(caller.limits)
    after, head = await _span(database, view, window)
    start = after.number if after else 0
    found = await events.between(database, view, filter, start, head, window.fetch)
    if after:
        await _check_nothing_dropped(database, view, after)
    count = partial(events.count, database, view, filter)
    return window.page(found, lambda event: event.position.sort_key, count)


async def latest_cursor(caller: Caller) -> str:
    head, _ = await events.head(caller.database, caller.key.tenant)
    return head.cursor


async def tail(
    caller: Caller, path: str | None, reach: Reach, filter: EventFilter, cursor: str | None
) -> AsyncGenerator[Event, None]:
    view, database = caller.reading(path, reach), caller.database
    filter.check(caller.limits)
    after, joined = await _span(database, view, caller.window(LISTING, 0, cursor))
    position, reader = after or joined, EventReader(caller.key, caller.resources.clock)
    with caller.resources.hub.joined(reader) as watch:
        while True:
            head = await reader.beyond(position)
            # What is older than the subscription may be in memory although it was erased since.
            shared = watch.recent(position, head) if position.number >= joined.number else None
            if shared is not None:
                found = [each for each in shared if view.sees(each.scope) and filter.matches(each)]
                position = head
            else:
                found = await events.between(
                    database, view, filter, position.number, head, BATCH, tailing=True
                )
                await _check_nothing_dropped(database, view, position)
                position = found[-1].position if len(found) == BATCH else head
            for event in found:
                reader.check()
                yield event


async def log_event(caller: Caller, path: str | None, name: str, data: object) -> Event:
    scope = caller.writing(path)
    check_name(name, "name", caller.limits)
    check_metadata(data, "data", caller.limits)
    name, data = caller.redactor.text(name), caller.redactor.data(data)
    append = partial(events.append_custom, id=str(uuid.uuid4()), name=name, data=data)
    return await caller.write(scope, append)


async def clear_events(
    caller: Caller, path: str | None, reach: Reach, before: datetime | None
) -> int:
    view, cleared = caller.changing(path, reach, "Clearing"), 0

    async def drop(locked: LockedScope) -> int:
        until = min(before or datetime.max.replace(tzinfo=UTC), locked.now + timedelta.resolution)
        erasure = Erasure(locked.now, place_of(locked.scope), [], events_before=until)
        await erasure_list.note(locked.transaction, erasure)
        return await events.drop(locked, before, BATCH)

    for scope in await events.scopes_with(caller.database, view, before):
        dropped = BATCH
        while dropped == BATCH:
            dropped = await caller.write(scope, drop)
            cleared += dropped
    return cleared


async def erase_custom_events(caller: Caller, scope: Scope, pattern: str, dry_run: bool) -> int:
    """Erases the events with `pattern` in their name, or in a key or value of their data."""
    search = compile_pattern(pattern).search

    def sift(batch: Sequence[Event]) -> list[int]:
        return [each.position.number for each in batch if any(map(search, each.texts()))]

    erased = after = 0
    while batch := await events.custom(caller.database, scope, after, BATCH):
        numbers = await asyncio.to_thread(sift, batch)
        if numbers and not dry_run:
            await caller.write(scope, partial(events.erase, numbers=numbers))
        erased, after = erased + len(numbers), batch[-1].position.number
    return erased


async def expire_events(sweep: Sweep) -> None:
    retention = sweep.resources.tuning.events.retention
    if retention is None:
        return
    # An event goes at the very moment that `next_expiry` names.
    before = sweep.now - retention + timedelta.resolution

    async def drop(locked: LockedScope, skip: int) -> tuple[int, Sequence[NewEvent]]:
        return await events.drop(locked, before, BATCH, skip), ()

    await sweep.drain(drop)


async def next_expiry(locked: LockedScope, settings: EventSettings) -> datetime | None:
    """When the scope's oldest event falls due."""
    if settings.retention is None:
        return None
    oldest = await events.oldest(locked)
    return oldest + settings.retention if oldest else None


async def _span(
    database: Database, view: View, window: PageRequest
) -> tuple[LogPosition | None, LogPosition]:
    """The window's cursor, and the log's head."""
    after = LogPosition.after(window)
    head, _ = await events.head(database, view.scope.tenant)
    if after and after.number > head.number:
        raise InvalidInput("after is past the end of this tenant's log")
    return after, head


async def _check_nothing_dropped(database: Database, view: View, position: LogPosition) -> None:
    """Refuses a cursor whose events were dropped. Call it after reading, to see all drops."""
    if await events.dropped_after(database, view, position):
        raise CursorExpired("Events after this cursor were expired or cleared; start without it")


async def consolidation_report(
    caller: Caller, path: str | None, reach: Reach, period: ReportPeriod, limit: int
) -> dict[str, ChangeCounts]:
    view = caller.reading(path, reach)
    period.check()
    check_page_size(limit, "limit", caller.limits)
    types = chain.from_iterable(HEADINGS.values())
    tallies = await events.tallies(caller.database, view, period, types, limit)
    return under_headings(tallies, limit)


async def activity(
    caller: Caller, path: str | None, reach: Reach, period: ReportPeriod
) -> Activity:
    view = caller.reading(path, reach)
    period.check()
    return await events.activity(caller.database, view, period)


async def listen(caller: Caller, path: str | None) -> AsyncGenerator[Delivery, None]:
    resources, scope = caller.resources, caller.reading(path, Reach.SUBTREE).scope
    backlog = resources.tuning.events.activation_backlog
    listener = ActivationListener(caller.key, resources.clock, scope, backlog)
    with resources.hub.joined(listener):
        while True:
            yield await listener.next()
