"""Counts how sources use names, and works out which entities those names add up to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from domain.aliases import block_of, may_have_alias
from domain.entities import Mention
from domain.names import Name, Naming, Usage, entities_of, naming_of
from domain.sources import Source
from graph import names
from graph.batches import Step
from graph.names import StoredNames
from graph.scopes import LockedScope


@dataclass(frozen=True)
class Recount:
    """The names that bear on some sources, as those sources leave them."""

    by_key: dict[str, Name]
    changed: list[Name]
    moved: dict[str, str]
    """By uid: the former entity of each name that has another now."""

    def entities(self) -> tuple[list[Naming], dict[str, str | None]]:
        """Those whose names changed, and those with none left, each with its heir if it has one."""
        touched = {name.entity for name in self.changed} | set(self.moved.values())
        members: dict[str, list[Name]] = defaultdict(list)
        for name in self.by_key.values():
            if name.usages:
                members[name.entity].append(name)
        heirs = {
            self.moved[name.uid]: name.entity
            for name in self.changed
            if name.usages and name.uid in self.moved
        }
        return (
            [naming_of(id, members[id]) for id in touched if members[id]],
            {id: heirs.get(id) for id in touched if not members[id]},
        )


def look_up(
    locked: LockedScope, used: Collection[Mention | Usage], blocks: Iterable[str] = ()
) -> Step[StoredNames]:
    """A block grows with the scope, so it is read only for a new name that may have an alias."""
    uids = {each.key: locked.hash("name", each.key) for each in used}
    personal = {each.key for each in used if may_have_alias(each.key, each.type)}
    return names.read(
        uids=uids.values(),
        blocks=blocks,
        blocks_if_new={uids[key]: block_of(key) for key in personal},
    )


async def recount(
    locked: LockedScope, sources: Sequence[Source], blocks: set[str], stored: StoredNames | None
) -> Recount:
    """`blocks` have new verdicts. `stored` saves a round trip, if it has all that is needed."""
    change: Counter[Usage] = Counter()
    for source in sources:
        change.update(source.usages)
        change.subtract(source.counted)
    if not (change or blocks):
        return Recount({}, [], {})
    uids = {usage.key: locked.hash("name", usage.key) for usage in change}
    if stored is None or not stored.covers(uids.values(), blocks):
        stored = await _read(locked, change, blocks)
    by_key, stale = _counted(stored, uids, change)
    if not stored.covers((), stale):
        stored = await _read(locked, change, blocks | stale)
        by_key, stale = _counted(stored, uids, change)
    _resolve(by_key.values(), blocks | stale, stored.verdicts)
    moved = {n.uid: n.entity for n in stored.names if by_key[n.key].entity != n.entity}
    counted = {usage.key for usage, count in change.items() if count}
    changed = [name for name in by_key.values() if name.key in counted or name.uid in moved]
    return Recount(by_key, changed, moved)


async def stored_entities(locked: LockedScope, sources: Sequence[Source]) -> dict[str, str]:
    """By key: the stored entity of each name that they use."""
    uids = {locked.hash("name", usage.key) for source in sources for usage in source.usages}
    return {name.key: name.entity for name in (await locked.alone(names.read(uids=uids))).names}


async def _read(locked: LockedScope, used: Collection[Usage], blocks: set[str]) -> StoredNames:
    step = look_up(locked, used, blocks)
    return (await locked.together("look_up_names", step))[step]


def _counted(
    stored: StoredNames, uids: Mapping[str, str], change: Counter[Usage]
) -> tuple[dict[str, Name], set[str]]:
    """The names with `change` added, by key, and the blocks whose aliases that may alter."""
    before = {key: Name(uid, key, stored.verdicts.get(uid, uid)) for key, uid in uids.items()}
    before |= {name.key: name for name in stored.names}
    after = {key: Name(n.uid, key, n.entity, n.usages.copy()) for key, n in before.items()}
    for usage, count in change.items():
        after[usage.key].usages += Counter({usage: count})  # Drops what falls to zero.
    pairs = [(before[key], after[key]) for key in uids]
    changed = [p for p in pairs if len({(name.as_person, name.alias_of) for name in p}) > 1]
    return after, {name.block for pair in changed for name in pair}


def _resolve(known: Iterable[Name], blocks: set[str], verdicts: Mapping[str, str]) -> None:
    by_block: dict[str, list[Name]] = defaultdict(list)
    for name in known:
        if name.usages and name.block in blocks:
            by_block[name.block].append(name)
    for members in by_block.values():
        entities = entities_of(members, verdicts)
        for name in members:
            name.entity = entities[name.uid]
