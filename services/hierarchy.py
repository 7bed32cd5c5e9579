"""Parents, children and ancestors."""

from collections.abc import Sequence
from operator import attrgetter

from domain.checks import check_name
from domain.memories import Memory
from domain.paging import Page, Window
from graph import hierarchy
from services.memories import existing
from services.resources import Caller


async def set_parent(caller: Caller, id: str, parent: str | None) -> Memory:
    check_name(parent, "parentId", caller.limits)
    memory = await existing(caller, caller.database, id)
    scope = caller.writing(memory.scope.path)
    await caller.write(scope, lambda locked: hierarchy.set_parent(locked, id, parent))
    return memory


async def children(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Memory]]:
    found = await hierarchy.children(
        caller.database, caller.key.horizon, ids, window.after or "", window.fetch, caller.now
    )
    return window.pages(ids, found, attrgetter("position"))


async def ancestors(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Memory]]:
    """The parent first. The sort key is the generation."""
    found = await hierarchy.ancestors(
        caller.database, caller.key.horizon, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]
