"""Has Neo4j plan the statements of a write and of a recall, which takes it seconds."""

from contextlib import suppress

from domain.errors import Unavailable
from domain.filters import MemoryFilter
from domain.pool import Found, Match
from domain.scopes import Scope, View
from graph.batches import plan_batches
from graph.recall import Lookup, Search
from services.resources import Resources


async def plan_queries(resources: Resources) -> None:
    """If Neo4j is away, the first callers wait for the plans instead."""
    now, nowhere = resources.clock(), View(Scope("", ""))
    search = Search(
        resources.database, resources.slot, nowhere, MemoryFilter(archived=False), now, now
    )
    with suppress(Unavailable):
        await search.look_up(Lookup(), Found())
        await search.read([Match("", 0)])
        await plan_batches(resources.database, resources.slot.number)
