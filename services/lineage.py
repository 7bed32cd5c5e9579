"""Why things happened: inferring causal links, callers' verdicts on them, and tracing them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.checks import check_name, check_page_size
from domain.errors import InvalidInput, NotFound
from domain.lineage import Link, LinkCount, LinkStatus, Relation, infer_causes
from domain.memories import Memory
from domain.scopes import Reach, View
from graph import lineage, memories
from graph.parameters import UNLIMITED
from graph.records import memory_uid
from graph.scopes import LockedScope
from services.memories import existing
from services.resources import Caller, Resources


@dataclass(frozen=True)
class Step:
    """A link, its ends, and how many links from the start of a trace it is."""

    link: Link
    source: Memory
    target: Memory
    depth: int


async def infer_links(
    locked: LockedScope, resources: Resources, changed: Sequence[Memory], before: Sequence[Memory]
) -> None:
    """Anew for the changed memories, and for those that follow where they are or were."""
    causal = [memory for memory in (*changed, *before) if memory.content.effective_type.causal]
    if not causal:
        return
    uids = await lineage.successors(locked, sorted({memory.position for memory in causal}))
    background = resources.analyser.embedder.background
    effects = await lineage.effects(locked, resources.slot, background, uids)
    links = [link for e in effects for link in infer_causes(e.id, e.type, e.text, e.earlier)]
    await lineage.replace_inferred(locked, list({*uids, *map(memory_uid, causal)}), links)


async def judge(
    caller: Caller, source: str, target: str, relation: Relation | None, status: LinkStatus
) -> Step:
    """Without a relation, the verdict is on the link that exists."""
    check_name(source, "sourceId", caller.limits)
    check_name(target, "targetId", caller.limits)
    if source == target:
        raise InvalidInput("A memory can't be linked to itself")
    scope = caller.writing((await existing(caller, caller.database, source)).scope.path)

    async def apply(locked: LockedScope) -> Step:
        transaction = locked.transaction
        ends = [await existing(caller, transaction, id) for id in (source, target)]
        if ends[1].scope != scope:
            raise InvalidInput("Only memories of one scope can be linked")
        if relation:
            link = Link(source, target, relation, 1.0, status)
        else:
            links = await lineage.links_of(
                transaction, View(scope), [target], False, UNLIMITED, locked.now
            )
            found = next((each for each in links if each.source == source), None)
            if found is None:
                raise NotFound(f"There is no link from {source!r} to {target!r}")
            link = replace(found, status=status, confidence=float(status is LinkStatus.CONFIRMED))
        await lineage.judge(locked, link)
        return Step(link, ends[0], ends[1], depth=1)

    return await caller.write(scope, apply)


async def trace(
    caller: Caller, id: str, directions: Sequence[bool], depth: int, limit: int
) -> tuple[list[Step], bool]:
    """Breadth first. True in `directions` is forward. Also says whether `limit` cut it short."""
    if depth < 1:
        raise InvalidInput("depth must be at least 1")
    check_page_size(limit, "limit", caller.limits)
    await existing(caller, caller.database, id)
    found: dict[Link, int] = {}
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


async def root_cause(caller: Caller, id: str) -> list[Step]:
    """Follows the surest cause back until there is none. Mere relatedness is no cause."""
    await existing(caller, caller.database, id)
    path: list[tuple[Link, int]] = []
    seen, most = {id}, caller.limits.page_size
    while len(path) < most:
        links = await lineage.links_of(
            caller.database, caller.key.horizon, [id], False, most, caller.now
        )
        causes = (
            e for e in links if e.relation is not Relation.RELATED_TO and e.source not in seen
        )
        if (cause := next(causes, None)) is None:
            break
        path.append((cause, len(path) + 1))
        id = cause.source
        seen.add(id)
    return await _steps(caller, path)


async def statistics(caller: Caller, path: str | None, reach: Reach) -> list[LinkCount]:
    return await lineage.statistics(caller.database, caller.reading(path, reach))


async def _steps(caller: Caller, links: Sequence[tuple[Link, int]]) -> list[Step]:
    ids = list({end for link, _ in links for end in (link.source, link.target)})
    ends = {m.id: m for m in await memories.by_ids(caller.database, caller.key.horizon, ids)}
    return [
        Step(link, ends[link.source], ends[link.target], depth)
        for link, depth in links
        if link.source in ends and link.target in ends
    ]
