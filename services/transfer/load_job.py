"""What every step of loading an export is given, and the check that keeps erased records out."""

from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from domain.core.scopes import Scope
from domain.erasure import marks
from domain.events.events import NewEvent
from domain.transfer.learning import CueRecord
from domain.transfer.records import (
    AssertionRecord,
    EntryRecord,
    LinkRecord,
    MemoryRecord,
    Record,
    RevisionRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
)
from graph.core.transactions import LockedScope
from graph.erasure import tombstones
from graph.knowledge.sources import caption_of
from graph.transfer import existing
from services.resources import Caller


@dataclass(frozen=True)
class LoadJob:
    """`root` stands for the export's own scope. With `same_embedder` its vectors serve."""

    caller: Caller
    root: Scope
    import_id: str
    same_embedder: bool
    extractor: str
    """The fingerprint of what made its readings."""
    restores_erased: bool

    def scope_at(self, path: str) -> Scope:
        return self.caller.writing("/".join(filter(None, (self.root.path, path))))

    def vector_bytes(self, vector: str | None, item_bytes: int) -> bytes | None:
        """A vector's bytes, or None unless it is a vector of our embedder."""
        try:
            raw = b64decode(vector or "", validate=True) if self.same_embedder else b""
        except ValueError:
            return None
        dimensions = self.caller.resources.analyser.embedder.identity.dimensions
        return raw if len(raw) == dimensions * item_bytes and any(raw) else None


@dataclass(frozen=True)
class LoadResult:
    """`notes` count what else the caller should know, by name."""

    added: int
    new_events: Sequence[NewEvent] = ()
    notes: Counter[str] = field(default_factory=Counter)


async def without_erased(
    job: LoadJob, scope: Scope, records: list[Any], dry_run: bool
) -> list[Any]:
    marked = [(each, _marks_of(scope, each)) for each in records]
    found = await tombstones.among(job.caller.database, scope, (m for _, ms in marked for m in ms))
    if not job.restores_erased:
        return [record for record, own in marked if found.isdisjoint(own)]
    if found and not dry_run:
        await job.caller.write(scope, partial(tombstones.lift, marks=found))
    return records


async def quoting_erased(locked: LockedScope, links: Sequence[LinkRecord]) -> list[str]:
    """The stored summaries whose words are those of a memory that was erased."""
    scope = locked.scope
    quoting = [(each, _of_memory(scope, each.target)) for each in links if each.quotes]
    found = await tombstones.among(locked.transaction, scope, (m for _, ms in quoting for m in ms))
    suspects = [link for link, own in quoting if found.intersection(own)]
    ends = ((scope, id) for link in suspects for id in (link.source, link.target))
    known = await existing.memories(locked.transaction, scope, ends)
    orphans = (known.id_in(scope, e.source) for e in suspects if not known.id_in(scope, e.target))
    return list(set(filter(None, orphans)))


def _marks_of(scope: Scope, record: Record) -> list[str]:
    match record:
        case MemoryRecord():
            return _of_memory(scope, record.id) + marks.of_record(record.import_key, record.origin)
        case RevisionRecord():
            ids = (record.memory, existing.other_id(scope, record.memory))
            return [marks.of_revision(id, record.number) for id in ids]
        case AssertionRecord():
            return [marks.of_assertion(caption_of(record.reading))]
        case CueRecord():
            return [marks.of_question(record.text)]
        case SessionRecord():
            return [marks.of_session(record.id)]
        case SlotRecord():
            return [marks.of_working_item(record.key, record.updated_at)]
        case TaskRecord():
            return [marks.of_working_item("", record.updated_at)]
        case EntryRecord():
            return [marks.of_working_item(record.number, record.at)]
    return []


def _of_memory(scope: Scope, id: str) -> list[str]:
    return marks.of_memory(id) + marks.of_memory(existing.other_id(scope, id))
