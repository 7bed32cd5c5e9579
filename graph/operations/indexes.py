"""The indexes and constraints that a store should have: their health, and building them again."""

import asyncio
import logging
import random
import re
from collections.abc import Collection
from typing import NamedTuple

from neo4j.exceptions import Neo4jError

from domain.core.errors import Conflict
from domain.operations.integrity import IndexHealth, IndexKind, IndexState, broken_among
from graph.core.database import Database
from graph.core.queries import migrations, query_text
from graph.memories.store import VECTOR_INDEXES, StoreState

_DEFINING = re.compile(r"(CREATE|DROP) ((?:\w+ )?INDEX|CONSTRAINT) (\w+)")
_KINDS = {
    "CONSTRAINT": IndexKind.CONSTRAINT,
    "FULLTEXT INDEX": IndexKind.KEYWORD,
    "VECTOR INDEX": IndexKind.VECTOR,
}
_STATES = {"ONLINE": IndexState.ONLINE, "POPULATING": IndexState.BUILDING, None: IndexState.MISSING}
_POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


class _Definition(NamedTuple):
    kind: IndexKind
    statement: str


async def health(database: Database, state: StoreState) -> list[IndexHealth]:
    stored = {row["name"]: row["state"] for row in await database.run("list_indexes")}
    return [
        IndexHealth(name, kind, _STATES.get(stored.get(name), IndexState.FAILED))
        for name, (kind, _) in sorted(_definitions(state).items())
    ]


async def all_online(database: Database, state: StoreState) -> bool:
    return all(index.state is IndexState.ONLINE for index in await health(database, state))


async def broken(database: Database, state: StoreState) -> set[str]:
    return broken_among(await health(database, state))


async def repair(database: Database, state: StoreState, names: Collection[str]) -> None:
    """Rebuilds broken indexes, passing over any that another server has begun to build."""
    if names:
        log.warning("Building failed or missing indexes again: %s", ", ".join(sorted(names)))
    for name in random.sample(list(names), len(names)):
        if name in await broken(database, state):
            await rebuild(database, state, [name])


async def rebuild(database: Database, state: StoreState, names: Collection[str]) -> None:
    """Rebuilds indexes one at a time, so that the others serve meanwhile."""
    dimensions = state.embedder and state.embedder.dimensions
    for name, (kind, statement) in _definitions(state).items():
        if name not in names:
            continue
        dropping = "drop_constraint" if kind is IndexKind.CONSTRAINT else "drop_index"
        try:
            await database.run(dropping, name=name)
            await database.run_text(statement, dimensions=dimensions)
        except (Neo4jError, Conflict) as error:
            if name in await broken(database, state):  # Or another server was quicker.
                # Only the type, because Neo4j's message quotes the value that it refused.
                log.error("Neo4j refused to build %s (%s)", name, type(error).__name__)
                log.debug("Its refusal", exc_info=error)
        # Polled, since a large index outlasts the longest transaction.
        while IndexHealth(name, kind, IndexState.BUILDING) in await health(database, state):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)


def _definitions(state: StoreState) -> dict[str, _Definition]:
    statements = [each for step in migrations().values() for each in step]
    if state.embedder:
        statements += [query_text(name, state.slot) for name in VECTOR_INDEXES]
    definitions: dict[str, _Definition] = {}
    for statement in statements:
        if found := _DEFINING.search(statement):
            verb, what, name = found.groups()
            definitions.pop(name, None)
            if verb == "CREATE":
                definitions[name] = _Definition(_KINDS.get(what, IndexKind.RANGE), statement)
    return definitions
