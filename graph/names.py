"""Writing names, verdicts and entities."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pydantic import TypeAdapter

from domain.aliases import block_of
from domain.names import Name, Profile, Standing, Usage
from graph.batches import Step, settled, writing
from graph.database import Row
from graph.scopes import LockedScope

_TALLY = TypeAdapter(list[tuple[Usage, int]])


async def read(
    locked: LockedScope,
    *,
    blocks: Iterable[str] = (),
    entities: Iterable[str] = (),
    uids: Iterable[str] = (),
) -> tuple[list[Name], dict[str, str]]:
    """The names with these blocks, entities or uids, and the verdicts on them.

    With them come all names of the entities that those of `blocks` and `uids` have or could get.
    """
    wanted = {"blocks": list(blocks), "entities": list(entities), "uids": list(uids)}
    step = Step("read_names", wanted, _names)
    return (await locked.together("look_up_names", step))[step]


def _names(row: Row) -> tuple[list[Name], dict[str, str]]:
    names = [
        Name(n["uid"], n["key"], n["entity"], Counter(dict(_TALLY.validate_json(n["usages"]))))
        for n in row["names"]
    ]
    return names, dict(row["verdicts"])


def write(names: Sequence[Name]) -> Step[None]:
    """A name that nothing uses is deleted."""
    rows = [
        {
            "uid": name.uid,
            "key": name.key,
            "caption": name.key,
            "block": block_of(name.key),
            "entity": name.entity,
            "speaks": any(usage.standing is Standing.SPEAKER for usage in name.usages),
            "usages": _TALLY.dump_json(sorted(name.usages.items())).decode(),
        }
        for name in names
        if name.usages
    ]
    unused = [name.uid for name in names if not name.usages]
    return writing("write_names", names=rows, unused=unused) if names else settled(None)


def write_entities(profiles: Sequence[Profile]) -> Step[None]:
    rows = [vars(profile) for profile in profiles]
    return writing("write_entities", entities=rows) if rows else settled(None)


async def drop_entities(locked: LockedScope, ids: Sequence[str]) -> None:
    if ids:
        await locked.run("drop_entities", ids=ids)


async def write_verdicts(
    locked: LockedScope, verdicts: Mapping[str, str], merged: Mapping[str, str]
) -> None:
    """`verdicts` are entities by name's uid. Older verdicts follow the `merged` entities."""
    await locked.run("write_verdicts", verdicts=verdicts, merged=merged)
