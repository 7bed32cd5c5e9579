"""Loading memories and assertions from their own readings and vectors, with no model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from domain.core.scopes import Scope
from domain.events.events import EventType
from domain.knowledge.lineage import LinkStatus, Relation
from domain.knowledge.readings import Extraction
from domain.memories.analysis import Analysis, Vector
from domain.memories.memories import Change, Content, Memory, Revision
from domain.memories.vitals import InitialScores, MemorySettings, RetentionState
from domain.recall.cards import vectors_of
from domain.transfer.parsing import content_of
from domain.transfer.records import (
    AssertionRecord,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    RevisionRecord,
)
from extraction.text.cards import card_of
from graph.core.batches import BatchQuery, no_query
from graph.core.database import Runner
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.documents import sessions
from graph.knowledge import judging, sources, vocabulary
from graph.memories import remember
from graph.memories.records import memory_uid, scoped_uid
from graph.transfer import existing, load
from services.documents import folders
from services.erasure.removal import erase_memories
from services.knowledge.reconcile import reconcile
from services.memories.storing import given_in, to_judge
from services.transfer.load_job import LoadJob, LoadResult, quoting_erased

L = TypeVar("L", LinkRecord, LineageRecord)

_GUESSED = (Relation.SUPERSEDED_BY, LinkStatus.INFERRED)


@dataclass(frozen=True)
class PreparedMemory:
    record: MemoryRecord
    content: Content
    analysis: Analysis


async def missing_memories(
    runner: Runner, scope: Scope, records: Sequence[MemoryRecord]
) -> tuple[dict[str, MemoryRecord], Counter[str]]:
    """The memories that the scope lacks, by the id that each gets there, and notes on them."""
    names = [each.external_id for each in records if each.external_id]
    known = await existing.memories(runner, scope, ((scope, each.id) for each in records), names)
    new: dict[str, MemoryRecord] = {}
    notes: Counter[str] = Counter()
    for record in records:
        if id := known.id_in(scope, record.id):
            notes["keptAtAnotherRevision"] += known.revisions[id] != record.revision
        elif record.external_id and (scope, record.external_id) in known.external_ids:
            notes["externalIdTaken"] += 1
        else:
            id = existing.other_id(scope, record.id) if record.id in known.scopes else record.id
            notes["givenAnotherId"] += id != record.id
            new[id], known.scopes[id], known.revisions[id] = record, scope, record.revision
            known.external_ids.add((scope, record.external_id or ""))
    return new, notes


async def prepare(job: LoadJob, records: Sequence[MemoryRecord]) -> dict[str, PreparedMemory]:
    """Prepares memories, by the export's ids. Splitting texts is slow, so it precedes the lock."""
    contents = [content_of(record) for record in records]
    outlines = await job.caller.resources.analyser.outline(
        [each.analysis_input for each in contents]
    )
    return {
        record.id: PreparedMemory(record, content, _analysis(job, record, outline))
        for record, content, outline in zip(records, contents, outlines, strict=True)
    }


async def memories(
    job: LoadJob, prepared: dict[str, PreparedMemory], locked: LockedScope
) -> LoadResult:
    resources = job.caller.resources
    new, _ = await missing_memories(
        locked.transaction, locked.scope, [a.record for a in prepared.values()]
    )
    if not new:
        return LoadResult(0)
    pairs = [
        (_memory(id, locked.scope, prepared[each.id], resources.tuning.memories), prepared[each.id])
        for id, each in new.items()
    ]
    stored = [memory for memory, _ in pairs]
    pending, addressing = await _store(job, locked, pairs)
    await load.complete_memories(locked, new, job.import_id)
    # Their edges come with the export, as they were learned.
    uids = [*map(memory_uid, stored), *addressing]
    new_events = await reconcile(locked, resources, uids, learns=False)
    new_events += await folders.refile(locked, stored, [])
    shown = [(EventType.REMEMBERED, m.id) for m in stored if not m.content.hidden]
    return LoadResult(len(stored), [*shown, *new_events], Counter({"pending": len(pending)}))


async def revisions(
    job: LoadJob, records: Sequence[RevisionRecord], locked: LockedScope
) -> LoadResult:
    scope = locked.scope
    known = await existing.memories(locked.transaction, scope, ((scope, r.memory) for r in records))
    earlier = [
        Revision(
            id,
            each.number,
            content_of(each),
            Change(each.change, each.changed_by, each.reason),
            list(each.changed),
            each.replaced_at,
            each.key_id,
        )
        for each in records
        if (id := known.id_in(scope, each.memory))
    ]
    return LoadResult(await load.revisions(locked, earlier))


async def assertions(
    job: LoadJob, records: Sequence[AssertionRecord], locked: LockedScope
) -> LoadResult:
    known = await existing.assertion_uids(locked, (each.id for each in records))
    new = {each.id: each for each in records if each.id not in known}
    uids = await load.assertions(locked, new.values(), job.import_id)
    new_events = await reconcile(locked, job.caller.resources, uids, learns=False)
    return LoadResult(len(uids), new_events)


