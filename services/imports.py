"""Imports: beginning one, storing what is new of its records, and listing them."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter

from domain.checks import check_name
from domain.digests import digest
from domain.errors import Conflict, InvalidInput, NotFound
from domain.imports import Import, ImportCounts, ImportRecord, Intake
from domain.memories import Change, Draft, Memory, position_at
from domain.paging import Page, Window
from domain.scopes import Reach, Scope
from domain.sources import Authority
from domain.traffic import give_way, paced_in_thread
from domain.writes import Write
from graph import events, imports, memories, sources, vocabulary
from graph.database import Runner
from graph.scopes import LockedScope
from services.assertions import Statement, reading_of
from services.commits import Request
from services.documents import as_document
from services.knowledge import reconcile
from services.remember import admitted, settle
from services.resources import Caller


async def begin(caller: Caller, path: str | None, source: str) -> Import:
    scope = caller.writing(path)
    check_name(source, "source", caller.limits)

    async def create(locked: LockedScope) -> Import:
        id = secrets.token_hex(8)
        position = f"{position_at(locked.now)} {locked.arrivals:012d} {id}"
        record = Import(id, scope, caller.redacted(source), locked.now, position)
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
    caller: Caller, path: str | None, reach: Reach, window: Window
) -> Page[Import]:
    if reach.upward:
        raise InvalidInput("reach must be SCOPE or SUBTREE")
    # An import may have written below its scope, so the key must see that too.
    view = replace(caller.reading(path, Reach.SUBTREE), subtree=reach.downward)
    found = await imports.latest(caller.database, view, window.after, window.fetch)
    return window.page(found, attrgetter("position"), partial(imports.count, caller.database, view))


async def counts(caller: Caller, record: Import) -> ImportCounts:
    return await imports.counts(caller.database, record)


async def preview(caller: Caller, path: str | None, records: Sequence[ImportRecord]) -> Intake:
    scope = caller.reading(path, Reach.SCOPE).scope
    fresh = await _new_drafts(caller, scope, records)
    return _intake(await _plan(caller, scope, _request(caller, scope, fresh)), len(records))


async def add_memories(
    caller: Caller, id: str, records: Sequence[ImportRecord], wait: bool
) -> Intake:
    scope = (await _in_progress(caller, id, caller.database)).scope
    with caller.resources.admission.traffic.bulk(scope.tenant):
        fresh = await _new_drafts(caller, scope, records)
        request = _request(caller, scope, fresh)
        stored = await _plan(caller, scope, request)
        await give_way()

    async def mark(locked: LockedScope, write: Write) -> None:
        nonlocal stored
        await _in_progress(caller, id, locked.transaction)
        keys = {memory.id: key for memory, key in zip(write.results, fresh, strict=True)}
        await imports.mark_memories(locked, id, write, keys)
        stored = write

    await settle(caller, scope, replace(request, afterwards=mark), stored, wait=wait, shared=False)
    return _intake(stored, len(records))


async def add_facts(caller: Caller, id: str, statements: Sequence[Statement]) -> Intake:
    scope = (await _in_progress(caller, id, caller.database)).scope
    caller.limits.check("list_items", len(statements), "The number of facts")

    async def apply(locked: LockedScope) -> Intake:
        await _in_progress(caller, id, locked.transaction)
        given = {locked.hash("imported", *map(str, vars(s).values())): s for s in statements}
        known = await imports.known_assertions(locked, list(given))
        fresh = [uid for uid in given if uid not in known]
        for index, uid in enumerate(fresh):
            await _write_statement(
                caller, replace(locked, arrivals=locked.arrivals + index), uid, given[uid]
            )
        await imports.mark_assertions(locked, id, fresh)
        happened = await reconcile(locked, caller.resources, vocabulary.at_lock(locked), fresh)
        await events.append(locked, happened)
        return Intake(len(fresh), 0, len(statements) - len(fresh))

    with caller.resources.admission.traffic.bulk(scope.tenant):
        return await caller.write(scope, apply)


async def _write_statement(
    caller: Caller, locked: LockedScope, uid: str, statement: Statement
) -> None:
    """Without an end, it counts as said at its start, so that later news can close it."""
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


async def _new_drafts(
    caller: Caller, scope: Scope, records: Sequence[ImportRecord]
) -> dict[str, Draft]:
    """By their keys, the records that were never imported as they are now."""
    caller.limits.check("batch_items", len(records), "The number of records")
    drafts = await asyncio.to_thread(
        lambda: {
            digest(each.fingerprint): _draft(caller, each) for each in paced_in_thread(records)
        }
    )
    known = await imports.known_keys(caller.database, scope, list(drafts))
    return {key: draft for key, draft in drafts.items() if key not in known}


def _draft(caller: Caller, record: ImportRecord) -> Draft:
    check_name(record.fingerprint, "fingerprint", caller.limits)
    name = record.draft.external_id or f"import:{digest(record.fingerprint)}"
    draft = replace(record.draft, external_id=name, change=Change(by="import"))
    if record.uri is None:
        return admitted(caller, draft, "memory")
    return as_document(caller, record.uri, draft)


def _request(caller: Caller, scope: Scope, drafts: dict[str, Draft]) -> Request:
    def plan(known: Sequence[Memory], arrivals: int) -> Write:
        write = caller.planning(scope, known, arrivals)
        for draft in drafts.values():
            write.remember(draft, "memory")
        return write

    ids = [draft.id for draft in drafts.values() if draft.id]
    return Request(plan, ids, [each.external_id for each in drafts.values() if each.external_id])


async def _plan(caller: Caller, scope: Scope, request: Request) -> Write:
    known = await memories.preview(caller.database, scope, request.ids, request.external_ids)
    return request.plan(known, 0)


def _intake(write: Write, records: int) -> Intake:
    added, revised = len(write.changed.keys() - write.before.keys()), len(write.revisions)
    return Intake(added, revised, records - added - revised)
