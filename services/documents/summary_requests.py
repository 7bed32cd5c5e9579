"""What callers do with summaries: list, search, ask for one, and store their own."""

from collections.abc import Sequence
from dataclasses import replace

from domain.core.checks import check_name
from domain.core.errors import Conflict, InvalidInput, NotFound
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, View
from domain.documents.summaries import Summary
from domain.events.events import EventType
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft, Memory, Order
from domain.memories.writes import Write
from graph.core.transactions import LockedScope
from graph.documents import summaries as stored
from graph.events import events
from graph.memories import memories
from services.documents import summaries
from services.memories.commits import apply_changes
from services.memories.memories import list_memories
from services.memories.storing import MemoryChanges
from services.recall import recall
from services.resources import Caller

_KINDS = (MemoryKind.SUMMARY,)


async def of_session(
    caller: Caller, path: str | None, session: str, window: PageRequest
) -> Page[Memory]:
    check_name(session, "session", caller.limits)
    filter = MemoryFilter(kinds=_KINDS, sessions=[session])
    return await list_memories(caller, path, Reach.SCOPE, filter, Order.NEWEST_FIRST, window)


async def search(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    reach: Reach,
    except_session: str | None,
    limit: int,
    after: str | None,
) -> recall.RecallPage:
    check_name(except_session, "exceptSession", caller.limits)
    filter = MemoryFilter(
        kinds=_KINDS, except_sessions=[except_session] if except_session else None
    )
    return await recall.recall(
        caller, path, query, reach=reach, filter=filter, limit=limit, after=after
    )


async def summarise(
    caller: Caller, path: str | None, session: str, window: PageRequest
) -> Page[Memory]:
    scope = caller.writing(path)
    check_name(session, "session", caller.limits)
    if not await stored.exists(caller.database, scope, session):
        raise NotFound(f"No session is named {session!r}")
    await summaries.summarise_all(caller.resources, scope, session)
    return await of_session(caller, path, session, window)


async def store_own(
    caller: Caller,
    path: str | None,
    session: str,
    text: str,
    *,
    key_facts: Sequence[str],
    covers: Sequence[str],
    external_id: str | None,
) -> Memory:
    """Stores a caller's own summary, which outlives the turns that it `covers`."""
    scope, limits = caller.writing(path), caller.limits
    details = Summary(key_facts=tuple(key_facts))
    content = Content(
        text=text, kind=MemoryKind.SUMMARY, at=caller.now, session=session, details=details
    )
    draft = Draft(content=content, dated=bool(covers), external_id=external_id)
    draft.check("summary", limits)
    limits.check("metadata_bytes", len("".join(key_facts).encode()), "The size of summary.keyFacts")
    limits.check("batch_items", len(covers), "The number of summary.covers")
    for index, id in enumerate(covers):
        check_name(id, f"summary.covers[{index}]", limits)
    content = caller.redactor.content(content)
    (analysis,) = await caller.resources.analyser.analyse([content.analysis_input])

    async def apply(locked: LockedScope) -> Memory:
        turns = await _turns(locked, session, covers)
        named = [external_id] if external_id else []
        known = await memories.by_external_ids(locked.transaction, scope, named)
        if any(memory.content.shelf != content.shelf for memory in known):
            raise Conflict(f"summary.externalId belongs to {known[0].id!r}, of another kind")
        settings = caller.tuning.memories
        write = Write(scope, known, locked.arrivals, caller.key.id, locked.now, settings)
        write.remember(replace(draft, content=_spanning(content, turns)), "summary")
        analyses = {memory.content.analysis_input: analysis for memory in write.to_analyse}
        new_events = await apply_changes(
            locked,
            caller.resources,
            MemoryChanges.of([write], analyses),
        )
        await stored.cover(locked, session, write.results[0], turns)
        await events.append(
            locked, new_events + [(EventType.SUMMARISED, id) for id in write.changed]
        )
        return write.results[0]

    return await caller.write(scope, apply)


async def _turns(locked: LockedScope, session: str, ids: Sequence[str]) -> list[Memory]:
    found = await memories.by_ids(locked.transaction, View(locked.scope), list(set(ids)))
    turns = [m for m in found if m.content.conversation == session and not m.expired(locked.now)]
    if missing := set(ids) - {turn.id for turn in turns}:
        raise InvalidInput(f"summary.covers: {min(missing)!r} is no message of this session")
    return sorted(turns, key=lambda turn: turn.position)


def _spanning(content: Content, turns: Sequence[Memory]) -> Content:
    if not turns:
        return content
    assert isinstance(content.details, Summary)
    details = replace(content.details, messages=len(turns), since=turns[0].content.at)
    return replace(content, at=turns[-1].content.at, details=details)
