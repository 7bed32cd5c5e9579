"""The queue of the judge of changes, the statements that it compares, and its judgements."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from domain.core.digests import digest
from domain.core.scopes import Scope, View
from domain.knowledge.changes import EmbeddedSentence, Replacement, Statement
from domain.knowledge.claims import Claim
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory, moment_of
from domain.memories.messages import Voice
from graph.core.batches import BatchQuery, no_query, writing
from graph.core.database import Database, Row
from graph.core.parameters import seen_by
from graph.core.transactions import LockedScope
from graph.knowledge.changes import replacement_properties
from graph.knowledge.sources import READING
from graph.memories.records import memory_from, memory_uid

NEAREST = 32
_WHOLE_IF_WITHIN = 4_000
"""Characters. No memory that is longer is replaced as a whole, so no more of it is read."""
_YEAR_ONE = datetime.min.replace(tzinfo=UTC)

JudgingMark = list[str]
"""A server that is about to judge a short write, and when it was written."""


class DueMemory(NamedTuple):
    """`matched` once its statements are stored."""

    memory: Memory
    round: int
    matched: bool


class NearbyStatements(NamedTuple):
    """What a statement may replace: the `nearest` with their cosines, and what came just before."""

    statement: Statement
    nearest: list[tuple[Statement, float]]
    previous: list[Statement]


@dataclass(frozen=True)
class Judgement:
    """A link between two memories, by its surest pair of statements."""

    earlier: Statement
    later: Statement
    confidence: float
    marks: bool
    replacement: Replacement


def queue(
    locked: LockedScope,
    states: Mapping[str, bool],
    new: Collection[str],
    mark: JudgingMark | None = None,
) -> BatchQuery[None]:
    """Queues memories for the judge. `states` says which have statements. `new` are pending."""
    rows = [{"uid": uid, "states": has, "new": uid in new or None} for uid, has in states.items()]
    step = writing("queue_for_judge", memories=rows, judging=mark, now=locked.now)
    return step if rows else no_query(None)


async def queue_successors(locked: LockedScope, uids: Collection[str]) -> None:
    if uids:
        await locked.run("judge_successors_again", uids=list(uids), now=locked.now)


async def any_due(database: Database, busy: Sequence[str], now: datetime) -> bool:
    return bool(await database.run("any_memory_to_judge", busy=busy, now=now))


async def next_scope_due(
    database: Database, after: str, busy: Sequence[str], now: datetime
) -> Scope | None:
    rows = await database.run("next_scope_to_judge", after=after, busy=busy, now=now)
    return Scope.from_key(rows[0]["scope"]) if rows else None


async def oldest_due(
    database: Database, scope: Scope, busy: Sequence[str], limit: int, now: datetime
) -> list[str]:
    rows = await database.run("oldest_to_judge", scope=scope.key, busy=busy, limit=limit, now=now)
    return list(rows[0]["uids"])


async def read_due(database: Database, scope: Scope, uids: Sequence[str]) -> list[DueMemory]:
    (row,) = await database.run("read_to_judge", scope=scope.key, uids=uids)
    return [DueMemory(memory_from(e["memory"]), e["round"], e["matched"]) for e in row["due"]]


async def postpone(database: Database, uids: Sequence[str], at: datetime) -> None:
    await database.run("postpone_judging", uids=uids, at=at)


async def is_under_way(database: Database, view: View, marks: Sequence[JudgingMark]) -> bool:
    rows = await database.run("being_judged", scopes=seen_by(view)["scopes"], marks=marks)
    return bool(rows[0]["waiting"])


async def write_statements(
    locked: LockedScope, found: Sequence[tuple[DueMemory, Sequence[EmbeddedSentence]]]
) -> str:
    """Returns the last position that had any before."""
    rows = [
        {
            "uid": (uid := memory_uid(due.memory)),
            "round": due.round,
            "voice": due.memory.content.voice.value,
            "saidAt": _instant(due.memory.position),
            "statements": [
                each._asdict()
                | {"uid": digest(uid, "statement", each.start), "vector": each.vector.tolist()}
                for each in statements
            ],
        }
        for due, statements in found
    ]
    until = max(due.memory.position for due, _ in found)
    (row,) = await locked.run("write_statements", batch={"memories": rows}, until=until)
    return str(row["before"])


async def nearby(
    database: Database, scope: Scope, uids: Sequence[str], least: float, now: datetime
) -> list[NearbyStatements]:
    """The nearest statements to each statement of these memories."""
    return await _nearby(database, scope, [{"uid": uid, "since": 0} for uid in uids], least, now)


async def nearby_since(
    database: Database, scope: Scope, later: Statement, position: str, least: float, now: datetime
) -> list[tuple[Statement, float]]:
    """The nearest statements among those said after the memory at `position`."""
    wanted = {"uid": later.memory, "start": later.start, "since": _instant(position) + 1}
    found = await _nearby(database, scope, [wanted], least, now)
    return found[0].nearest if found else []


async def later_in_reach(
    database: Database, scope: Scope, uids: Sequence[str], least: float
) -> list[str]:
    if not uids:
        return []
    rows = await database.run(
        "later_memories_in_reach", scope=scope.key, uids=uids, limit=2 * NEAREST, least=least
    )
    return list(rows[0]["uids"])


async def read_replaced(
    database: Database, uids: Collection[str]
) -> dict[str, tuple[str, list[Claim]]]:
    """The opening of each memory's text, and its claims, by uid."""
    if not uids:
        return {}
    (row,) = await database.run("read_replaced", uids=list(uids), characters=_WHOLE_IF_WITHIN)
    return {
        uid: (text, [c for each in readings if each for c in READING.validate_json(each).claims])
        for uid, text, *readings in row["memories"]
        if text
    }


