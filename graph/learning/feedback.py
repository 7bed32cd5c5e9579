"""What feedback reads and leaves: the judged, their reputations, cues and receipts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope, View
from domain.learning.feedback import FeedbackCounts, Reputation, Trait, TraitCounts
from domain.memories.analysis import Vector
from domain.memories.vitals import RetentionState
from graph.core.database import Database, Row
from graph.core.parameters import native, seen_by, uids_in
from graph.core.queries import in_slot
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.memories.records import VITALS
from graph.memories.store import VectorIndex
from graph.recall.lucene import padded

REPUTATION = TypeAdapter(Reputation)


@dataclass(frozen=True)
class JudgedMemory:
    """`terms` is how many of the query's it has. `own` is false outside the caller's scope."""

    id: str
    uid: str
    own: bool
    said_at: datetime
    vitals: RetentionState
    entities: list[str]
    terms: int
    reputation: Reputation


@dataclass(frozen=True)
class JudgedFact:
    id: str
    entities: list[str]
    memories: list[str]


async def judged_memories(
    locked: LockedScope, view: View, ids: Sequence[str], terms: Iterable[str]
) -> list[JudgedMemory]:
    (row,) = await locked.run(
        "read_judged",
        **seen_by(view),
        memories=uids_in(view, ids),
        terms=[padded([term]) for term in terms],
        now=locked.now,
    )
    return [
        from_row(
            JudgedMemory,
            each,
            own=each["scope"] == locked.scope.key,
            said_at=native(each["at"]),
            vitals=VITALS.validate_json(each["vitals"]),
            reputation=REPUTATION.validate_json(each["reputation"] or "{}"),
        )
        for each in row["memories"]
    ]


async def judged_facts(
    locked: LockedScope, view: View, ids: Sequence[str], sources: int
) -> list[JudgedFact]:
    if not ids:
        return []
    rows = await locked.run(
        "read_judged_facts", **seen_by(view), ids=ids, limit=sources, now=locked.now
    )
    return [JudgedFact(**row) for row in rows]


async def write_reputations(
    locked: LockedScope, reputations: Mapping[str, Reputation], tally: TraitCounts
) -> None:
    """Stores reputations by uid, and adds `tally` to the scope's."""
    rows = [reputation_properties(uid, each) for uid, each in reputations.items()]
    flat = [count for trait in Trait for count in tally.get(trait, (0, 0))]
    await locked.run("write_reputations", reputations=rows, tally=flat)


def reputation_properties(memory: str, reputation: Reputation) -> Row:
    return {
        "memory": memory,
        "record": REPUTATION.dump_json(reputation, exclude_defaults=True).decode(),
        "caption": f"+{reputation.helpful} -{reputation.misleading}",
    }


async def reputations(
    database: Database, view: View, ids: Sequence[str], judge: Scope | None
) -> dict[str, Reputation]:
    rows = await database.run(
        "read_reputations", **seen_by(view), uids=uids_in(view, ids), judge=judge and judge.key
    )
    return {row["id"]: REPUTATION.validate_json(row["record"]) for row in rows}


async def tally(database: Database, view: View) -> TraitCounts:
    return summed((await database.run("read_verdicts", **seen_by(view)))[0]["tallies"])


def summed(tallies: Sequence[Sequence[int]]) -> TraitCounts:
    flat = [sum(column) for column in zip(*tallies, strict=True)]
    return dict(zip(Trait, zip(flat[::2], flat[1::2], strict=True), strict=False))


async def write_cue(
    locked: LockedScope,
    slot: VectorIndex,
    id: str,
    text: str,
    embedded: str,
    names: list[str],
    vector: Vector | None,
) -> None:
    """Stores a judged query. `embedded` is the text that `vector` was made from."""
    await locked.run(
        "write_cue",
        slot=slot.number,
        number=slot.number,
        id=id,
        text=text,
        embedded=embedded,
        names=names,
        vector=None if vector is None else vector.tolist(),
    )


async def stale_cues(database: Database, slot: VectorIndex, limit: int) -> dict[str, str]:
    """The texts of the cues that this embedder has yet to embed, by id."""
    rows = await database.run("stale_cues", number=slot.number, limit=limit)
    return {row["id"]: row["text"] for row in rows}


async def embed_cues(database: Database, slot: VectorIndex, vectors: Mapping[str, Vector]) -> None:
    await database.run(
        "embed_cues",
        slot=slot.number,
        number=slot.number,
        retired=[in_slot("embedding", number) for number in slot.retired],
        cues=[{"id": id, "vector": vector.tolist()} for id, vector in vectors.items()],
    )


async def questions(database: Database, scope: Scope) -> dict[str, str]:
    """The texts of its cues and tracked recalls, by id."""
    return {row["id"]: row["text"] for row in await database.run("read_questions", scope=scope.key)}


async def drop_questions(locked: LockedScope, ids: Sequence[str]) -> None:
    await locked.run("drop_questions", ids=ids)


async def track(
    locked: LockedScope, id: str, query: str, memories: Sequence[str], until: datetime
) -> None:
    receipt = {"id": id, "text": query, "expiresAt": until}
    await locked.run("write_receipt", receipt=receipt, memories=memories)


async def tracked(
    database: Database, scope: Scope, id: str, now: datetime
) -> tuple[str, list[str]] | None:
    """A tracked recall's query, and the ids of its hits."""
    rows = await database.run("read_receipt", scope=scope.key, id=id, now=now)
    found = rows and "text" in rows[0]["receipt"]
    return (rows[0]["receipt"]["text"], rows[0]["memories"]) if found else None


async def write_receipt(
    locked: LockedScope, id: str, content: str, learned: FeedbackCounts, until: datetime
) -> None:
    counts = [learned.memories, learned.strengthened, learned.weakened]
    receipt = {"id": id, "caption": "feedback", "content": content, "counts": counts}
    await locked.run("write_receipt", receipt=receipt | {"expiresAt": until}, memories=[])


async def receipt(locked: LockedScope, id: str) -> tuple[str, FeedbackCounts] | None:
    """The hash of that feedback's content, and what came of it."""
    for row in await locked.run("read_receipt", id=id, now=locked.now):
        memories, strengthened, weakened = row["receipt"]["counts"]
        return row["receipt"]["content"], FeedbackCounts(
            memories, strengthened, weakened, repeated=True
        )
    return None


async def expire_receipts(locked: LockedScope, skip: int, limit: int) -> int:
    (row,) = await locked.run("expire_receipts", now=locked.now, skip=skip, limit=limit)
    return int(row["count"])
