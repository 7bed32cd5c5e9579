"""Retention policies, and the memories that they may act on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows
from domain.erasure.retention import RetentionPolicy, RetentionRules
from domain.memories.kinds import MemoryKind
from domain.memories.vitals import RetentionState
from graph.core.database import Database, Row, Runner
from graph.core.parameters import native, uid
from graph.core.transactions import LockedScope
from graph.memories.records import VITALS

_RULES = TypeAdapter(RetentionRules)
_WOKEN_AT_ONCE = 500


@dataclass(frozen=True)
class RetainedMemory:
    id: str
    position: str
    kind: MemoryKind
    said_at: datetime
    vitals: RetentionState


async def policies_over(runner: Runner, scope: Scope) -> list[RetentionPolicy]:
    """The policies of a scope and its ancestors."""
    keys = [each.key for each in (*scope.ancestors, scope)]
    return [
        RetentionPolicy(
            Scope.from_key(row["scope"]),
            MemoryKind(row["kind"]) if row["kind"] else None,
            _RULES.validate_json(row["rules"]),
        )
        for row in await runner.run("read_policies", scopes=keys)
    ]


async def write_policy(
    locked: LockedScope, kind: MemoryKind | None, rules: RetentionRules | None
) -> None:
    await locked.run(
        "write_policy",
        kind=kind.value if kind else "",
        rules=rules and _RULES.dump_json(rules, exclude_defaults=True).decode(),
    )


async def wake_subtree(database: Database, scope: Scope, now: datetime) -> None:
    after = ""
    while after is not None:
        (row,) = await database.run(
            "wake_scopes", subtree=scope.key, after=after, limit=_WOKEN_AT_ONCE, now=now
        )
        after = row["last"]


async def applied(database: Database, scope: Scope) -> str | None:
    rows = await database.run("applied_policies", scope=scope.key)
    return rows[0]["fingerprint"] if rows else None


async def note_applied(locked: LockedScope, fingerprint: str | None) -> None:
    await locked.run("note_policies", fingerprint=fingerprint)


async def after(locked: LockedScope, position: str, limit: int) -> list[RetainedMemory]:
    return _retained(await locked.run("retained_after", after=position, limit=limit))


async def due(locked: LockedScope, skip: int, limit: int) -> list[RetainedMemory]:
    return _retained(await locked.run("retained_until_now", now=locked.now, skip=skip, limit=limit))


async def schedule(locked: LockedScope, times: Mapping[str, datetime | None]) -> None:
    rows = [[uid(locked.scope.tenant, id), at] for id, at in times.items()]
    await locked.run("schedule_retention", memories=rows)


async def surplus(
    database: Database,
    scope: Scope,
    kinds: Iterable[MemoryKind],
    keep: int,
    gone: Iterable[str],
    now: datetime,
) -> list[str]:
    """Uids. The ids in `gone` count as archived already."""
    (row,) = await database.run(
        "surplus_memories",
        scope=scope.key,
        kinds=[kind.value for kind in kinds],
        keep=keep,
        gone=dict.fromkeys(gone, True),
        now=now,
    )
    return list(row["uids"])


@mapping_rows()
def _retained(rows: list[Row]) -> list[RetainedMemory]:
    return [
        RetainedMemory(id, position, MemoryKind(kind), native(at), VITALS.validate_json(vitals))
        for id, position, kind, at, vitals in rows[0]["found"]
    ]
