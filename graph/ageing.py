"""The facts that are due to be marked distilled or to decay, and when anything is due next."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.consolidation import ConsolidationSettings
from graph.parameters import DAWN, native
from graph.scopes import LockedScope


class Support(NamedTuple):
    """`said` is when the oldest of its memories were said."""

    id: str
    ever_distilled: bool
    said: list[datetime]


class Confidence(NamedTuple):
    id: str
    undecayed: float
    support: int
    stated_at: datetime
    faded: bool


async def due_to_distil(locked: LockedScope, skip: int, limit: int) -> list[str]:
    (row,) = await locked.run("facts_to_distil", now=locked.now, skip=skip, limit=limit)
    return list(row["ids"])


async def support(locked: LockedScope, ids: Sequence[str], oldest: int) -> list[Support]:
    (row,) = await locked.run("read_support", ids=ids, limit=oldest, now=locked.now)
    return [Support(id, ever, [native(at) for at in said]) for id, ever, said in row["facts"]]


async def mark(
    locked: LockedScope, times: Mapping[str, datetime | None], settings: ConsolidationSettings
) -> None:
    """`times` are when each fact is distilled. One that lies ahead is when it is due again."""
    rows = [
        {"id": id, "distilled": True}
        if at and at <= locked.now
        else {"id": id, "distilled": False, "next": at}
        for id, at in times.items()
    ]
    await locked.run(
        "mark_distilled", facts=rows, minSupport=settings.min_support, minAge=settings.min_age
    )


async def due_to_decay(locked: LockedScope, skip: int, limit: int) -> list[str]:
    (row,) = await locked.run("facts_to_decay", now=locked.now, skip=skip, limit=limit)
    return list(row["ids"])


async def confidence(locked: LockedScope, ids: Sequence[str]) -> list[Confidence]:
    (row,) = await locked.run("read_confidence", ids=ids)
    return [Confidence(id, c, n, native(at), faded) for id, c, n, at, faded in row["facts"]]


async def write_confidence(
    locked: LockedScope, values: Mapping[str, tuple[float, datetime | None]]
) -> None:
    """Each value comes with when it is due again, which is never for a fact that has faded."""
    rows = [{"id": id, "confidence": value, "next": at} for id, (value, at) in values.items()]
    await locked.run("write_confidence", facts=rows)


async def next_due(locked: LockedScope) -> datetime | None:
    (row,) = await locked.run("next_consolidation", dawn=DAWN, now=locked.now)
    due: datetime | None = native(row["due"])
    return due