async def write_judgements(
    locked: LockedScope,
    due: Sequence[DueMemory],
    judgements: Sequence[Judgement],
    bars: Mapping[Statement, float],
    again: Sequence[str],
    mark: JudgingMark,
) -> set[str]:
    """Takes them off the queue, and puts `again` on it. Returns those whose marks have changed."""
    rows: dict[str, Row] = {
        (uid := memory_uid(each.memory)): {"uid": uid, "round": each.round, "links": [], "bars": {}}
        for each in due
    }
    for statement, bar in bars.items():
        rows[statement.memory]["bars"][str(statement.start)] = bar
    for each in judgements:
        rows[each.later.memory]["links"].append(_link(each))
    (row,) = await locked.run(
        "write_judgements",
        batch={"memories": list(rows.values()), "again": again},
        replica=mark[0],
        began=mark[1],
        now=locked.now,
    )
    return set(row["affected"])


def _link(judgement: Judgement) -> Row:
    return {
        "type": "SUPERSEDED_BY" if judgement.marks else "MAYBE_SUPERSEDED_BY",
        "source": judgement.earlier.memory,
        "revision": judgement.earlier.revision,
        "start": judgement.earlier.start,
        "laterStart": judgement.later.start,
        "properties": {
            **replacement_properties(judgement.replacement),
            "relation": "SUPERSEDED_BY",
            "status": "inferred",
            "confidence": round(judgement.confidence, 4),
        },
    }


async def _nearby(
    database: Database, scope: Scope, wanted: list[Row], least: float, now: datetime
) -> list[NearbyStatements]:
    (row,) = await database.run(
        "earlier_statements",
        scope=scope.key,
        batch={"memories": wanted},
        limit=NEAREST,
        least=least,
        now=now,
    )
    # One that is being deleted has no properties.
    return [
        NearbyStatements(
            _statement(*own),
            [(_statement(*each), cosine) for cosine, *each in near if cosine and each[-1]],
            [_statement(*each) for cosine, *each in near if cosine is None and each[-1]],
        )
        for own, near in row["found"]
        if own[-1]
    ]


def _statement(*values: Any) -> Statement:
    memory, revision, position, speaker, kind, start, text, substance, voice = values
    return Statement(
        memory=memory,
        revision=revision,
        position=position,
        start=start,
        text=text,
        speaker=speaker,
        voice=Voice(voice),
        substance=substance,
        instructs=kind == MemoryKind.INSTRUCTION.value,
        corrects=kind == MemoryKind.CORRECTION.value,
    )


def _instant(position: str) -> int:
    """A number, which the vector index filters by far more quickly than by a string."""
    return (moment_of(position) - _YEAR_ONE) // timedelta(microseconds=1)
