"""Restoring a backup into an empty installation, which serves nothing until it is whole."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from domain.errors import Conflict, InvalidInput
from graph import backup, erasure_list, migrations, store
from graph.backup import Restoring
from graph.parameters import native
from graph.values import from_json
from services.backup.files import Checked, Form, check
from services.backup.replay import replay
from services.installation import Installation

_NODES_AT_ONCE, _EDGES_AT_ONCE, _ERASURES_AT_ONCE = 500, 2_000, 500


def check_files(file: Path, erasures: Path | None) -> tuple[Checked, Checked | None]:
    """Before anything is changed."""
    copy = check(file, Form.BACKUP)
    if erasures is None:
        return copy, None
    later = check(erasures, Form.ERASURES)
    if later.store.get("id") != copy.store.get("id"):
        raise InvalidInput(f"{erasures} lists the erasures of another installation than {file}")
    if later.started_at < copy.started_at:
        raise InvalidInput(
            f"{erasures} is older than {file}, so it lists no later erasure. "
            "Write it anew with `synaptome erasures`, or leave it out"
        )
    if (after := _complete_after(later)) and after >= copy.started_at:
        raise InvalidInput(
            f"{erasures} only goes back to {after:%Y-%m-%d}, and {file} is from "
            f"{copy.started_at:%Y-%m-%d}. Use a newer backup"
        )
    return copy, later


async def restore(installation: Installation, copy: Checked, later: Checked | None) -> Counter[str]:
    """Returns the number of nodes by label, before the replay."""
    database = installation.database
    if not (await backup.is_empty(database) or await backup.is_half_restored(database)):
        raise Conflict(
            "This installation isn't empty, and nothing was changed. Restore into a new data "
            "folder or an empty database, before any server has started there"
        )
    restoring = Restoring(database, secrets.token_hex(8))
    await restoring.begin(copy.store)
    counts = await _load(restoring, copy)
    await migrations.migrate(database, restoring=True)
    if embedder := (await store.read_state(database)).embedder:
        await store.adopt_embedder(database, embedder)
    # The backup has seen all that it no longer lists.
    seen_until = _complete_after(copy)
    for file in filter(None, (copy, later)):
        for batch in file.erasures(_ERASURES_AT_ONCE):
            await erasure_list.adopt(
                database, [e for e in batch if not seen_until or e.at > seen_until]
            )
    await replay(installation)
    await restoring.end()
    return counts


async def _load(restoring: Restoring, copy: Checked) -> Counter[str]:
    counts = Counter[str]()
    # A database with no name is a temporary file.
    with closing(sqlite3.connect("")) as ids:
        ids.execute("CREATE TABLE ids (name TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID")
        for nodes in copy.batches("node", _NODES_AT_ONCE):
            ids.executemany("REPLACE INTO ids VALUES (?, ?)", await restoring.add_nodes(nodes))
            counts.update(label for _, labels, _ in nodes for label in labels)
        bereft: set[str] = set()
        for edges in copy.batches("edge", _EDGES_AT_ONCE):
            bereft |= await _load_edges(restoring, ids, edges)
    await restoring.drop_bare_feedback(bereft)
    return counts


async def _load_edges(
    restoring: Restoring, ids: sqlite3.Connection, edges: Sequence[Sequence[Any]]
) -> set[str]:
    """Returns the sources of those whose target, in another scope, was erased during the backup."""

    def id_of(name: str) -> Any:
        found = ids.execute("SELECT id FROM ids WHERE name = ?", (name,)).fetchone()
        return found and found[0]

    rows = [(id_of(source), type, id_of(target), stored) for source, type, target, stored in edges]
    await restoring.add_edges([row for row in rows if row[2]])
    return {source for source, _, target, _ in rows if not target}


def _complete_after(file: Checked) -> datetime | None:
    return native(from_json(file.store)[0].get("erasuresAfter"))
