"""Reading entities."""

from collections.abc import Sequence
from operator import attrgetter

from domain.checks import check_name
from domain.entities import Entity
from domain.memories import Memory
from domain.paging import Page, Window
from domain.scopes import Reach
from extraction.terms import fold
from graph import entities
from services.resources import Caller

_position = attrgetter("position")


async def list_entities(
    caller: Caller, path: str | None, reach: Reach, name: str | None, window: Window
) -> Page[Entity]:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    check_name(name, "name", caller.limits)
    key = name and fold(" ".join(name.split()))
    found = await entities.in_order(database, view, key, window.after or "", window.fetch, now)
    return window.page(found, _position, lambda: entities.count(database, view, key, now))


async def of_memories(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Entity]]:
    found = await entities.of_memories(
        caller.database, caller.key.horizon, ids, window.after or "", window.fetch
    )
    return window.pages(ids, found, _position)


async def memories_of(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Memory]]:
    found = await entities.memories_of(
        caller.database, caller.key.horizon, ids, window.after, window.fetch, caller.now
    )
    return window.pages(ids, found, _position)
