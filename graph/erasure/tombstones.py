"""Tombstones. They name no scope or tenant in the clear, and outlast the scope's erasure."""

from collections.abc import AsyncIterator, Iterable, Sequence

from domain.core.scopes import Scope
from domain.erasure import marks
from domain.erasure.marks import place_of, tenant_mark
from graph.core.database import Database, Row, Runner
from graph.core.parameters import native
from graph.core.transactions import LockedScope

MARKED_BY = (
    *("id", "importKey", "recordOrigin", "caption", "text", "key", "number", "updatedAt", "at"),
)
"""The properties that `marks_of` reads."""
_AT_ONCE = 1_000


def marks_of(label: str, node: Row) -> list[str]:
    match label:
        case "Memory":
            return marks.of_memory(node["id"], node["importKey"], node["recordOrigin"])
        case "Assertion":
            return [marks.of_assertion(node["caption"])]
        case "Cue":
            return [marks.of_question(node["text"])]
        case "Session":
            return [marks.of_session(node["id"])]
        case "Slot":
            return [marks.of_working_item(node["key"], native(node["updatedAt"]))]
        case "Entry":
            return [marks.of_working_item(node["number"], native(node["at"]))]
    return []


def marks_in(nodes: Iterable[tuple[str, Sequence[object]]]) -> list[str]:
    """The tombstone marks of nodes, each given as its label and the values of `MARKED_BY`."""
    named = ((label, dict(zip(MARKED_BY, values, strict=True))) for label, values in nodes)
    return [mark for label, node in named for mark in marks_of(label, node)]


async def bury(locked: LockedScope, uids: Sequence[str], cues: Sequence[str] = ()) -> None:
    """Leaves tombstones for these memories, assertions and cues. Call it before deleting them."""
    if uids or cues:
        (row,) = await locked.run("read_doomed", uids=uids, cues=cues, names=MARKED_BY)
        await add(locked, marks_in(row["nodes"]))


async def add(locked: LockedScope, marks: Iterable[str]) -> int:
    """Returns how many are new."""
    if not (marks := list(set(marks))):
        return 0
    owner = tenant_mark(locked.scope.tenant)
    (row,) = await locked.run(
        "add_tombstones", within=place_of(locked.scope), owner=owner, marks=marks
    )
    return int(row["added"])


async def among(runner: Runner, scope: Scope, marks: Iterable[str]) -> set[str]:
    if not (marks := list(marks)):
        return set()
    (row,) = await runner.run("find_tombstones", within=place_of(scope), marks=marks)
    return set(row["marks"])


async def lift(locked: LockedScope, marks: Iterable[str]) -> None:
    if marks := list(marks):
        await locked.run("drop_tombstones", within=place_of(locked.scope), marks=marks)


async def pages(database: Database, scope: Scope) -> AsyncIterator[list[str]]:
    after = ""
    while True:
        (row,) = await database.run(
            "list_tombstones", within=place_of(scope), after=after, limit=_AT_ONCE
        )
        if not row["marks"]:
            return
        yield row["marks"]
        after = row["marks"][-1]


async def drop_of_tenant(database: Database, tenant: str) -> None:
    owner = tenant_mark(tenant)
    while (await database.run("drop_tenants_tombstones", owner=owner, limit=_AT_ONCE))[0]["count"]:
        pass
