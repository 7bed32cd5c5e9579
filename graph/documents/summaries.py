"""Which turns of a session are summarised, and what its summaries are made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope
from domain.documents.summaries import SummaryTurn
from domain.knowledge.timeline import Evidence
from domain.memories.memories import Memory
from graph.core.database import Database
from graph.core.parameters import DAWN, native
from graph.core.transactions import LockedScope
from graph.knowledge.changes import standing_memory
from graph.memories.records import memory_uid, scoped_uid

_EVIDENCE = TypeAdapter(Evidence)
_TURN_CHARACTERS = 8_000


@dataclass(frozen=True)
class SummaryBacklog:
    """A session's oldest unsummarised turns. `memories` hold only the opening of a long text."""

    closed: bool
    memories: list[Memory]
    turns: list[SummaryTurn]


async def exists(database: Database, scope: Scope, session: str) -> bool:
    (row,) = await database.run("session_to_summarise", uid=scoped_uid(scope, session))
    return bool(row["found"])


async def due(locked: LockedScope, fewest: int, skip: int, limit: int) -> tuple[int, list[str]]:
    """How many sessions were due, and those of them that may have something to summarise."""
    (row,) = await locked.run(
        "sessions_to_summarise", now=locked.now, fewest=fewest, skip=skip, limit=limit
    )
    return row["taken"], row["names"]


async def next_due(locked: LockedScope) -> datetime | None:
    rows = await locked.run("next_summarising", ever=DAWN)
    return native(rows[0]["at"]) if rows else None


async def backlog(
    locked: LockedScope, session: str, closing: str, after: str | None, limit: int
) -> SummaryBacklog | None:
    """What a session has left to summarise. `closing` is its closing summary's external id."""
    rows = await locked.run(
        "unsummarised_turns",
        uid=scoped_uid(locked.scope, session),
        closing=closing,
        after=after and after + " ",
        limit=limit,
        characters=_TURN_CHARACTERS,
        now=locked.now,
    )
    if not rows:
        return None
    turns = rows[0]["turns"]
    return SummaryBacklog(
        rows[0]["closed"],
        [standing_memory(each["memory"]) for each in turns],
        [SummaryTurn(each["overdue"], each["followsSummary"], each["unread"]) for each in turns],
    )


async def covering(locked: LockedScope, session: str, closing: str) -> tuple[list[Memory], int]:
    """The summaries that stand for its turns, and the number of those turns."""
    uid = scoped_uid(locked.scope, session)
    (row,) = await locked.run("covering_summaries", uid=uid, closing=closing, now=locked.now)
    return list(map(standing_memory, row["summaries"])), row["turns"]


async def evidence_in(
    locked: LockedScope, groups: Sequence[Sequence[Memory]], limit: int
) -> list[list[Evidence]]:
    """One piece of evidence for each of the best-supported facts of each group."""
    uids = [list(map(memory_uid, group)) for group in groups]
    rows = await locked.run("facts_to_summarise", groups=uids, limit=limit)
    return [list(map(_EVIDENCE.validate_json, row["evidence"])) for row in rows]


async def mark(
    locked: LockedScope,
    session: str,
    *,
    settled: bool,
    before: str | None = None,
    through: str | None = None,
) -> None:
    """Notes how far a session is summarised. Unless `settled`, it stays due."""
    uid, now = scoped_uid(locked.scope, session), locked.now
    await locked.run(
        "mark_summarised", uid=uid, settled=settled, before=before, through=through, now=now
    )


async def cover(
    locked: LockedScope, session: str, summary: Memory, turns: Sequence[Memory]
) -> None:
    await locked.run(
        "cover_turns",
        uid=scoped_uid(locked.scope, session),
        summary=memory_uid(summary),
        turns=list(map(memory_uid, turns)),
        now=locked.now,
    )
