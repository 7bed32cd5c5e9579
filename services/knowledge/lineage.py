"""Why things happened: inferring causal links, callers' verdicts on them, and tracing them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.core.checks import check_name, check_page_size
from domain.core.errors import InvalidInput, NotFound
from domain.core.scopes import Reach, View
from domain.events.events import NewEvent
from domain.knowledge.lineage import LineageLink, LinkCount, LinkStatus, Relation, infer_causes
from domain.memories.memories import Memory
from graph.core.parameters import UNLIMITED, uid
from graph.core.transactions import LockedScope
from graph.events import events
from graph.knowledge import changes, lineage
from graph.memories import memories
from graph.memories.records import memory_uid
from services.knowledge.changes import follow_replacements
from services.memories.memories import existing
from services.resources import Caller, Resources


@dataclass(frozen=True)
class LineageStep:
    """A link, its ends, and how many links from the start of a trace it is."""

    link: LineageLink
    source: Memory
    target: Memory
    depth: int


async def infer_links(
    locked: LockedScope, resources: Resources, changed: Sequence[Memory], before: Sequence[Memory]
) -> None:
    """Infers links anew for changed memories, and for those that follow where they are or were."""
    causal = [memory for memory in (*changed, *before) if memory.content.effective_type.causal]
    if not causal:
        return
    uids = await lineage.successors(locked, sorted({memory.position for memory in causal}))
    baseline = resources.analyser.embedder.baseline
    effects = await lineage.effects(locked, resources.slot, baseline, uids)
    links = [link for e in effects for link in infer_causes(e.id, e.type, e.earlier)]
    await lineage.replace_inferred(locked, list({*uids, *map(memory_uid, causal)}), links)


async def judge(
    caller: Caller, source: str, target: str, relation: Relation | None, status: LinkStatus
) -> LineageStep:
    """Records a caller's verdict on a link. Without a relation, on the links that exist."""
    check_name(source, "sourceId", caller.limits)
    check_name(target, "targetId", caller.limits)
    if source == target:
        raise InvalidInput("A memory can't be linked to itself")
    scope = caller.writing((await existing(caller, caller.database, source)).scope.path)
    await caller.judged(View(scope))

    async def apply(locked: LockedScope) -> LineageStep:
        transaction = locked.transaction
        ends = [await existing(caller, transaction, id) for id in (source, target)]
        if ends[1].scope != scope:
            raise InvalidInput("Only memories of one scope can be linked")
        if relation:
            links = [LineageLink(source, target, relation, 1.0, status)]
        else:
            confidence = float(status is LinkStatus.CONFIRMED)
            found = await _existing_links(locked, source, target)
            links = [replace(each, status=status, confidence=confidence) for each in found]
        await events.append(locked, await _store_verdicts(locked, caller.resources, links))
        return LineageStep(links[0], ends[0], ends[1], depth=1)

    return await caller.write(scope, apply)


async def link_replacements(
    locked: LockedScope, resources: Resources, pairs: Sequence[tuple[str, str]]
) -> list[NewEvent]:
    """Links each memory that a caller says is out of date to its successor, given their ids."""
    if not pairs:
        return []
    ids = list({old for old, _ in pairs})
    found = await memories.by_ids(locked.transaction, View(locked.scope), ids)
    if missing := set(ids) - {memory.id for memory in found if not memory.expired(locked.now)}:
        raise NotFound(f"replaces names {min(missing)!r}, which is no memory of this scope")
    links = [
        LineageLink(*pair, Relation.SUPERSEDED_BY, 1.0, LinkStatus.CONFIRMED) for pair in pairs
    ]
    return await _store_verdicts(locked, resources, links)


async def _store_verdicts(
    locked: LockedScope, resources: Resources, links: Sequence[LineageLink]
) -> list[NewEvent]:
    await lineage.judge(locked, links)
    ends = {uid(locked.scope.tenant, id) for link in links for id in (link.source, link.target)}
    return await follow_replacements(locked, resources, ends)


async def _existing_links(locked: LockedScope, source: str, target: str) -> list[LineageLink]:
    """The links between two memories, counting one that closes a fact of the other."""
    if links := await lineage.between(locked, source, target):
        return links
    view = View(locked.scope)
    found = await changes.successors(locked.transaction, view, [source], UNLIMITED, locked.now)
    if any(memory.id == target for memory in found[source]):
        return [LineageLink(source, target, Relation.SUPERSEDED_BY, 1.0)]
    raise NotFound(f"There is no link from {source!r} to {target!r}")


async def trace(
    caller: Caller, id: str, directions: Sequence[bool], depth: int, limit: int
) -> tuple[list[LineageStep], bool]:
    """Walks lineage breadth first, and says whether `limit` cut it short. True is forward."""
    if depth < 1:
        raise InvalidInput("depth must be at least 1")
    check_page_size(limit, "limit", caller.limits)
    await caller.judged(View((await existing(caller, caller.database, id)).scope))
    found: dict[LineageLink, int] = {}
    for forward in directions:
        frontier, seen, level = {id}, {id}, 0
        while frontier and level < depth and len(found) <= limit:
            level += 1
            links = await lineage.links_of(
                caller.database, caller.key.horizon, list(frontier), forward, limit + 1, caller.now
            )
            found = dict.fromkeys(links, level) | found
            frontier = {link.target if forward else link.source for link in links} - seen
            seen |= frontier
    nearest = sorted(found.items(), key=lambda item: item[1])
    return await _steps(caller, nearest[:limit]), len(nearest) > limit


async def root_cause(caller: Caller, id: str) -> list[LineageStep]:
    """Follows the surest cause back until there is none."""
    await existing(caller, caller.database, id)
    path: list[tuple[LineageLink, int]] = []
    seen, most = {id}, caller.limits.page_size
    while len(path) < most:
        links = await lineage.links_of(
            caller.database, caller.key.horizon, [id], False, most, caller.now
        )
        causes = (link for link in links if link.is_cause and link.source not in seen)
        if (cause := next(causes, None)) is None:
            break
        path.append((cause, len(path) + 1))
        id = cause.source
        seen.add(id)
    return await _steps(caller, path)


async def statistics(caller: Caller, path: str | None, reach: Reach) -> list[LinkCount]:
    return await lineage.statistics(caller.database, caller.reading(path, reach))


async def _steps(caller: Caller, links: Sequence[tuple[LineageLink, int]]) -> list[LineageStep]:
    ids = list({end for link, _ in links for end in (link.source, link.target)})
    ends = {m.id: m for m in await memories.by_ids(caller.database, caller.key.horizon, ids)}
    return [
        LineageStep(link, ends[link.source], ends[link.target], depth)
        for link, depth in links
        if link.source in ends and link.target in ends
    ]
