"""Checking a scope's derived nodes and its memories, a page at a time, and mending them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from domain.core.paging import batches
from domain.core.scopes import Scope, View
from domain.memories.statistics import Storage
from domain.operations.integrity import Fault, FaultKind
from graph.core.database import Database, Row, Runner
from graph.core.parameters import id_in, native, seen_by
from graph.core.transactions import LockedScope
from graph.recall import lucene

PAGE = 200
MEMORIES = "Memory"
_DERIVED = (
    *("Passage", "Fact", "TemporalFact", "Entity", "Name"),
    *("Cue", "Reputation", "TrackRecord", "Completion"),
)

Cursors = Mapping[str, str]
"""Where the check of each label goes on. A label that is finished has none."""
BEGINNING: Cursors = dict.fromkeys((*_DERIVED, MEMORIES), "")


@dataclass(frozen=True)
class Probes:
    """The store's embedder, and which of the search indexes can be asked."""

    slot: int
    fingerprint: str | None
    dimensions: int
    vectors: bool
    keywords: bool


class DamagedMemory(NamedTuple):
    uid: str
    kind: FaultKind
    counted: str | None


@dataclass(frozen=True)
class CheckedPage:
    """`dangling` are labels by element id, which holds only while the scope's lock does."""

    following: Cursors
    dangling: Mapping[str, str]
    damaged: Sequence[DamagedMemory] = ()
    memories: int = 0
    pending: int = 0

    @property
    def faults(self) -> list[Fault]:
        nodes = [Fault(FaultKind.DANGLING_NODE, label) for label in self.dangling.values()]
        return nodes + [Fault(each.kind, id_in(each.uid)) for each in self.damaged]


class StrayNode(NamedTuple):
    id: str
    label: str
    scope: str


class VerifyPosition(NamedTuple):
    """A scope, with how far the heavy cycle's check got in it and the faults found so far."""

    scope: Scope
    salt: str
    cursors: Cursors
    faults: int


async def scopes_after(database: Database, salt: str) -> list[VerifyPosition]:
    return [
        VerifyPosition(
            Scope.from_key(row["key"]),
            row["salt"],
            *(json.loads(row["verifying"]) if row["verifying"] else (BEGINNING, 0)),
        )
        for row in await database.run("next_scopes_to_verify", after=salt, limit=PAGE)
    ]


async def check_page(runner: Runner, scope: Scope, cursors: Cursors, probes: Probes) -> CheckedPage:
    """Checks a page of a scope.

    Derived nodes come first, since a dangling passage has the uid that its successor needs.
    """
    if cursors.keys() == {MEMORIES}:
        return await _check_memories(runner, scope, cursors[MEMORIES], probes)
    rows = await runner.run("check_derived", scope=scope.key, after=dict(cursors), limit=PAGE)
    following = {row["label"]: row["last"] for row in rows if row["count"] >= PAGE}
    dangling = {id: row["label"] for row in rows for id in row["dangling"]}
    return CheckedPage(following | {MEMORIES: ""}, dangling)


async def _check_memories(runner: Runner, scope: Scope, after: str, probes: Probes) -> CheckedPage:
    """Checks a page of memories, but not pending ones, which are about to be written."""
    page = {"scope": scope.key, "after": after, "limit": PAGE}
    rows = await runner.run("check_memories", probes.slot, fingerprint=probes.fingerprint, **page)
    settled = [row for row in rows if not row["pending"]]
    by_vector, by_keyword = await _indexed(runner, scope, settled, probes)
    damaged = [
        DamagedMemory(row["uid"], kind, row["counted"])
        for row in settled
        if (kind := _fault_of(row, by_vector, by_keyword))
    ]
    following = {MEMORIES: rows[-1]["position"]} if len(rows) == PAGE else {}
    return CheckedPage(following, {}, damaged, len(rows), len(rows) - len(settled))


