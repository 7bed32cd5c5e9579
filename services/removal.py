"""Takes sources out of the graph, with all that was derived from them, in one transaction."""

from collections.abc import Sequence

from domain.events import EventType, Happened
from domain.kinds import Author
from domain.scopes import View
from graph import changes, erasure, events, generated, memories, sources, tombstones, vocabulary
from graph.records import memory_uid
from graph.scopes import LockedScope
from services import folders
from services.changes import follow_replacements
from services.knowledge import reconcile
from services.lineage import infer_links
from services.resources import Resources


async def erase_memories(
    resources: Resources,
    ids: Sequence[str],
    locked: LockedScope,
    only_expired: bool = False,
    *,
    asked: bool = False,
    lasting: bool = False,
) -> list[Happened]:
    """Jobs keep replacing what they made, so that is listed only if a caller `asked` it to go.

    No import brings back what a `lasting` erasure took.
    """
    view = View(locked.scope)
    found = await memories.by_ids(locked.transaction, view, ids)
    found = [memory for memory in found if memory.expired(locked.now) or not only_expired]
    if not found:
        return []
    listed = [m.id for m in found if asked or m.content.author is Author.CALLER]
    made = await generated.dependents(locked, [memory.id for memory in found])
    found += await memories.by_ids(locked.transaction, view, list(made))
    uids = [memory_uid(memory) for memory in found]
    await tombstones.bury(locked, uids if lasting else [])
    await erasure.unplace(locked, found)
    addressing = await locked.alone(sources.update_parties(locked, [], found))
    terms = vocabulary.at_lock(locked)
    happened = await reconcile(locked, resources, terms, addressing, removed=set(uids))
    restored = set(await changes.withdraw(locked, uids, erased=True)).difference(uids)
    await erasure.drop_memories(locked, found, listed)
    happened += await follow_replacements(locked, resources, restored)
    await infer_links(locked, resources, [], found)
    happened += await folders.unfile(locked, found)
    return [(EventType.ERASED, m.id) for m in found if not m.content.hidden] + happened


async def erase_asked(
    resources: Resources, ids: Sequence[str], locked: LockedScope, lasting: bool = True
) -> int:
    """Logs its own events, as do those below. Returns how many memories went."""
    happened = await erase_memories(resources, ids, locked, asked=True, lasting=lasting)
    await events.append(locked, happened)
    return sum(type is EventType.ERASED for type, _ in happened)


async def erase_expired(resources: Resources, ids: Sequence[str], locked: LockedScope) -> None:
    """Spares those whose expiry was put off since they were selected."""
    await events.append(locked, await erase_memories(resources, ids, locked, only_expired=True))


async def erase_assertions(resources: Resources, uids: Sequence[str], locked: LockedScope) -> None:
    happened = await reconcile(locked, resources, vocabulary.at_lock(locked), removed=set(uids))
    await erasure.drop_assertions(locked, uids)
    await events.append(locked, happened)
