"""Listing scopes, and counting what they hold."""

import asyncio
from operator import attrgetter

from domain.paging import Page, Window
from domain.scopes import Reach, ScopeSummary
from domain.statistics import Statistics
from graph import entities, scopes
from services.resources import Caller


async def list_scopes(caller: Caller, path: str | None, window: Window) -> Page[ScopeSummary]:
    view, database = caller.reading(path, Reach.SUBTREE), caller.database
    found = await scopes.list_scopes(database, view, window.after, window.fetch, caller.now)
    return window.page(found, attrgetter("scope.path"), lambda: scopes.count_scopes(database, view))


async def statistics(caller: Caller, path: str | None, reach: Reach) -> Statistics:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    return Statistics(
        *await asyncio.gather(
            scopes.memory_statistics(database, view, now),
            entities.count(database, view, now),
            scopes.count_scopes(database, view),
        )
    )
