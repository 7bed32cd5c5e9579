"""Undoing an import: erasing what it created, and putting back what it replaced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from domain.core.errors import InvalidInput
from domain.core.paging import BATCH, batches
from domain.core.scopes import View
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Change
from domain.memories.writes import Write
from domain.transfer.imports import Import, ImportedRule, ReplacedMemory, UndoCounts
from graph.core.transactions import LockedScope
from graph.events import events
from graph.memories import memories
from graph.transfer import imports
from services.erasure import retention
from services.erasure.removal import erase_asked, erase_assertions
from services.knowledge.reconcile import reconcile
from services.knowledge.vocabulary import remove_pattern, remove_predicate
from services.memories.commits import WriteRequest
from services.memories.remember import submit
from services.resources import Caller
from services.transfer.imports import writable


async def undo(caller: Caller, id: str, limit: int | None) -> UndoCounts:
    """Stops after `limit` items. The record goes last, so a repeat finishes what was cut short."""
    if limit is not None and limit < 1:
        raise InvalidInput("limit must be at least 1")
    record, undone, handled = await writable(caller, id), UndoCounts(), 0
    await caller.write(record.scope, partial(imports.begin_undo, id))
    while limit is None or handled < limit:
        size = BATCH if limit is None else min(BATCH, limit - handled)
        if not (count := await _undo_some(caller, record, size, undone)):
            await _undo_other_records(caller, record)
            await caller.write(record.scope, partial(imports.drop, id))
            undone.done = True
            break
        handled += count
    return undone


async def _undo_some(caller: Caller, record: Import, size: int, undone: UndoCounts) -> int:
    """Undoes a batch, adds to `undone`, and returns how many items it found."""
    if found := await imports.memories_of(caller.database, record, size):
        for scope, ids in found.items():
            erase = partial(erase_asked, caller.resources, ids, lasting=False)
            undone.erased += await caller.write(scope, erase)
    elif found := await imports.assertions_of(caller.database, record, size):
        for scope, uids in found.items():
            await caller.write(scope, partial(erase_assertions, caller.resources, uids))
            undone.assertions += len(uids)
    elif replaced := await imports.replaced_by(caller.database, record, size):
        reverted = await _revert(caller, record, replaced)
        undone.reverted += reverted
        undone.kept += len(replaced) - reverted
        return len(replaced)
    return sum(map(len, found.values()))


@dataclass(frozen=True)
class _Reversal(WriteRequest):
    """Puts back what an import replaced. A memory that someone has revised since stays."""

    by_id: Mapping[str, ReplacedMemory]

    @property
    def ids(self) -> list[str]:
        return list(self.by_id)

    def plan(self, write: Write) -> None:
        for memory in write.before.values():
            each = self.by_id[memory.id]
            if memory.revision == each.current and not each.edited_since:
                write.revise(memory.id, each.original.content, Change())

    async def finish(self, locked: LockedScope, write: Write) -> None:
        await imports.drop_revisions(locked, [self.by_id[id].original for id in write.changed])


async def _revert(caller: Caller, record: Import, replaced: Sequence[ReplacedMemory]) -> int:
    scope, request = record.scope, _Reversal({each.original.memory_id: each for each in replaced})
    known = await memories.by_ids(caller.database, View(scope), request.ids)
    reverted = await submit(caller, scope, request, known)
    await caller.write(scope, partial(imports.disown_revisions, record.id, request.ids))
    return len(reverted.write.results)


async def _undo_other_records(caller: Caller, record: Import) -> None:
    """What an export brought beside its sources, unless a caller has set it anew since."""
    if not (await imports.counts(caller.database, record)).other_records:
        return
    for scope, items in (await imports.items_of(caller.database, record)).items():
        for batch in batches(items):
            await caller.write(scope, partial(_drop_items, caller, record.id, batch))
    for rule in await imports.rules_of(caller.database, record):
        await _remove_rule(caller, rule)


async def _drop_items(
    caller: Caller, id: str, items: Sequence[imports.ImportedItem], locked: LockedScope
) -> None:
    if blocks := await imports.drop_items(locked, id, items):
        await events.append(locked, await reconcile(locked, caller.resources, blocks=blocks))


async def _remove_rule(caller: Caller, rule: ImportedRule) -> None:
    path = rule.scope.path
    if rule.kind == "pattern":
        await remove_pattern(caller, path, rule.name)
    elif rule.kind == "predicate":
        await remove_predicate(caller, path, rule.name)
    else:
        await retention.set_policy(caller, path, MemoryKind(rule.name) if rule.name else None, None)
