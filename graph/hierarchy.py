"""Parents and children."""

from collections.abc import Sequence
from datetime import datetime

from domain.errors import InvalidInput, NotFound
from domain.memories import Memory
from domain.scopes import View
from graph.database import Database
from graph.parameters import seen_by, uid, uids_in
from graph.records import memory_pages
from graph.scopes import LockedScope


async def set_parent(locked: LockedScope, child: str, parent: str | None) -> None:
    """An error rolls the transaction back, and the edge with it."""
    tenant = locked.scope.tenant
    rows = await locked.run(
        "set_parent", child=uid(tenant, child), parent=parent and uid(tenant, parent)
    )
    if not rows or (parent and not rows[0]["found"]):
        raise NotFound(f"No memory in this scope has the id {parent if rows else child!r}")
    if rows[0]["cycle"]:
        raise InvalidInput(f"{parent!r} can't be the parent of {child!r}: that would make a cycle")


async def children(
    database: Database, view: View, ids: Sequence[str], after: str, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    uids = uids_in(view, ids)
    return memory_pages(
        await database.run(
            "children_of", **seen_by(view), uids=uids, after=after, limit=limit, now=now
        )
    )


async def ancestors(
    database: Database, view: View, ids: Sequence[str], skip: int, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    uids = uids_in(view, ids)
    return memory_pages(
        await database.run(
            "ancestors_of", **seen_by(view), uids=uids, skip=skip, limit=limit, now=now
        )
    )
