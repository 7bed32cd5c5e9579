"""Scratchpads' entries."""

import json
from collections.abc import Collection, Sequence

from domain.core.torn_reads import mapping_rows
from domain.tasks.working_memory import ScratchpadEntry, ScratchpadEntryKind, Workspace
from graph.core.database import Row, Runner, Transaction
from graph.core.rows import from_row
from graph.tasks.workspaces import parameters_of

END = 2**62
"""Beyond any entry's number."""


async def by_ids(
    transaction: Transaction, workspace: Workspace, ids: Sequence[str]
) -> list[ScratchpadEntry]:
    rows = (
        await transaction.run("entries_by_id", **parameters_of(workspace), ids=ids) if ids else []
    )
    return [_entry(row["entry"]) for row in rows]


async def append(
    transaction: Transaction, workspace: Workspace, entries: Sequence[ScratchpadEntry]
) -> None:
    rows = [
        vars(entry) | {"kind": entry.kind.value, "data": json.dumps(entry.data, ensure_ascii=False)}
        for entry in entries
    ]
    await transaction.run("append_entries", **parameters_of(workspace), entries=rows)


async def in_order(
    runner: Runner,
    workspace: Workspace,
    kinds: Collection[ScratchpadEntryKind],
    *,
    newest_first: bool,
    low: int = 0,
    high: int = END,
    limit: int,
) -> list[ScratchpadEntry]:
    """The entries whose numbers lie strictly between `low` and `high`."""
    rows = await runner.run(
        "newest_entries" if newest_first else "oldest_entries",
        **parameters_of(workspace),
        kinds=[kind.value for kind in set(kinds)],
        low=low,
        high=high,
        limit=limit,
    )
    return [_entry(row["entry"]) for row in rows]


async def count(
    runner: Runner, workspace: Workspace, kinds: Collection[ScratchpadEntryKind]
) -> int:
    values = [kind.value for kind in set(kinds)]
    return int(
        (await runner.run("count_entries", **parameters_of(workspace), kinds=values))[0]["count"]
    )


@mapping_rows()
def _entry(row: Row) -> ScratchpadEntry:
    return from_row(ScratchpadEntry, row, data=json.loads(row["data"]))
