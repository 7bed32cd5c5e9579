"""Checks that a Neo4j can hold our data, and brings the data to the current format."""

import asyncio
import re
import time

from neo4j.exceptions import Neo4jError

from domain.core.errors import SetupError, Unavailable
from graph.core.database import Database
from graph.core.queries import migrations, query_text
from graph.transfer.backup import refuse_half_restored

OLDEST_NEO4J = (2026, 6)
FORMAT = max(migrations())


def check_version(version: str) -> None:
    numbers = tuple(map(int, re.findall(r"\d+", version)[:2]))
    # Aura calls itself 5.27 whatever it runs.
    if numbers < OLDEST_NEO4J and "aura" not in version:
        raise SetupError(
            f"This Neo4j is version {version}, and Synaptome needs "
            f"{OLDEST_NEO4J[0]}.{OLDEST_NEO4J[1]:02d} or later to filter inside a vector index. "
            "Upgrade it, or unset SYNAPTOME_NEO4J_URI to have one run for you."
        )


async def await_server(database: Database, seconds: float) -> str:
    """Returns its version, once it answers and is new enough."""
    # A server that is too old doesn't know Cypher 25.
    statement = query_text("server_version").removeprefix("CYPHER 25")
    deadline = time.monotonic() + seconds
    while True:
        try:
            rows = await database.run_text(statement)
            break
        except Unavailable as error:
            if time.monotonic() >= deadline:
                raise SetupError(
                    f"No Neo4j answers at {database.settings.uri}. "
                    "Start it, or correct SYNAPTOME_NEO4J_URI."
                ) from error
            await asyncio.sleep(0.2)
    version: str = rows[0]["version"]
    check_version(version)
    return version


async def stored_format(database: Database) -> int:
    rows = await database.run("read_store")
    stored: int = rows[0]["store"]["format"] if rows else 0
    if stored > FORMAT:
        raise SetupError(
            f"This database is in format {stored}, and this Synaptome reads up to {FORMAT}. "
            "Upgrade Synaptome. Nothing was changed."
        )
    return stored


async def migrate(database: Database, restoring: bool = False) -> None:
    stored = await stored_format(database)
    if stored and not restoring:
        await refuse_half_restored(database)
    for number, statements in migrations().items():
        if number > stored:
            for statement in statements:
                await database.run_text(statement)
            await await_indexes(database)
            await database.run("set_format", format=number)


async def await_indexes(database: Database) -> None:
    try:
        await database.run("await_indexes")
    except Neo4jError as error:
        # Its message may quote the value that the index failed on.
        raise SetupError(
            f"An index in Neo4j has failed ({error.code}). Run `synaptome repair`."
        ) from None
