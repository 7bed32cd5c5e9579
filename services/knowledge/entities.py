"""Reading entities, and callers' merges and splits."""

from collections.abc import Sequence
from operator import attrgetter

from domain.core.checks import check_name, check_names
from domain.core.errors import InvalidInput, NotFound
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, View
from domain.knowledge.entities import Entity, Name
from domain.memories.memories import Memory
from extraction.text.names import key_of
from graph.core.database import Runner
from graph.core.transactions import LockedScope
from graph.events import events
from graph.knowledge import entities, names
from services.knowledge.reconcile import reconcile
from services.resources import Caller

_position = attrgetter("position")


async def list_entities(
    caller: Caller, path: str | None, reach: Reach, name: str | None, window: PageRequest
) -> Page[Entity]:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    after = window.after or ""
    if name is not None:
        named = await _named(caller, view, name, "name")
        return window.page([e for e in named if e.position > after], _position, len(named))
    found = await entities.in_order(database, view, after, window.fetch, now)
    return window.page(found, _position, lambda: entities.count(database, view, now))


async def ids_named(caller: Caller, view: View, name: str | None, where: str) -> list[str] | None:
    return None if name is None else [e.id for e in await _named(caller, view, name, where)]


async def of_memories(
    caller: Caller, ids: Sequence[str], window: PageRequest
) -> list[Page[Entity]]:
    found = await entities.of_memories(
        caller.database, caller.key.horizon, ids, window.after or "", window.fetch
    )
    return window.pages(ids, found, _position)


async def memories_of(
    caller: Caller, ids: Sequence[str], window: PageRequest
) -> list[Page[Memory]]:
    found = await entities.memories_of(
        caller.database, caller.key.horizon, ids, window.after, window.fetch, caller.now
    )
    return window.pages(ids, found, _position)


async def merge(caller: Caller, ids: Sequence[str], into: str) -> Entity:
    check_names(ids, "ids", caller.limits)
    scope = caller.writing((await _existing(caller, caller.database, into)).scope.path)

    async def apply(locked: LockedScope) -> Entity:
        for id in (*ids, into):
            if (await _existing(caller, locked.transaction, id)).scope != scope:
                raise InvalidInput("Only entities of one scope can be merged")
        members = (await locked.run_one(names.read(entities=[*ids, into]))).names
        await _judge(caller, locked, [(name, into) for name in members], dict.fromkeys(ids, into))
        return await _existing(caller, locked.transaction, into)

    return await caller.write(scope, apply)


async def split(caller: Caller, id: str, parted: Sequence[str]) -> list[Entity]:
    """Returns the entity with the other names, and then the one with these."""
    check_names(parted, "names", caller.limits)
    scope = caller.writing((await _existing(caller, caller.database, id)).scope.path)

    async def apply(locked: LockedScope) -> list[Entity]:
        members = (await locked.run_one(names.read(entities=[id]))).names
        keys, known = set(map(key_of, parted)), {name.key for name in members}
        if not keys or not keys < known:
            raise InvalidInput("names must be some of the entity's name and aliases, but not all")
        sides = [[name for name in members if (name.key in keys) is side] for side in (False, True)]
        # The id stays with the name that it was made from.
        made = [max(side, key=lambda n: (n.uid == id, len(n.key), n.key)).uid for side in sides]
        await _judge(
            caller,
            locked,
            [(n, to) for side, to in zip(sides, made, strict=True) for n in side],
            {},
        )
        return [await _existing(caller, locked.transaction, each) for each in made]

    return await caller.write(scope, apply)


async def _judge(
    caller: Caller,
    locked: LockedScope,
    verdicts: Sequence[tuple[Name, str]],
    merged: dict[str, str],
) -> None:
    await names.write_verdicts(locked, {name.uid: entity for name, entity in verdicts}, merged)
    blocks = {name.block for name, _ in verdicts}
    await events.append(
        locked,
        await reconcile(locked, caller.resources, blocks=blocks),
    )


async def _named(caller: Caller, view: View, name: str, where: str) -> list[Entity]:
    check_name(name, where, caller.limits)
    return await entities.named(caller.database, view, [key_of(name)], caller.now)


async def _existing(caller: Caller, runner: Runner, id: str) -> Entity:
    check_name(id, "id", caller.limits)
    if found := await entities.by_ids(runner, caller.key.horizon, [id]):
        return found[0]
    raise NotFound(f"No entity has the id {id!r}")
