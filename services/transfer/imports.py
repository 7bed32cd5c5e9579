"""Imports: beginning one, storing what is new of its records, and listing them."""

import asyncio
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter

from domain.core.calendars import Calendar
from domain.core.checks import check_name
from domain.core.digests import digest
from domain.core.errors import Conflict, InvalidInput, NotFound
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, Scope
from domain.core.throttling import paced_in_thread, yield_to_queries
from domain.documents.documents import Document, external_id
from domain.erasure.marks import of_assertion, of_record
from domain.knowledge.sources import Authority
from domain.memories.memories import Change, Draft, position_at
from domain.memories.writes import Write
from domain.transfer.imports import (
    Import,
    ImportCounts,
    ImportRecord,
    IncomingRecord,
    IntakeCounts,
    RecordNames,
)
from graph.core.database import Runner
from graph.core.transactions import LockedScope
from graph.erasure import tombstones
from graph.events import events
from graph.knowledge import sources, vocabulary
from graph.knowledge.sources import caption_of
from graph.transfer import imports
from services.documents.documents import as_document
from services.knowledge.assertions import AssertionInput, reading_of
from services.knowledge.reconcile import reconcile
from services.memories.commits import WriteRequest
from services.memories.remember import admitted, named_by, submit
from services.resources import Caller

_TRIES = 5


class _Overtaken(Exception):
    """Another write took a name that a record was to get."""


@dataclass
class _ImportBatch(WriteRequest):
    """The records of one call, each with its place."""

    caller: Caller
    import_id: str
    size: int
    taken: Collection[str | None]
    """The names that stored memories had when the places were chosen."""
    claimed: Mapping[str, str]
    fresh: list[tuple[IncomingRecord, Draft]] = field(default_factory=list)
    erased: int = 0
    restored: set[str] = field(default_factory=set)
    """The marks of what was erased, and is asked back."""

    @property
    def ids(self) -> list[str]:
        return [draft.id for _, draft in self.fresh if draft.id]

    @property
    def external_ids(self) -> list[str]:
        return [draft.external_id or "" for _, draft in self.fresh]

    def plan(self, write: Write) -> None:
        own = {draft.external_id for record, draft in self.fresh if record.source}
        if own.intersection(m.external_id for m in write.before.values()).difference(self.taken):
            raise _Overtaken
        for _, draft in self.fresh:
            write.remember(draft, "memory")

    async def finish(self, locked: LockedScope, write: Write) -> None:
        await _in_progress(self.caller, self.import_id, locked.transaction)
        await imports.claim(locked, self.claimed)
        await imports.mark_memories(locked, self.import_id, write, [each for each, _ in self.fresh])
        await tombstones.lift(locked, self.restored)

    def intake(self, write: Write) -> IntakeCounts:
        added, revised = len(write.changed.keys() - write.before.keys()), len(write.revisions)
        return IntakeCounts(added, revised, self.size - added - revised - self.erased, self.erased)


async def begin(caller: Caller, path: str | None, source: str) -> Import:
    scope = caller.writing(path)
    check_name(source, "source", caller.limits)

    async def create(locked: LockedScope) -> Import:
        id = secrets.token_hex(8)
        position = f"{position_at(locked.now)} {locked.arrivals:012d} {id}"
        record = Import(id, scope, caller.redactor.text(source), locked.now, position)
        await imports.create(locked, record)
        return record

    return await caller.write(scope, create)


async def by_id(caller: Caller, id: str, runner: Runner | None = None) -> Import | None:
    check_name(id, "id", caller.limits)
    return await imports.by_id(runner or caller.database, caller.key.home, id)


async def writable(caller: Caller, id: str, runner: Runner | None = None) -> Import:
    caller.writing(None)
    if record := await by_id(caller, id, runner):
        return record
    raise NotFound(f"No import has the id {id!r}")


async def list_imports(
    caller: Caller, path: str | None, reach: Reach, window: PageRequest
) -> Page[Import]:
    if reach.upward:
        raise InvalidInput("reach must be SCOPE or SUBTREE")
    # An import may have written below its scope, so the key must see that too.
    view = replace(caller.reading(path, Reach.SUBTREE), subtree=reach.downward)
    found = await imports.latest(caller.database, view, window.after, window.fetch)
    return window.page(found, attrgetter("position"), partial(imports.count, caller.database, view))


async def counts(caller: Caller, record: Import) -> ImportCounts:
    return await imports.counts(caller.database, record)


async def preview(
    caller: Caller, path: str | None, records: Sequence[ImportRecord], restore_erased: bool
) -> IntakeCounts:
    scope = caller.reading(path, Reach.SCOPE).scope
    batch = await _placed(caller, scope, "", records, restore_erased)
    batch.plan(write := caller.planning(scope, await named_by(caller, scope, batch), 0))
    return batch.intake(write)


