"""An exact copy of a database that nobody writes to, and the proof that another equals it."""

from datetime import datetime
from typing import IO

from domain.digests import digest
from graph import backup
from graph.backup import Node, reading
from graph.database import Database, Transaction
from services.backup.files import Form, Writer


async def copy_out(database: Database, out: IO[bytes], now: datetime) -> int:
    """Returns the fingerprint of what it wrote."""
    writer = Writer(out, Form.BACKUP, now)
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
    """Of every label, property and relationship, in whatever order."""

    async def add_up(transaction: Transaction) -> int:
        total = 0
        async for node in backup.everything(transaction):
            total += _hash(node)
        return total

    return await reading(database, add_up)


def _hash(node: Node) -> int:
    edges = sorted(digest(edge.type, edge.landmark, edge.properties) for edge in node.edges)
    return int(digest(sorted(node.labels), node.properties, edges), 16)
