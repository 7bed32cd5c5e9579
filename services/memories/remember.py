"""Storing and revising memories: analyse outside the transaction, then commit in one."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from domain.core.calendars import Calendar
from domain.core.errors import Conflict
from domain.core.scopes import Scope
from domain.memories.analysis import Analysis, AnalysisInput
from domain.memories.memories import SPOKEN, Change, Content, Draft, Memory
from domain.memories.writes import Write
from graph.memories import memories
from graph.memories.records import memory_uid
from services.knowledge.judging import judge_memories
from services.knowledge.judging_queue import MOST_WAITING
from services.memories.analysis import analyse
from services.memories.commits import AnalysedRequest, WriteRequest, WriteResult, commit
from services.memories.memories import existing, require_memory
from services.resources import Caller, Resources

_SMALL = 10_000
"""In characters: such a write is checked inline, and shares a commit."""
_BULKY = 20_000
"""A larger one gives way to other tenants' queries."""
_CHARACTERS_PER_MEMORY = 500
"""What a memory counts for, besides its text."""


@dataclass(frozen=True)
class NewMemories(WriteRequest):
    """Drafts to store, in order. `where` names one in an error, given its index."""

    drafts: Sequence[Draft]
    where: str

    @property
    def ids(self) -> list[str]:
        return [draft.id for draft in self.drafts if draft.id]

    @property
    def external_ids(self) -> list[str]:
        return [draft.external_id for draft in self.drafts if draft.external_id]

    def plan(self, write: Write) -> None:
        for index, draft in enumerate(self.drafts):
            write.remember(draft, self.where.format(index))


@dataclass(frozen=True)
class Patch(WriteRequest):
    """New `values` for some fields of one memory's `Content`."""

    caller: Caller
    id: str
    values: Mapping[str, Any]
    change: Change
    if_revision: int | None
    calendar: Calendar

    @property
    def ids(self) -> list[str]:
        return [self.id]

    def plan(self, write: Write) -> None:
        caller, memory = (
            self.caller,
            require_memory(self.caller, list(write.before.values()), self.id),
        )
        if self.if_revision not in (None, memory.revision):
            raise Conflict(f"The memory is at revision {memory.revision}, not {self.if_revision}")
        memory.content.check("This memory", caller.limits)
        content = replace(memory.content, **self.values)
        kinds = {content.kind, memory.content.kind}
        if len(kinds) > 1 and kinds != SPOKEN:
            content = replace(content, details=None)
        if "at" in self.values:
            content = replace(content, at=self.calendar.meant_by(content.at))
        if content.text != memory.content.text:
            order = self.calendar.order_in(content.text) or content.date_order
            content = replace(content, date_order=order)
        content.check("patch", caller.limits)
        write.revise(self.id, caller.redactor.content(content), caller.redactor.change(self.change))


async def remember(
    caller: Caller,
    path: str | None,
    drafts: Sequence[Draft],
    wait: bool = True,
    where: str = "memories[{}]",
) -> list[Memory]:
    scope = caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of memories")
    calendar = await caller.calendar_in(scope)

    def admit() -> list[Draft]:
        local = (draft.under(calendar) for draft in drafts)
        return [admitted(caller, draft, where.format(index)) for index, draft in enumerate(local)]

    small = _size(draft.content for draft in drafts) <= _SMALL
    request = NewMemories(admit() if small else await asyncio.to_thread(admit), where)
    # A lone memory is seldom a retry, so that is left to the plan under the lock to find.
    known = [] if small and len(drafts) == 1 else await named_by(caller, scope, request)
    return (await submit(caller, scope, request, known, wait=wait, shared=small)).memories or []


def admitted(caller: Caller, draft: Draft, where: str) -> Draft:
    """Checks a draft, and removes its credentials."""
    draft.check(where, caller.limits)
    content, change = caller.redactor.content(draft.content), caller.redactor.change(draft.change)
    return replace(draft, content=content, change=change)


async def update(
    caller: Caller, id: str, patch: Mapping[str, Any], change: Change, if_revision: int | None
) -> Memory:
    """Revises a memory. `patch` maps fields of `Content` to their new values."""
    change.check("change", caller.limits)
    stored = await existing(caller, caller.database, id)
    scope = caller.writing(stored.scope.path)
    request = Patch(caller, id, patch, change, if_revision, await caller.calendar_in(scope))
    (updated,) = (await submit(caller, scope, request, [stored])).memories or []
    return updated


async def named_by(caller: Caller, scope: Scope, request: WriteRequest) -> list[Memory]:
    """Reads the stored memories that a request names, without the lock."""
    ids, external_ids = list(request.ids), list(request.external_ids)
    return (
        await memories.preview(caller.database, scope, ids, external_ids)
        if ids or external_ids
        else []
    )


async def submit(
    caller: Caller,
    scope: Scope,
    request: WriteRequest,
    known: Sequence[Memory],
    *,
    wait: bool = True,
    shared: bool = False,
) -> WriteResult:
    """Plans a request against the `known` memories, runs the models, and commits it.

    It goes round again if another write got to those memories first. A `shared` one may share its
    transaction with others. One that changes nothing is never committed.
    """
    resources, write = caller.resources, caller.planning(scope, known, 0)
    request.plan(write)
    judge, analyses = resources.analyser.judge, dict[AnalysisInput, Analysis]()
    at_once = wait and _is_short(write) and judge is not None and not judge.models.has_failed
    bulky = _size(memory.content for memory in write.changed.values()) > _BULKY and not shared
    with resources.admission.active_queries.bulk(scope.tenant) if bulky else nullcontext():
        while not write.is_empty:
            unread = list(
                {memory.content.analysis_input for memory in write.to_analyse} - analyses.keys()
            )
            with resources.metrics.writing("analysis"):
                analyses = analyses | await analyse(resources, unread, write.before.values(), wait)
            analysed = AnalysedRequest(request, caller.key.id, analyses, at_once)
            with resources.metrics.writing("commit"):
                result = await _commit(resources, scope, analysed, shared)
            if result.memories is not None:
                uids = [memory_uid(m) for m in result.memories if m.pending and at_once]
                resources.judging_queue.add(scope, uids, partial(judge_memories, resources))
                return result
            write = result.write
    return WriteResult(write, write.results)


async def _commit(
    resources: Resources, scope: Scope, request: AnalysedRequest, shared: bool
) -> WriteResult:
    if shared:
        return await resources.group_commits.join(scope, request, partial(commit, resources, scope))
    return (await commit(resources, scope, [request]))[0]


def _is_short(write: Write) -> bool:
    characters = sum(len(memory.content.text) for memory in write.changed.values())
    return len(write.changed) <= MOST_WAITING and characters <= _BULKY


def _size(contents: Iterable[Content]) -> int:
    return sum(len(content.text) + _CHARACTERS_PER_MEMORY for content in contents)