async def add_memories(
    caller: Caller, id: str, records: Sequence[ImportRecord], wait: bool, restore_erased: bool
) -> IntakeCounts:
    scope = (await _in_progress(caller, id, caller.database)).scope
    for _ in range(_TRIES):
        with caller.resources.admission.active_queries.bulk(scope.tenant):
            batch = await _placed(caller, scope, id, records, restore_erased)
            known = await named_by(caller, scope, batch)
            await yield_to_queries()
        with suppress(_Overtaken):
            write = (await submit(caller, scope, batch, known, wait=wait)).write
            if write.is_empty and (batch.claimed or batch.fresh):
                await caller.write(scope, partial(batch.finish, write=write))
            return batch.intake(write)
    raise Conflict("Other writes keep taking these records' ids")


async def add_facts(
    caller: Caller, id: str, statements: Sequence[AssertionInput], restore_erased: bool
) -> IntakeCounts:
    scope = (await _in_progress(caller, id, caller.database)).scope
    caller.limits.check("list_items", len(statements), "The number of facts")

    async def apply(locked: LockedScope) -> IntakeCounts:
        await _in_progress(caller, id, locked.transaction)
        given = {locked.hash("imported", *map(str, vars(s).values())): s for s in statements}
        known = await imports.known_assertions(locked, list(given))
        terms = vocabulary.at_lock(locked)
        marks = {
            uid: of_assertion(caption_of(reading_of(caller, statement, terms, True)))
            for uid, statement in given.items()
            if uid not in known
        }
        erased = await tombstones.among(locked.transaction, scope, marks.values())
        fresh = [uid for uid, mark in marks.items() if restore_erased or mark not in erased]
        await tombstones.lift(locked, erased if restore_erased else ())
        for index, uid in enumerate(fresh):
            await _write_statement(
                caller, replace(locked, arrivals=locked.arrivals + index), uid, given[uid]
            )
        await imports.mark_assertions(locked, id, fresh)
        new_events = await reconcile(locked, caller.resources, fresh)
        await events.append(locked, new_events)
        return IntakeCounts(len(fresh), 0, len(statements) - len(marks), len(marks) - len(fresh))

    with caller.resources.admission.active_queries.bulk(scope.tenant):
        return await caller.write(scope, apply)


async def _write_statement(
    caller: Caller, locked: LockedScope, uid: str, statement: AssertionInput
) -> None:
    """Stores an imported fact. With no end, it dates from its start, so news can close it."""
    start, end = statement.validity(locked.now)
    binding = end or statement.authoritative
    authority = Authority(start, end, statement.authoritative) if binding else None
    reading = reading_of(caller, statement, vocabulary.at_lock(locked), True)
    then = replace(locked, now=start)
    await sources.write_assertion(then, uid, reading, authority, caller.key.id)


async def _in_progress(caller: Caller, id: str, runner: Runner) -> Import:
    record = await writable(caller, id, runner)
    if record.undoing:
        raise Conflict("This import is being undone")
    return record


async def _placed(
    caller: Caller, scope: Scope, id: str, records: Sequence[ImportRecord], restore_erased: bool
) -> _ImportBatch:
    caller.limits.check("batch_items", len(records), "The number of records")
    calendar = await caller.calendar_in(scope)
    given = await asyncio.to_thread(
        lambda: [_arriving(caller, calendar, each) for each in paced_in_thread(records)]
    )
    arriving = [record for record, _ in given]
    stored = await imports.occupants(caller.database, scope, arriving)
    marks = (mark for each in arriving for mark in of_record(each.key, each.origin))
    erased = await tombstones.among(caller.database, scope, marks)
    places = RecordNames(stored)
    batch = _ImportBatch(caller, id, len(records), {each.name for each in stored}, places.claimed)
    for record, draft in given:
        if places.is_known(record):
            continue
        if (
            own := erased.intersection(of_record(record.key, record.origin))
        ) and not restore_erased:
            batch.erased += 1
        else:
            batch.restored |= own
            batch.fresh.append((record, _named(caller, draft, places.name_for(record))))
    return batch


def _arriving(
    caller: Caller, calendar: Calendar, record: ImportRecord
) -> tuple[IncomingRecord, Draft]:
    check_name(record.fingerprint, "fingerprint", caller.limits)
    check_name(record.source, "source", caller.limits)
    key = digest(record.fingerprint)
    name = record.draft.external_id or f"import:{key}"
    draft = replace(record.draft.under(calendar), external_id=name, change=Change(by="import"))
    if record.uri is None:
        draft = admitted(caller, draft, "memory")
    else:
        draft = as_document(caller, record.uri, draft)
    arriving = IncomingRecord(
        key=key,
        name=draft.external_id or name,
        source=record.source,
        text=draft.content.text,
        at=draft.content.at if draft.dated and record.uri is None else None,
    )
    return arriving, draft


def _named(caller: Caller, draft: Draft, name: str) -> Draft:
    if name == draft.external_id or not isinstance(draft.content.details, Document):
        return replace(draft, external_id=name)
    return as_document(caller, name.removeprefix(external_id("")), draft)
