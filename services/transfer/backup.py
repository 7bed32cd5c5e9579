"""Taking a backup while servers write, and an exact copy of a database that nobody writes to.

Neo4j has no snapshots, so each scope is copied as it stood at one moment: a small one under its
lock, and a large one without, which stands if no write came meanwhile.
"""

import sqlite3
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import IO

from domain.core.digests import digest
from domain.core.errors import Conflict, Unavailable
from domain.core.scopes import Scope, View
from graph.core.database import Database, Transaction
from graph.erasure import erasure, erasure_list
from graph.transfer import backup
from graph.transfer.backup import BackupNode, ScopeVersion, reading
from services.transfer.backup_files import BackupWriter, FileKind

SMALL_SCOPE = 200
"""In memories and assertions ever stored."""
_TRIES = 3
_MOVABLE = {"Memory": "uid", "Scope": "salt"}
"""Unique among all scopes, but free for another once erased."""

BackupSource = Callable[[Transaction], AsyncIterator[BackupNode]]


@dataclass(frozen=True)
class BackupResult:
    counts: Counter[str]
    longest_pause: float
    """How many seconds a scope's writers may have waited."""


class _ScopeChanged(Exception):
    """The copy has something in two scopes, which no restore could hold."""


async def take_backup(
    database: Database, out: IO[bytes], now: datetime, pause_seconds: float
) -> BackupResult:
    writer = BackupWriter(out, FileKind.BACKUP, now)
    start_again = writer.mark()
    for _ in range(_TRIES):
        # A database with no name is a temporary file.
        with closing(sqlite3.connect("")) as seen, suppress(_ScopeChanged):
            seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, scope TEXT) WITHOUT ROWID")
            copier = _Copier(database, writer, seen, pause_seconds)
            await copier.copy_all()
            await _end_with_erasures(database, writer)
            return BackupResult(writer.counts, copier.longest_pause)
        start_again()
    raise Conflict("Memories kept moving from scope to scope during the backup. Try again later")


async def write_erasures(database: Database, out: IO[bytes], now: datetime) -> int:
    writer = BackupWriter(out, FileKind.ERASURES, now)
    await _end_with_erasures(database, writer)
    return writer.counts["erasure"]


async def _end_with_erasures(database: Database, writer: BackupWriter) -> None:
    """Writes the erasures last, so that a restore replays those made after a scope's copy."""
    rewind = writer.mark()

    async def copy(transaction: Transaction) -> None:
        rewind()
        async for each in erasure_list.every(transaction):
            writer.erasure(each)

    await reading(database, copy)
    writer.end(await backup.store_properties(database))


@dataclass
class _Copier:
    database: Database
    writer: BackupWriter
    seen: sqlite3.Connection
    pause_seconds: float
    longest_pause: float = 0

    async def copy_all(self) -> None:
        for tenant in await backup.tenant_ids(self.database):
            await self._copy_tenant(tenant)
        await self._copy(backup.unowned)

    async def _copy_tenant(self, tenant: str) -> None:
        rewind, before = self.writer.mark(), self.writer.counts["Tenant"]
        scopes = await erasure.scopes_in(self.database, View(Scope(tenant, ""), subtree=True))
        # Feedback points at ancestors' memories. Those come later, so only erased ones are missed.
        for scope in sorted(scopes, key=lambda each: each.key, reverse=True):
            await self._copy_scope(scope)
        # After its scopes, so that its counter is past all their events.
        await self._copy(partial(backup.tenant_with_keys, tenant=tenant))
        if self.writer.counts["Tenant"] == before:
            rewind()

    async def _copy_scope(self, scope: Scope) -> None:
        rewind = self.writer.mark()
        copied: ScopeVersion | None = None

        async def finish(last: bool, transaction: Transaction) -> ScopeVersion | None:
            """Finishes a scope's copy, or else returns the version to copy without the lock."""
            nonlocal copied
            version, since = await backup.hold(transaction, scope), time.monotonic()
            # If this transaction is tried again, what it wrote is in the way.
            unchanged, copied = version is not None and version == copied, None
            if not unchanged:
                rewind()
                if version is None or not (last or version.arrivals <= SMALL_SCOPE):
                    return version
                await self._write(backup.scope_body(transaction, scope), since)
            await self._write(backup.scope_head(transaction, scope), since)
            self.longest_pause = max(self.longest_pause, time.monotonic() - since)
            return None

        for tries in range(1, _TRIES + 1):
            copied = await reading(self.database, partial(finish, tries == _TRIES))
            if copied is None:
                return
            await self._copy(partial(backup.scope_body, scope=scope))

    async def _copy(self, source: BackupSource) -> None:
        rewind = self.writer.mark()

        async def copy(transaction: Transaction) -> None:
            rewind()
            await self._write(source(transaction))

        await reading(self.database, copy)

    async def _write(
        self, nodes: AsyncIterator[BackupNode], held_since: float | None = None
    ) -> None:
        async for node in nodes:
            self._check_unmoved(node)
            self.writer.node(node)
            if held_since and time.monotonic() - held_since > self.pause_seconds:
                raise Unavailable(
                    f"A busy scope couldn't be copied within {self.pause_seconds:g} s of holding "
                    "its writers. Raise --pause-seconds, or try at a quieter time"
                )

    def _check_unmoved(self, node: BackupNode) -> None:
        for label in _MOVABLE.keys() & node.labels:
            id = node.properties.get(_MOVABLE[label])
            scope = node.properties.get("scope") or node.properties.get("key")
            if id and scope:
                self.seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (id, scope))
                if self.seen.execute(
                    "SELECT 1 FROM seen WHERE id = ? AND scope <> ?", (id, scope)
                ).fetchone():
                    raise _ScopeChanged


async def copy_out(database: Database, out: IO[bytes], now: datetime) -> int:
    """Returns the fingerprint of what it wrote."""
    writer = BackupWriter(out, FileKind.BACKUP, now)
    rewind = writer.mark()

    async def copy(transaction: Transaction) -> int:
        rewind()
        total = 0
        async for node in backup.everything(transaction):
            writer.node(node)
            total += _hash(node)
        return total

    total = await reading(database, copy)
    writer.end(await backup.store_properties(database))
    return total


async def fingerprint(database: Database) -> int:
    """A hash of every label, property and relationship, in whatever order."""

    async def add_up(transaction: Transaction) -> int:
        total = 0
        async for node in backup.everything(transaction):
            total += _hash(node)
        return total

    return await reading(database, add_up)


def _hash(node: BackupNode) -> int:
    edges = sorted(digest(edge.type, edge.landmark, edge.properties) for edge in node.edges)
    return int(digest(sorted(node.labels), node.properties, edges), 16)
