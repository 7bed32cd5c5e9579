"""The list of erasures: adding to it, trimming it, and finding what a replay must erase."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.core.scopes import Scope
from domain.erasure.marks import Erasure, ErasureKind, erasure_of
from graph.core.database import Database, Row, Runner, Transaction
from graph.core.parameters import DAWN, native, to_utc
from graph.core.rows import from_row
from graph.core.transactions import LockedScope

_AT_ONCE = 1_000


@dataclass(frozen=True)
class ErasableItems:
    """What a scope holds, to be compared with marks."""

    memories: list[tuple[str, int, list[int]]]
    """Each id, with the number of its current revision and those of its earlier ones."""
    imports: list[str]
    sessions: list[str]
    checkpoints: list[tuple[str, str]]
    """Each id, with its workspace's uid."""
    events: list[int]


def properties_of(erasure: Erasure) -> Row:
    return {
        "id": erasure.id,
        "caption": "erasure",
        "at": to_utc(erasure.at),
        "place": erasure.place,
        "marks": erasure.marks,
        "eventsBefore": to_utc(erasure.events_before),
    }


def entries(*erasures: Erasure) -> list[Row]:
    """The rows for a query's `$erasures`, without those that name nothing."""
    return [properties_of(each) for each in erasures if each.marks or each.events_before]


def entries_in(locked: LockedScope, target: ErasureKind, identities: Sequence[object]) -> list[Row]:
    return entries(erasure_of(target, locked.scope, identities, locked.now))


async def note(runner: Runner, erasure: Erasure) -> None:
    if rows := entries(erasure):
        await runner.run("note_erasures", erasures=rows)


async def note_in(locked: LockedScope, target: ErasureKind, identities: Sequence[object]) -> None:
    await note(locked.transaction, erasure_of(target, locked.scope, identities, locked.now))


async def every(transaction: Transaction) -> AsyncIterator[Erasure]:
    async for row in transaction.stream("every_erasure"):
        # One that is trimmed while it is being read comes back without properties.
        if {"id", "at", "marks"} <= (row["erasure"] or {}).keys():
            yield from_row(Erasure, row["erasure"])


async def any_before(database: Database, before: datetime) -> bool:
    return bool(await database.run("any_old_erasure", before=before))


async def first_since(database: Database, since: datetime | None) -> datetime | None:
    rows = await database.run("first_erasure_since", since=to_utc(since) or DAWN)
    return native(rows[0]["at"]) if rows else None


async def drop_before(database: Database, before: datetime) -> None:
    while await any_before(database, before):
        await database.run("drop_old_erasures", before=before, limit=_AT_ONCE)


async def adopt(database: Database, erasures: Sequence[Erasure]) -> None:
    await database.run("adopt_erasures", batch={"erasures": list(map(properties_of, erasures))})


async def outstanding_places(database: Database) -> set[str]:
    return {row["place"] for row in await database.run("outstanding_places")}


async def outstanding(database: Database, place: str | None) -> list[Erasure]:
    rows = await database.run("outstanding_erasures", place=place or "")
    return [from_row(Erasure, row["erasure"]) for row in rows]


async def mark_applied(database: Database) -> None:
    while (await database.run("settle_erasures", limit=_AT_ONCE))[0]["settled"]:
        pass


async def end_keys(database: Database, marked: Mapping[str, datetime]) -> None:
    """Revokes or deletes those that the marks name."""
    await database.run("end_listed_keys", marked=marked)


async def erasable(database: Database, scope: Scope) -> ErasableItems:
    (memories,) = await database.run("erasable_memories", scope=scope.key)
    (holders,) = await database.run("erasable_holders", scope=scope.key)
    return ErasableItems(**memories, **holders)
