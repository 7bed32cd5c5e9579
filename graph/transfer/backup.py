"""Nodes and relationships out of a database and into one, whatever their labels."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from domain.core.digests import digest
from domain.core.errors import SetupError
from domain.core.scopes import Scope
from domain.erasure.marks import place_of
from graph.core.database import Database, Row, Transaction
from graph.core.queries import query_text
from graph.transfer.values import from_json, to_json

T = TypeVar("T")

NOT_COPIED = ("Store", "Job", "Listener", "Relay")
"""The store is copied apart, and the others speak of servers that a restore doesn't bring back."""
_BY_OWNER = ("copy_scope_body", "copy_scope_head", "copy_tenant")
_CLEARED_AT_ONCE = 1_000


class BackupEdge(NamedTuple):
    type: str
    target: str
    properties: Row
    landmark: list[Any]
    """Of its target: what stays the same in a copy."""


@dataclass(frozen=True)
class BackupNode:
    """Its properties are JSON, as `graph.transfer.values` writes it."""

    name: str
    labels: list[str]
    properties: Row
    edges: list[BackupEdge]


@dataclass(frozen=True)
class ScopeVersion:
    salt: str
    writes: int | None
    arrivals: int


class _Done(Exception):
    """Rolls back, since taking a lock counts as a write."""


async def reading(database: Database, work: Callable[[Transaction], Awaitable[T]]) -> T:
    """Runs `work` in a transaction that may lock and commits nothing, perhaps more than once."""
    results: list[T] = []

    async def attempt(transaction: Transaction) -> None:
        results.append(await work(transaction))
        raise _Done

    with suppress(_Done):
        await database.write(attempt)
    return results[-1]


async def tenant_ids(database: Database) -> list[str]:
    return [row["id"] for row in await database.run("tenant_ids")]


async def store_properties(database: Database) -> Row:
    """The store's properties, with the installation's id, which is made when first needed."""
    await database.run("name_installation")
    return to_json((await database.run("read_store"))[0]["store"])


async def hold(transaction: Transaction, scope: Scope) -> ScopeVersion | None:
    """Locks it until the transaction ends. None if it is erased, or being erased."""
    rows = await transaction.run("hold_scope", scope=scope.key)
    if not rows or rows[0]["salt"] is None or rows[0]["erasing"]:
        return None
    return ScopeVersion(rows[0]["salt"], rows[0]["writes"], rows[0]["arrivals"])


def scope_body(transaction: Transaction, scope: Scope) -> AsyncIterator[BackupNode]:
    return _nodes(transaction, "copy_scope_body", scope=scope.key)


async def scope_head(transaction: Transaction, scope: Scope) -> AsyncIterator[BackupNode]:
    """The scope's own node, its erasures and its working memory. The scope must be held."""
    await transaction.run("hold_workspaces", scope=scope.key)
    async for node in _nodes(
        transaction, "copy_scope_head", scope=scope.key, place=place_of(scope)
    ):
        yield node


def tenant_with_keys(transaction: Transaction, tenant: str) -> AsyncIterator[BackupNode]:
    return _nodes(transaction, "copy_tenant", tenant=tenant)


def unowned(transaction: Transaction) -> AsyncIterator[BackupNode]:
    """Yields the nodes that belong to no scope and no tenant."""
    named = re.findall(r"\(n:([\w|]+)", "".join(map(query_text, _BY_OWNER)))
    return _nodes(transaction, "copy_all_but", labels=[*NOT_COPIED, *"|".join(named).split("|")])


def everything(transaction: Transaction) -> AsyncIterator[BackupNode]:
    return _nodes(transaction, "copy_all_but", labels=list(NOT_COPIED))


async def _nodes(
    transaction: Transaction, query: str, **parameters: object
) -> AsyncIterator[BackupNode]:
    async for row in transaction.stream(query, **parameters):
        # What is deleted while it is being read comes back bare.
        edges = [
            BackupEdge(type, digest(far), to_json(properties or {}), far[1:])
            for type, far, properties in row["edges"] or ()
        ]
        if row["labels"] or row["properties"]:
            yield BackupNode(
                digest(row["name"]), row["labels"], to_json(row["properties"] or {}), edges
            )


async def is_empty(database: Database) -> bool:
    return not await database.run("any_node_but", labels=list(NOT_COPIED))


async def is_half_restored(database: Database) -> bool:
    return "restoring" in (await database.run("read_store"))[0]["store"]


async def refuse_half_restored(database: Database) -> None:
    if await is_half_restored(database):
        raise SetupError(
            "A restore into this database is running, or was cut off. "
            "Wait for it, or run `synaptome restore` again."
        )


@dataclass(frozen=True)
class Restorer:
    """While the store holds its token nothing is served. If it holds another, these do nothing."""

    database: Database
    token: str

    async def begin(self, store: Row) -> None:
        await self._run("begin_restore")
        while (await self._run("clear_restored", limit=_CLEARED_AT_ONCE))[0]["dropped"]:
            pass
        await self._run("restore_store", properties=from_json(store)[0])

    async def add_nodes(self, nodes: Sequence[Sequence[Any]]) -> list[tuple[str, str]]:
        """Creates nodes from a name, labels and properties.

        Returns each name with its node's id.
        """
        rows = []
        for name, labels, stored in nodes:
            plain, vectors = from_json(stored)
            rows.append({"name": name, "labels": labels, "properties": plain, "vectors": vectors})
        made = await self._run("restore_nodes", batch={"nodes": rows})
        _check_still_ours(made)
        return [(row["name"], row["id"]) for row in made]

    async def add_edges(self, edges: Sequence[tuple[str, str, str, Row]]) -> None:
        """Creates edges from a source's id, a type, a target's id and properties."""
        rows = []
        for source, type, target, stored in edges:
            plain, vectors = from_json(stored)
            rows.append(
                {"source": source, "type": type, "target": target, "properties": plain | vectors}
            )
        await self._run("restore_edges", batch={"edges": rows})

    async def drop_bare_feedback(self, ids: Collection[str]) -> None:
        await self._run("drop_bare_feedback", ids=list(ids))

    async def end(self) -> None:
        _check_still_ours(await self._run("end_restore"))

    async def _run(self, name: str, **parameters: Any) -> list[Row]:
        return await self.database.run(name, token=self.token, **parameters)


def _check_still_ours(rows: Sequence[Row]) -> None:
    if not rows:
        raise SetupError("Another restore into this database has begun, and replaces this one.")
