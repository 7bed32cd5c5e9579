"""Scratchpads: what an agent notes as it works, in order."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter

from domain.digests import digest
from domain.errors import Conflict
from domain.paging import Page, Window
from domain.working_memory import Entry, ScratchpadEntryKind
from graph import scratchpads
from graph.database import Transaction
from graph.workspaces import mark_changed, under_lock
from services import workspaces
from services.resources import Caller


async def append(
    caller: Caller, path: str | None, session: str | None, entries: Sequence[Entry]
) -> list[Entry]:
    workspace = workspaces.writable(caller, path, session)
    caller.limits.check("batch_items", len(entries), "The number of entries")
    for index, entry in enumerate(entries):
        entry.check(f"entries[{index}]", caller.limits)
    entries = [
        replace(each, text=caller.redactor.text(each.text), data=caller.redactor.data(each.data))
        for each in entries
    ]

    async def write(transaction: Transaction) -> list[Entry]:
        ids = [entry.id for entry in entries if entry.id]
        known = await scratchpads.by_ids(transaction, workspace, ids)
        last = await mark_changed(transaction, workspace)
        numbered = _numbered(entries, known, last)
        new = {entry.number: entry for entry in numbered if entry.number > last}
        await scratchpads.append(transaction, workspace, list(new.values()))
        return numbered

    return await workspaces.write(caller, workspace, write) if entries else []


async def list_entries(
    caller: Caller,
    path: str | None,
    session: str | None,
    kinds: Collection[ScratchpadEntryKind] | None,
    newest_first: bool,
    window: Window,
) -> Page[Entry]:
    workspace, end = workspaces.readable(caller, path, session), scratchpads.END
    kinds = list(ScratchpadEntryKind) if kinds is None else kinds
    low, high = (0, window.number(end)) if newest_first else (window.number(0), end)
    read = partial(
        scratchpads.in_order,
        workspace=workspace,
        kinds=kinds,
        newest_first=newest_first,
        low=low,
        high=high,
        limit=window.fetch,
    )
    total = partial(scratchpads.count, caller.database, workspace, kinds)
    return window.page(
        await under_lock(caller.database, workspace, read), attrgetter("number"), total
    )


def _numbered(entries: Sequence[Entry], known: Sequence[Entry], last: int) -> list[Entry]:
    """A repeat of an id stands for the entry that has it."""
    by_id, numbered = {entry.id: entry for entry in known}, []
    for index, entry in enumerate(entries):
        stored = by_id.get(entry.id) if entry.id else None
        if stored is None:
            last += 1
            stored = by_id[entry.id] = replace(entry, number=last)
        elif _content_hash(stored) != _content_hash(entry):
            raise Conflict(f"entries[{index}].id is taken by an entry with other content")
        numbered.append(stored)
    return numbered


def _content_hash(entry: Entry) -> str:
    return digest(entry.kind.value, entry.text, entry.data)
