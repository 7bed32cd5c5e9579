"""Runs a command's work on the data folder's database, with or without a running server."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from domain.clock import system_clock

if TYPE_CHECKING:
    from domain.limits import Limits
    from graph.database import Database

T = TypeVar("T")


def with_database(
    data: Path | None,
    config: Path | None,
    work: Callable[["Database", "Limits", datetime], Awaitable[T]],
) -> T:
    import asyncio

    from synaptome.backend import database_beside
    from synaptome.settings import load_settings

    settings = load_settings(config, data=data)

    async def run() -> T:
        async with database_beside(settings) as database:
            return await work(database, settings.limits, system_clock())

    return asyncio.run(run())
