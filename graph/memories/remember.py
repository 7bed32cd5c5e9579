"""Writing memories, their conversations and their passages."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime

from domain.core.digests import digest
from domain.core.errors import Conflict
from domain.core.throttling import current_throttle, paced
from domain.knowledge.readings import Extraction
from domain.memories.analysis import Analysis
from domain.memories.memories import Memory, Revision
from domain.recall.cards import FeatureTag, hashed, pack, sketch
from graph.core.batches import BatchQuery, writing
from graph.core.database import Database, Row
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.memories.records import (
    memory_properties,
    memory_uid,
    revision_properties,
    scoped_uid,
    turn_of,
)
from graph.memories.store import VectorIndex
from graph.recall.lucene import scope_tokens, shelf_token

# Packing parameters blocks the event loop, so a long memory goes in pieces.
_PASSAGES_PER_STATEMENT = 200
_MEMORIES_PER_PIECE = 50
"""Of a bulk write, while other tenants are asking."""


async def prepare(
    locked: LockedScope, memories: Sequence[Memory], before: Mapping[str, Memory]
) -> list[BatchQuery[None]]:
    """Takes those that move out of their sessions, and returns the steps that store them all.

    `before` holds the stored state of those that aren't new.
    """
    old_turns = {id: turn_of(memory) for id, memory in before.items()}
    moved = [memory for memory in memories if turn_of(memory) != old_turns.get(memory.id)]
    joined = [memory for memory in moved if memory.content.conversation]
    vacated = await _unlink(locked, [before[m.id] for m in moved if m.id in before], joined)
    turns = [*vacated, *map(turn_of, joined)]
    throttle = current_throttle.get()
    while throttle and throttle.watchful and len(memories) > _MEMORIES_PER_PIECE:
        await locked.run_one(await _write_memories(locked, memories[:_MEMORIES_PER_PIECE], before))
        memories = memories[_MEMORIES_PER_PIECE:]
    return [
        await _write_memories(locked, memories, before),
        writing("join_sessions", joined=[memory_uid(memory) for memory in joined], turns=turns),
    ]


async def _write_memories(
    locked: LockedScope, memories: Sequence[Memory], before: Mapping[str, Memory]
) -> BatchQuery[None]:
    def check(row: Row) -> None:
        if taken := {memory.id for memory in memories} - set(row["written"]):
            raise Conflict(f"The id {min(taken)!r} is taken in another scope")

    created = [memory for memory in memories if memory.id not in before]
    parameters = {
        "memories": [memory_properties(memory) async for memory in paced(memories)],
        "created": len(created),
        "shown": sum(not memory.content.hidden for memory in created),
        "shelves": list({memory.content.shelf for memory in memories}),
        "now": locked.now,
    }
    return BatchQuery("write_memories", parameters, check)


async def leave_sessions(locked: LockedScope, memories: Sequence[Memory]) -> None:
    """Takes them out of the places that they had, and closes the gaps."""
    if vacated := await _unlink(locked, memories):
        await locked.run("join_sessions", joined=[], turns=vacated)


async def _unlink(
    locked: LockedScope, memories: Sequence[Memory], joining: Sequence[Memory] = ()
) -> list[str | None]:
    """Returns the turns that they leave vacant."""
    if leaving := [memory for memory in memories if memory.content.conversation]:
        rejoined = {scoped_uid(locked.scope, m.content.conversation or "") for m in joining}
        await locked.run(
            "leave_sessions", uids=list(map(memory_uid, leaving)), rejoined=list(rejoined)
        )
    return [turn_of(memory) for memory in leaving]


async def write_revisions(locked: LockedScope, revisions: Sequence[Revision]) -> None:
    rows = [
        {
            "uid": uid(locked.scope.tenant, revision.memory_id),
            "revision": revision_properties(revision, locked.scope),
        }
        for revision in revisions
    ]
    if rows:
        await locked.run("write_revisions", revisions=rows)


async def drop_passages(locked: LockedScope, memories: Sequence[Memory]) -> None:
    if memories:
        await locked.run("drop_passages", uids=[memory_uid(m) for m in memories])


def write_passages(
    locked: LockedScope, analysed: Sequence[tuple[Memory, Analysis]]
) -> Iterator[BatchQuery[None]]:
    """Yields the queries that store passages. Each needs a statement of its own."""
    passages = [(memory, passage) for memory, analysis in analysed for passage in analysis.passages]
    for start in range(0, len(passages), _PASSAGES_PER_STATEMENT):
        rows: list[Row] = [
            {
                "uid": digest(memory_uid(memory), memory.revision, passage.start),
                "memory": memory_uid(memory),
                "shelf": memory.content.shelf,
                "shelved": " " + shelf_token(memory.content.shelf),
                "start": passage.start,
                "text": passage.text,
                "heading": passage.heading,
                "terms": " ".join(passage.terms),
                "card": pack(
                    {FeatureTag.START: [passage.start], FeatureTag.TERM: map(hashed, passage.terms)}
                ),
                "bytes": None if passage.vector is None else sketch(passage.vector),
                "vector": None if passage.vector is None else passage.vector.tolist(),
            }
            for memory, passage in passages[start : start + _PASSAGES_PER_STATEMENT]
        ]
        yield writing("write_passages", within=scope_tokens(locked.scope), passages=rows)


def write_outlines(
    locked: LockedScope, slot: VectorIndex, analysed: Sequence[tuple[Memory, Analysis, bytes]]
) -> BatchQuery[set[str]]:
    """Stores each memory's dates and card. The result is the ids of those that stay pending."""
    outlines = [
        {
            "uid": memory_uid(memory),
            "passages": len(analysis.passages),
            "firstStart": analysis.passages[0].start if analysis.passages else None,
            "card": card,
            "retryAt": None if analysis.complete else locked.now,
            "attempts": None,
            "suspect": None,
            "dates": days_in(analysis.reading),
        }
        for memory, analysis, card in analysed
    ]
    parameters = {"outlines": outlines, "fingerprint": slot.fingerprint, "now": locked.now}
    return BatchQuery("write_outlines", parameters, lambda row: set(row["pending"]))


def days_in(reading: Extraction) -> list[date]:
    return [day for each in reading.dates for day in (each.span.start, each.span.end)]


async def postpone(database: Database, retries: Sequence[tuple[Memory, datetime, int]]) -> None:
    """Notes for each memory when to try it again, and how many attempts have failed."""
    rows = [{"uid": memory_uid(m), "retryAt": at, "attempts": count} for m, at, count in retries]
    await database.run("postpone_memories", memories=rows)