async def _indexed(
    runner: Runner, scope: Scope, memories: Sequence[Row], probes: Probes
) -> tuple[dict[str, int] | None, dict[str, int] | None]:
    """How many of each memory's passages the vector index returns, and the keyword index."""
    by_vector = by_keyword = None
    most = max((row["passages"] for row in memories), default=0)
    asked: Row = {"scope": scope.key, "uids": [row["uid"] for row in memories]}
    if probes.vectors and most:
        vector = [1.0] * probes.dimensions
        (row,) = await runner.run(
            "count_in_vector_index", probes.slot, vector=vector, most=most, **asked
        )
        by_vector = dict(row["counts"])
    if probes.keywords and most:
        searches = lucene.shelves_in(scope)
        (row,) = await runner.run("count_in_keyword_index", searches=searches, **asked)
        by_keyword = dict(row["counts"])
    return by_vector, by_keyword


def _fault_of(
    row: Row, by_vector: Mapping[str, int] | None, by_keyword: Mapping[str, int] | None
) -> FaultKind | None:
    if not row["whole"]:
        return FaultKind.PASSAGE_MISSING
    if row["vectors"] < row["owed"]:
        return FaultKind.VECTOR_MISSING
    if by_vector is not None and by_vector.get(row["uid"], 0) < row["owed"]:
        return FaultKind.NOT_IN_VECTOR_INDEX
    if by_keyword is not None and by_keyword.get(row["uid"], 0) < row["passages"]:
        return FaultKind.NOT_IN_KEYWORD_INDEX
    if row["mentions"] < len(json.loads(row["counted"] or "[]")):
        return FaultKind.MENTION_MISSING
    return None


async def repair(locked: LockedScope, page: CheckedPage) -> None:
    if page.dangling:
        await locked.run("drop_dangling", nodes=list(page.dangling), now=locked.now)
    if page.damaged:
        rows = [{"uid": m.uid, "counted": await _still_counted(locked, m)} for m in page.damaged]
        await locked.run("mend_memories", memories=rows, now=locked.now)


async def _still_counted(locked: LockedScope, memory: DamagedMemory) -> str:
    """The names that still count this memory. A name that is gone took its count with it."""
    usages = {locked.hash("name", each[0]): each for each in json.loads(memory.counted or "[]")}
    (row,) = await locked.run("surviving_names", uids=list(usages))
    return json.dumps([usages[uid] for uid in row["found"]])


async def stray_parts(database: Database, view: View | None) -> list[StrayNode]:
    """Finds passages and revisions of no memory. It scans the whole store, whatever the view."""
    rows = await database.run("stray_parts", subtree=view and view.scope.key)
    return [StrayNode(**row) for row in rows]


async def drop_stray_parts(database: Database, ids: Sequence[str]) -> None:
    for some in batches(ids, PAGE):
        await database.run("drop_stray_parts", nodes=some)


async def queue_page(locked: LockedScope, after: str) -> tuple[int, str | None]:
    """Makes a page of memories pending. Returns their number, and where the next page starts."""
    (row,) = await locked.run("queue_memories", after=after, limit=PAGE, now=locked.now)
    return row["count"], row["last"] if row["count"] == PAGE else None


async def note_progress(database: Database, turn: VerifyPosition, now: datetime) -> None:
    """Notes how far a scope's check has come. With no cursor left, it is over."""
    noted: Row = {"verifying": None, "faults": turn.faults, "verifiedAt": now}
    if turn.cursors:
        noted = {"verifying": json.dumps([turn.cursors, turn.faults])}
    await database.run("note_verification", scope=turn.scope.key, noted=noted)


async def note_patrol(database: Database, after: str | None, began: datetime) -> None:
    await database.run("note_patrol", after=after, began=began)


async def storage(database: Database, view: View, slot: int, now: datetime) -> Storage:
    (row,) = await database.run("storage_statistics", slot, **seen_by(view), now=now)
    return Storage(**{**row, "verified_at": native(row["verified_at"])})