async def links(job: LoadJob, records: Sequence[LinkRecord], locked: LockedScope) -> LoadResult:
    new_events = await erase_memories(
        job.caller.resources, await quoting_erased(locked, records), locked
    )
    return LoadResult(
        await load.links(locked, await _with_stored_ends(locked, records)), new_events
    )


async def lineage(
    job: LoadJob, records: Sequence[LineageRecord], locked: LockedScope
) -> LoadResult:
    # Version 1 inferred replacements from a word in a decision, and those marked nothing.
    kept = [e for e in records if e.replacement or (e.relation, e.status) != _GUESSED]
    stored = await _with_stored_ends(locked, kept)
    added = await load.lineage(locked, stored)
    tenant, resources = locked.scope.tenant, job.caller.resources
    replaced = {uid(tenant, e.source) for e in stored if e.relation is Relation.SUPERSEDED_BY}
    return LoadResult(added, await reconcile(locked, resources, replaced, learns=False))


async def _with_stored_ends(locked: LockedScope, records: Sequence[L]) -> list[L]:
    """The links whose ends the scope has, with the ids that it has them under."""
    scope = locked.scope
    ends = ((scope, id) for each in records for id in (each.source, each.target))
    known = await existing.memories(locked.transaction, scope, ends)
    found = [
        (each, known.id_in(scope, each.source), known.id_in(scope, each.target)) for each in records
    ]
    return [
        each.model_copy(update={"source": source, "target": target})
        for each, source, target in found
        if source and target and source != target
    ]


async def _store(
    job: LoadJob, locked: LockedScope, pairs: Sequence[tuple[Memory, PreparedMemory]]
) -> tuple[set[str], list[str]]:
    """Returns the ids that are pending, and the uids in which "you" now means somebody else."""
    resources, terms = job.caller.resources, vocabulary.at_lock(locked)
    stored, slot = [memory for memory, _ in pairs], resources.slot
    passages = remember.write_passages(locked, [(m, each.analysis) for m, each in pairs])
    carded = [(m, a.analysis, card_of(m, a.analysis)) for m, a in pairs]
    readings = []
    for memory, each in pairs:
        given = {m.key: m for m in (*await given_in(memory.content, terms), *each.record.given)}
        readings.append((memory, each.analysis.reading, tuple(given.values())))
    outlines = remember.write_outlines(locked, slot, carded)
    addressing = sources.update_parties(locked, stored, [])
    active = [memory for memory in stored if not memory.vitals.archived_at]
    steps: list[BatchQuery[Any]] = [
        await _open_missing_sessions(job, locked, stored),
        *await remember.prepare(locked, stored, {}),
        next(passages, no_query(None)),
        sources.write_readings(readings, job.extractor, resources.tuning.llm),
        judging.queue(locked, await to_judge(resources, active), new=()),
    ]
    replies = await locked.run_batch(
        "store_memories", *steps, outlines, addressing, slot=slot.number
    )
    for more in passages:
        await locked.run_batch("store_memories", more, slot=slot.number)
    return replies[outlines], replies[addressing]


async def _open_missing_sessions(
    job: LoadJob, locked: LockedScope, stored: Sequence[Memory]
) -> BatchQuery[Any]:
    """Opens the sessions that the export didn't bring. A write would reopen the others too."""
    turns = Counter(name for memory in stored if (name := memory.content.conversation))
    there = await existing.session_uids(locked, [scoped_uid(locked.scope, name) for name in turns])
    missing = {name: n for name, n in turns.items() if scoped_uid(locked.scope, name) not in there}
    return sessions.opening(locked, job.caller.tuning.sessions, missing)


def _analysis(job: LoadJob, record: MemoryRecord, outline: Analysis) -> Analysis:
    sketches = {
        (each.start, each.length): job.vector_bytes(each.vector, 1) for each in record.passages
    }

    def vector_of(start: int, text: str) -> Vector | None:
        sketch = sketches.get((start, len(text)))
        return vectors_of([sketch])[0] if sketch else None

    passages = [replace(p, vector=vector_of(p.start, p.text)) for p in outline.passages]
    # An archived memory has no vectors, and wants none.
    archived = record.vitals is not None and record.vitals.archived_at is not None
    embedded = archived or all(passage.vector is not None for passage in passages)
    complete = embedded and record.reading is not None and not record.pending
    return replace(
        outline, passages=passages, reading=record.reading or Extraction(), complete=complete
    )


def _memory(id: str, scope: Scope, prepared: PreparedMemory, settings: MemorySettings) -> Memory:
    record, content = prepared.record, prepared.content
    if record.vitals:
        life = dict(record.vitals)
        endowment = InitialScores(*map(life.pop, InitialScores._fields))
    else:
        life, endowment = {"fades_from": record.stored_at}, content.endowment(settings)
    return Memory(
        id=id,
        scope=scope,
        content=content,
        vitals=RetentionState(endowment=endowment, stored_at=record.stored_at, **life).recomputed(
            settings
        ),
        external_id=record.external_id,
        arrival=record.arrival,
        stored_at=record.stored_at,
        updated_at=record.updated_at or record.stored_at,
        revision=record.revision,
    )
