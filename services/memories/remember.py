"""Storing and revising memories: analyse outside the transaction, then commit in one."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from domain.core.errors import Conflict
from domain.core.scopes import Scope
from domain.memories.memories import SPOKEN, Change, Content, Draft, Memory
from domain.memories.writes import Write
from graph.memories import memories
from graph.memories.records import memory_uid
from services.knowledge.judging import judge_memories
from services.knowledge.judging_queue import MOST_WAITING
from services.memories.analysis import analyse
from services.memories.commits import Request, commit
from services.memories.memories import existing, standing
from services.resources import Caller

_SMALL = 10_000
"""In characters: such a write is checked inline, and shares a commit."""
_BULKY = 20_000
"""A larger one gives way to other tenants' queries."""
_CHARACTERS_PER_MEMORY = 500
"""What a memory counts for, besides its text."""


async def remember(
    caller: Caller,
    path: str | None,
    drafts: Sequence[Draft],
    wait: bool = True,
    where: str = "memories[{}]",
) -> list[Memory]:
    """`where` names a draft in an error, given its index."""
    scope = caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of memories")
    calendar = await caller.calendar_in(scope)

    def admit() -> list[Draft]:
        local = (draft.under(calendar) for draft in drafts)
        return [admitted(caller, draft, where.format(index)) for index, draft in enumerate(local)]

    def plan(known: Sequence[Memory], arrivals: int) -> Write:
        write = caller.planning(scope, known, arrivals)
        for index, draft in enumerate(drafts):
            write.remember(draft, where.format(index))
        return write

    small = _size(draft.content for draft in drafts) <= _SMALL
    drafts = admit() if small else await asyncio.to_thread(admit)
    ids = [draft.id for draft in drafts if draft.id]
    request = Request(plan, ids, [draft.external_id for draft in drafts if draft.external_id])
    # A lone memory is seldom a retry, so that is left to the plan under the lock to find.
    lone = small and len(drafts) == 1
    known = []
    if (ids or request.external_ids) and not lone:
        known = await memories.preview(caller.database, scope, ids, request.external_ids)
    return await settle(caller, scope, request, plan(known, 0), wait=wait, shared=small)


def admitted(caller: Caller, draft: Draft, where: str) -> Draft:
    """Checked, and without credentials."""
    draft.check(where, caller.limits)
    content, change = caller.redactor.content(draft.content), caller.redactor.change(draft.change)
    return replace(draft, content=content, change=change)


async def update(
    caller: Caller, id: str, patch: Mapping[str, Any], change: Change, if_revision: int | None
) -> Memory:
    """`patch` maps fields of `Content` to their new values."""
    change.check("change", caller.limits)

    def plan(known: Sequence[Memory], arrivals: int) -> Write:
        memory = standing(caller, known, id)
        if if_revision not in (None, memory.revision):
            raise Conflict(f"The memory is at revision {memory.revision}, not {if_revision}")
        memory.content.check("This memory", caller.limits)
        content = replace(memory.content, **patch)
        kinds = {content.kind, memory.content.kind}
        if len(kinds) > 1 and kinds != SPOKEN:
            content = replace(content, details=None)
        if "at" in patch:
            content = replace(content, at=calendar.meant_by(content.at))
        if content.text != memory.content.text:
            order = calendar.order_in(content.text) or content.date_order
            content = replace(content, date_order=order)
        content.check("patch", caller.limits)
        write = caller.planning(scope, [memory], arrivals)
        write.revise(id, caller.redactor.content(content), caller.redactor.change(change))
        return write

    stored = await existing(caller, caller.database, id)
    scope = caller.writing(stored.scope.path)
    calendar, request = await caller.calendar_in(scope), Request(plan, [id])
    return (await settle(caller, scope, request, plan([stored], 0), wait=True, shared=False))[0]


async def settle(
    caller: Caller, scope: Scope, request: Request, write: Write, *, wait: bool, shared: bool
) -> list[Memory]:
    """Goes round again, with the lock given up, if another write got to these memories first."""
    store, metrics = partial(commit, caller.resources, scope), caller.resources.metrics
    bulky = _size(memory.content for memory in write.changed.values()) > _BULKY and not shared
    judge = caller.resources.analyser.judge
    promptly = wait and _is_short(write) and judge is not None and not judge.models.has_failed
    request = replace(request, promptly=promptly)
    with caller.resources.admission.traffic.bulk(scope.tenant) if bulky else nullcontext():
        while write.changed or write.parents or write.replaced:
            unread, before = request.unread(write), write.before.values()
            with metrics.writing("analysis"):
                request.analyses.update(await analyse(caller.resources, unread, before, wait))
            with metrics.writing("commit"):
                if shared:
                    attempt = await caller.resources.groups.join(scope, request, store)
                else:
                    (attempt,) = await store([request])
            write = attempt.write
            if attempt.stored:
                break
    if promptly:
        uids = [memory_uid(memory) for memory in write.changed.values() if memory.pending]
        caller.resources.prompt_judging.add(scope, uids, partial(judge_memories, caller.resources))
    return write.results


def _is_short(write: Write) -> bool:
    characters = sum(len(memory.content.text) for memory in write.changed.values())
    return len(write.changed) <= MOST_WAITING and characters <= _BULKY


def _size(contents: Iterable[Content]) -> int:
    return sum(len(content.text) + _CHARACTERS_PER_MEMORY for content in contents)
