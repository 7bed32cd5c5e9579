"""One transaction that stores the writes of one or more requests to a scope."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from domain.core.scopes import Scope
from domain.documents.sessions import CloseReason
from domain.events.events import Happened
from domain.memories.analysis import Analysis, Said
from domain.memories.memories import Memory
from domain.memories.writes import Write
from graph.core.transactions import LockedScope, write_scope
from graph.documents import sessions
from graph.events import events
from graph.memories import memories
from graph.memories import remember as stored
from services.knowledge.lineage import link_replacements
from services.memories.derivation import derive
from services.resources import Resources


@dataclass(frozen=True)
class Request:
    plan: Callable[[Sequence[Memory], int], Write]
    """Given the stored memories that it names, and the scope's number of arrivals."""
    ids: Sequence[str]
    external_ids: Sequence[str] = ()
    analyses: dict[Said, Analysis] = field(default_factory=dict)
    afterwards: Callable[[LockedScope, Write], Awaitable[None]] | None = None
    """Runs in the transaction that stores the write."""
    promptly: bool = False
    """Whether this server judges its memories at once, and doesn't leave them to the job."""

    def unread(self, write: Write) -> list[Said]:
        return list({memory.content.said for memory in write.to_analyse} - self.analyses.keys())

    def among(self, known: Sequence[Memory]) -> list[Memory]:
        ids, external_ids = set(self.ids), set(self.external_ids)
        return [m for m in known if m.id in ids or m.external_id in external_ids]


@dataclass(frozen=True)
class Attempt:
    """A write is left out if it needs the models again, or names what an earlier one changes."""

    write: Write
    stored: bool


async def commit(resources: Resources, scope: Scope, requests: Sequence[Request]) -> list[Attempt]:
    named = memories.known(
        scope,
        [id for request in requests for id in request.ids],
        [id for request in requests for id in request.external_ids],
    )

    promptly = any(request.promptly for request in requests)

    async def apply(locked: LockedScope) -> list[Attempt]:
        known, arrivals = named.result(locked.opening), locked.arrivals
        attempts, analysed = [], []
        taken: set[tuple[str, str]] = set()
        for request in requests:
            write = request.plan(request.among(known), arrivals)
            ready = taken.isdisjoint(_names(write.results)) and not request.unread(write)
            attempts.append(Attempt(write, ready))
            if ready:
                taken |= _names(list(write.changed.values()))
                arrivals += len(write.changed.keys() - write.before.keys())
                analysed += [(m, request.analyses[m.content.said]) for m in write.to_analyse]
        writes = [each.write for each in attempts if each.stored]
        happened = await store_writes(locked, resources, writes, analysed, promptly)
        for request, attempt in zip(requests, attempts, strict=True):
            if request.afterwards and attempt.stored:
                await request.afterwards(locked, attempt.write)
        await events.append(locked, happened)
        return attempts

    return await write_scope(resources.database, scope, resources.clock, apply, beside=named)


def _names(found: Sequence[Memory]) -> set[tuple[str, str]]:
    external = {("external", m.external_id) for m in found if m.external_id}
    return external | {("id", memory.id) for memory in found}


def _new_turns(changed: Sequence[Memory], before: Mapping[str, Memory]) -> Counter[str]:
    """By session. A revision that stays in its session is none."""
    old = {id: memory.content.conversation for id, memory in before.items()}
    return Counter(
        session
        for memory in changed
        if (session := memory.content.conversation) and session != old.get(memory.id)
    )


async def store_writes(
    locked: LockedScope,
    resources: Resources,
    writes: Sequence[Write],
    analysed: Sequence[tuple[Memory, Analysis]],
    promptly: bool = False,
) -> list[Happened]:
    happened = [event for write in writes for event in write.events]
    owners = {id: write for write in writes for id in write.changed}
    if changed := [write.changed[id] for id, write in owners.items()]:
        before = {id: write.before[id] for id, write in owners.items() if id in write.before}
        opened: list[sessions.Opened] = []
        opening = sessions.opening(locked, resources.tuning.sessions, _new_turns(changed, before))
        storing = [opening.then(opened.append), *await stored.prepare(locked, changed, before)]
        pending, derived = await derive(
            locked, resources, changed, list(before.values()), analysed, storing, promptly
        )
        closed = await sessions.close(locked, opened[0].full, CloseReason.FULL)
        happened = [*opened[0].events, *happened, *derived, *closed]
        await stored.write_revisions(locked, [each for write in writes for each in write.revisions])
        for memory, analysis in analysed:
            dates = tuple(each.span for each in analysis.reading.dates)
            finished = replace(memory, pending=memory.id in pending, dates=dates)
            owners[memory.id].changed[memory.id] = finished
    for write in writes:
        for child, parent in write.parents.items():
            await memories.set_parent(locked, child, parent)
    replaced = [pair for write in writes for pair in write.replaced]
    return happened + await link_replacements(locked, resources, replaced)
