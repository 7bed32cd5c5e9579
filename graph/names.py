"""Writing names, verdicts and entities."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pydantic import TypeAdapter

from domain.aliases import block_of
from domain.names import Name, Profile, Usage
from graph.scopes import LockedScope

_TALLY = TypeAdapter(list[tuple[Usage, int]])


async def read(
    locked: LockedScope,
    *,
    blocks: Iterable[str] = (),
    entities: Iterable[str] = (),
    uids: Iterable[str] = (),
) -> tuple[list[Name], dict[str, str]]:
    """The names with these blocks, entities or uids, and the verdicts on them."""
    (row,) = await locked.run(
        "read_names", blocks=list(blocks), entities=list(entities), uids=list(uids)
    )
    names = [
        Name(n["uid"], n["key"], n["entity"], Counter(dict(_TALLY.validate_json(n["usages"]))))
        for n in row["names"]
    ]
    return names, dict(row["verdicts"])


async def write(locked: LockedScope, names: Sequence[Name]) -> None:
    """A name that nothing uses is deleted."""
    rows = [
        {
            "uid": name.uid,
            "key": name.key,
            "caption": name.key,
            "block": block_of(name.key),
            "entity": name.entity,
            "usages": _TALLY.dump_json(sorted(name.usages.items())).decode(),
        }
        for name in names
        if name.usages
    ]
    await locked.run("write_names", names=rows, unused=[n.uid for n in names if not n.usages])


async def write_entities(locked: LockedScope, profiles: Sequence[Profile]) -> None:
    if profiles:
        await locked.run("write_entities", entities=[vars(profile) for profile in profiles])


async def drop_entities(locked: LockedScope, ids: Sequence[str]) -> None:
    if ids:
        await locked.run("drop_entities", ids=ids)


async def write_verdicts(
    locked: LockedScope, verdicts: Mapping[str, str], merged: Mapping[str, str]
) -> None:
    """`verdicts` are entities by name's uid. Older verdicts follow the `merged` entities."""
    await locked.run("write_verdicts", verdicts=verdicts, merged=merged)
