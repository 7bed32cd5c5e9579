"""Commits the writes of one or more requests to a scope, in one transaction of five stages."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from domain.core.scopes import Scope
from domain.events.events import NewEvent
from domain.memories.analysis import Analysis, AnalysisInput
from domain.memories.memories import Memory
from domain.memories.writes import Write
from graph.core.transactions import LockedScope, write_scope
from graph.events import events
from graph.memories import memories
from services.knowledge.reconcile import link_sources, write_knowledge
from services.memories.storing import MemoryChanges, follow_up, store_memories
from services.resources import Resources


class WriteRequest(ABC):
    """What a caller wants written. It is planned before the models run, and under the lock."""

    @property
    def ids(self) -> Collection[str]:
        """The ids of the stored memories that the plan needs to see."""
        return ()

    @property
    def external_ids(self) -> Collection[str]:
        return ()

    @abstractmethod
    def plan(self, write: Write) -> None:
        """Applies itself to `write`, which has those memories. It has no other effect."""

    async def finish(self, locked: LockedScope, write: Write) -> None:  # noqa: B027
        """Stores whatever else must land in the same transaction."""


@dataclass(frozen=True)
class AnalysedRequest:
    """A request, with what the models made of its texts."""

    request: WriteRequest
    key_id: str
    analyses: Mapping[AnalysisInput, Analysis]
    judged_at_once: bool
    """Whether this server judges its memories after the commit, and doesn't leave them to a job."""


@dataclass(frozen=True)
class WriteResult:
    """`memories` is None if it must come again: it needs the models, or an earlier one's memory."""

    write: Write
    memories: list[Memory] | None


async def commit(
    resources: Resources, scope: Scope, requests: Sequence[AnalysedRequest]
) -> list[WriteResult]:
    """Writes the requests in five stages, each of which is one statement.

    Revisions, links and very long texts add more statements, in `follow_up`.
    """
    named = memories.known(
        scope,
        [id for each in requests for id in each.request.ids],
        [id for each in requests for id in each.request.external_ids],
    )

    async def transaction(locked: LockedScope) -> list[WriteResult]:
        # 1. open_scope has locked the scope, and read the memories that the requests name.
        writes, ready = _plan(locked, resources, requests, named.result(locked.opening))
        changes = MemoryChanges.of(
            list(ready),
            {said: analysis for each in ready.values() for said, analysis in each.analyses.items()},
            judged_at_once=any(each.judged_at_once for each in requests),
        )
        with resources.metrics.writing("storing"):
            stored = await store_memories(locked, resources, changes)  # 2.
        with resources.metrics.writing("knowledge"):
            linked = await link_sources(locked, resources, stored.sources)  # 3.
            learned = await write_knowledge(locked, linked)  # 4.
        followed = await follow_up(locked, resources, changes, stored)
        for write, each in ready.items():
            await each.request.finish(locked, write)
        await events.append(locked, [*stored.events, *learned, *followed])  # 5. log_events
        return [WriteResult(w, stored.as_read(w.results) if w in ready else None) for w in writes]

    return await write_scope(
        resources.database, scope, resources.clock, transaction, also_read=named
    )


async def apply_changes(
    locked: LockedScope, resources: Resources, changes: MemoryChanges
) -> list[NewEvent]:
    """The stages of `commit` between the first and the last, for a job that holds the lock."""
    stored = await store_memories(locked, resources, changes)
    learned = await write_knowledge(locked, await link_sources(locked, resources, stored.sources))
    return [*stored.events, *learned, *await follow_up(locked, resources, changes, stored)]


def _plan(
    locked: LockedScope,
    resources: Resources,
    requests: Sequence[AnalysedRequest],
    known: Sequence[Memory],
) -> tuple[list[Write], dict[Write, AnalysedRequest]]:
    """Returns a write for each request, and those that can go into this transaction."""
    writes, ready, arrivals = [], {}, locked.arrivals
    taken: set[tuple[str, str]] = set()
    for each in requests:
        ids, external_ids = set(each.request.ids), set(each.request.external_ids)
        own = [m for m in known if m.id in ids or m.external_id in external_ids]
        write = Write(
            locked.scope, own, arrivals, each.key_id, locked.now, resources.tuning.memories
        )
        each.request.plan(write)
        writes.append(write)
        analysed = all(
            memory.content.analysis_input in each.analyses for memory in write.to_analyse
        )
        if analysed and taken.isdisjoint(_names(write.results)):
            ready[write] = each
            taken |= _names(write.changed.values())
            arrivals += len(write.changed.keys() - write.before.keys())
    return writes, ready


def _names(found: Collection[Memory]) -> set[tuple[str, str]]:
    external = {("external", m.external_id) for m in found if m.external_id}
    return external | {("id", memory.id) for memory in found}
