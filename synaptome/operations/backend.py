"""Reaches the Neo4j of a data folder: the one that is named, running, or yet to be started."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import SecretStr

from graph.core.database import Database
from graph.core.settings import ConnectionSettings
from graph.operations.migrations import await_server, migrate
from synaptome.local.background import in_background
from synaptome.local.folder import DataFolder, FolderInUse, RunningServer
from synaptome.local.neo4j_home import Neo4jHome
from synaptome.local.runtime import ensure_jars, ensure_java
from synaptome.local.supervisor import Supervisor
from synaptome.settings import Settings

_LOCAL_BOOT_SECONDS = 300
_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Backend:
    database: Database
    browser_url: str | None = None
    supervisor: Supervisor | None = None


@asynccontextmanager
async def connected(settings: ConnectionSettings, seconds: float) -> AsyncIterator[Database]:
    async with aclosing(Database(settings)) as database:
        await await_server(database, seconds)
        yield database


@asynccontextmanager
async def backend_for(settings: Settings, folder: DataFolder) -> AsyncIterator[Backend]:
    """Connects whoever has claimed `folder`. Runs the local Neo4j unless another is named."""
    if settings.neo4j.uri:
        async with connected(settings.neo4j, settings.neo4j.wait_seconds) as database:
            yield Backend(database)
        return
    # Fetched one after the other, so that their progress bars don't collide.
    java = await in_background(ensure_java, settings.neo4j.java, settings.fetch)
    jars = await in_background(ensure_jars, settings.fetch)
    supervisor = Supervisor(Neo4jHome(folder, settings.neo4j, java, jars))
    async with supervisor.running() as (bolt, http):
        local = settings.neo4j.model_copy(
            update={
                "uri": f"bolt://127.0.0.1:{bolt}",
                "user": "neo4j",
                "password": SecretStr(folder.neo4j_password()),
                "database": "neo4j",
            }
        )
        address = quote(f"bolt://neo4j@127.0.0.1:{bolt}", safe=":/@")
        async with connected(local, _LOCAL_BOOT_SECONDS) as database:
            supervisor.tend(database.watchdog, settings.neo4j.frozen_seconds)
            yield Backend(database, f"http://127.0.0.1:{http}/browser/?dbms={address}", supervisor)


def connection_of(running: RunningServer) -> ConnectionSettings:
    return ConnectionSettings(
        uri=running.neo4j_uri,
        user=running.neo4j_user,
        password=SecretStr(running.neo4j_password),
        database=running.neo4j_database,
    )


@asynccontextmanager
async def database_beside(settings: Settings, restoring: bool = False) -> AsyncIterator[Database]:
    """Connects a command to the running server's database, or starts one for the command."""
    async with AsyncExitStack() as stack:
        database = await _reach(settings, stack)
        await migrate(database, restoring)
        yield database


async def _reach(settings: Settings, stack: AsyncExitStack) -> Database:
    folder, wait = DataFolder(settings.data), settings.neo4j.wait_seconds
    if settings.neo4j.uri:
        return await stack.enter_async_context(connected(settings.neo4j, wait))
    deadline = time.monotonic() + _LOCAL_BOOT_SECONDS
    while (running := folder.running()) is None:
        try:
            stack.enter_context(folder.claimed())
        except FolderInUse:
            # A server is starting, and will announce itself.
            if time.monotonic() > deadline:
                raise
        else:
            return (await stack.enter_async_context(backend_for(settings, folder))).database
    while folder.is_rewriting():  # noqa: ASYNC110 (it is another process's)
        await asyncio.sleep(_POLL_SECONDS)
    patience = {"timeout_seconds": settings.neo4j.timeout_seconds}
    connection = connection_of(running).model_copy(update=patience)
    return await stack.enter_async_context(connected(connection, wait))
