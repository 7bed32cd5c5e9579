"""Names, the verdicts on them, and the entities that they add up to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from domain.knowledge.entities import EntityNames, Name, NameUsage
from graph.core.batches import BatchQuery, no_query, writing
from graph.core.database import Row
from graph.core.transactions import LockedScope

_TALLY = TypeAdapter(list[tuple[NameUsage, int]])


@dataclass(frozen=True)
class StoredNames:
    """`verdicts` are entities by name's uid. `uids` were looked for, and `blocks` are whole."""

    names: list[Name]
    verdicts: dict[str, str]
    uids: frozenset[str]
    blocks: frozenset[str]

    def covers(self, uids: Iterable[str], blocks: Iterable[str]) -> bool:
        return self.uids.issuperset(uids) and self.blocks.issuperset(blocks)


def read(
    *,
    uids: Iterable[str] = (),
    entities: Iterable[str] = (),
    blocks: Iterable[str] = (),
    blocks_if_new: Mapping[str, str] | None = None,
) -> BatchQuery[StoredNames]:
    """The names with these uids, entities or blocks, and the verdicts on them.

    With them come all names of the entities that those of `blocks` and `uids` have or could get.
    Each of `blocks_if_new` is read unless its key, which is among `uids`, is a stored name's.
    """
    asked, whole, conditional = frozenset(uids), frozenset(blocks), blocks_if_new or {}

    def stored(row: Row) -> StoredNames:
        names = list(map(_name, row["names"]))
        new = conditional.keys() - {name.uid for name in names}
        also = {conditional[uid] for uid in new}
        return StoredNames(names, dict(row["verdicts"]), asked, whole | also)

    parameters = {
        "uids": list(asked),
        "entities": list(entities),
        "blocks": list(whole),
        "blocksIfNew": list(map(list, conditional.items())),
    }
    return BatchQuery("read_names", parameters, stored)


def _name(row: Row) -> Name:
    usages = Counter(dict(_TALLY.validate_json(row["usages"])))
    return Name(row["uid"], row["key"], row["entity"], usages)


def write(names: Sequence[Name]) -> BatchQuery[None]:
    """Stores names, and deletes those that nothing uses."""
    rows = [
        {
            "uid": name.uid,
            "key": name.key,
            "caption": name.key,
            "block": name.block,
            "entity": name.entity,
            "speaks": name.speaks,
            "usages": _TALLY.dump_json(sorted(name.usages.items())).decode(),
        }
        for name in names
        if name.usages
    ]
    unused = [name.uid for name in names if not name.usages]
    return writing("write_names", names=rows, unused=unused) if names else no_query(None)


def write_entities(namings: Sequence[EntityNames]) -> BatchQuery[None]:
    rows = [vars(naming) for naming in namings]
    return writing("write_entities", entities=rows) if rows else no_query(None)


async def drop_entities(locked: LockedScope, ids: Sequence[str]) -> None:
    if ids:
        await locked.run("drop_entities", ids=ids)


async def write_verdicts(
    locked: LockedScope, verdicts: Mapping[str, str], merged: Mapping[str, str]
) -> None:
    """Stores the entity that a caller chose for each name. Older choices follow `merged`."""
    await locked.run("write_verdicts", verdicts=verdicts, merged=merged)
