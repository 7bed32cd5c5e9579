"""The memories that wait for the LLM, what it is shown of them, and its cached answers."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope
from domain.documents.layers import Layers
from domain.knowledge.readings import Extraction
from domain.memories.memories import Memory
from graph.core.database import Database, Row, Runner
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.knowledge.changes import standing_text
from graph.knowledge.sources import READING
from graph.memories.records import memory_from, memory_uid

_LAYERS = TypeAdapter(Layers)
_LEAST_SHARE = 200
"""Characters of one source, below which it would say nothing."""


@dataclass(frozen=True)
class LlmTask:
    scope: Scope
    id: str
    revision: int
    attempts: int


@dataclass(frozen=True)
class LlmInput:
    """`sources` are speakers and texts, the oldest first. They are `cut` if some didn't fit."""

    memory: Memory
    reading: Extraction
    sources: list[tuple[str | None, str]]
    cut: bool


async def due(database: Database, limit: int, now: datetime) -> list[LlmTask]:
    rows = await database.run("due_for_llm", limit=limit, now=now)
    return [
        LlmTask(Scope.from_key(r["scope"]), r["id"], r["revision"], r["attempts"]) for r in rows
    ]


async def schedule(runner: Runner, item: LlmTask, at: datetime | None) -> None:
    """Counts a failed attempt. With no time, the item leaves the queue."""
    await runner.run(
        "schedule_for_llm",
        uid=uid(item.scope.tenant, item.id),
        revision=item.revision,
        at=at,
        attempts=at and item.attempts + 1,
    )


async def material(runner: Runner, item: LlmTask, characters: int) -> LlmInput | None:
    rows = await runner.run(
        "read_for_llm",
        uid=uid(item.scope.tenant, item.id),
        characters=characters,
        most=characters // _LEAST_SHARE,
    )
    if not rows:
        return None
    memory, count, share, sources = (rows[0][k] for k in ("memory", "count", "share", "sources"))
    return LlmInput(
        memory_from(memory),
        READING.validate_json(memory["reading"]),
        [(source["speaker"], _shown(source)[:share]) for source in reversed(sources)],
        cut=count > len(sources) or any(source["length"] > share for source in sources),
    )


async def cached(database: Database, scope: Scope, id: str) -> str | None:
    rows = await database.run("cached_completion", scope=scope.key, id=id)
    return rows[0]["answer"] if rows else None


async def keep(locked: LockedScope, memory: Memory, id: str, answer: str) -> None:
    purpose = locked.hash("completion", memory.external_id or memory.id)
    await locked.run(
        "keep_completion", uid=memory_uid(memory), id=id, answer=answer, purpose=purpose
    )


async def write_reading(locked: LockedScope, memory: Memory, reading: Extraction) -> None:
    stored = READING.dump_json(reading, exclude_defaults=True).decode()
    await locked.run("write_llm_reading", uid=memory_uid(memory), reading=stored)


def _shown(source: Row) -> str:
    layers = source["layers"] and _LAYERS.validate_json(source["layers"])
    return layers.overview if layers else standing_text(source["text"], source["outdated"])
