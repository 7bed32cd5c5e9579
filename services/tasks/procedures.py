"""Saving procedures, matching them to a situation, and recording how they fared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.core.checks import check_fraction, check_name, check_page_size
from domain.core.digests import digest
from domain.core.errors import NotFound
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, Scope, View
from domain.events.events import EventType
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Draft, Memory, Order
from domain.recall.recall import RecallOptions, Stage
from domain.tasks.episodes import Outcome, Outcomes, Procedure
from domain.tasks.experience import match_score
from graph.core.parameters import uids_in
from graph.core.transactions import LockedScope
from graph.events import events
from graph.tasks import experience
from services.memories import generated, memories, remember
from services.recall.search import announce, parse_query
from services.recall.search import search as run_search
from services.resources import Caller

LEARNED = "routine:"
"""With its routine, the name under which a learned procedure is generated."""
_MATCHING = RecallOptions(
    hops=0, weights=dict.fromkeys((Stage.CONVERSATION, Stage.DATES, Stage.ENTITIES), 0.0)
)


@dataclass(frozen=True)
class ProcedureMatch:
    memory: Memory
    fit: float
    outcomes: Outcomes
    score: float


def procedure_in(memory: Memory) -> Procedure:
    """A memory's procedure. One that has only been given the kind is all trigger."""
    text, details = memory.content.text, memory.content.details
    if isinstance(details, Procedure):
        return details
    return Procedure(name=text.strip().partition("\n")[0], trigger=text, steps=())


async def save(caller: Caller, path: str | None, draft: Draft) -> Memory:
    """The draft has a `Procedure` as its details, whose name identifies it in the scope."""
    procedure = draft.content.details
    assert isinstance(procedure, Procedure)
    named = replace(draft, external_id=_external_id(caller, procedure.name, "procedure.name"))
    return (await remember.remember(caller, path, [named], where="procedure"))[0]


async def by_name(caller: Caller, path: str | None, name: str) -> Memory | None:
    found = await memories.by_external_id(caller, path, _external_id(caller, name, "name"))
    return found if found and found.content.kind is MemoryKind.PROCEDURE else None


async def list_procedures(
    caller: Caller, path: str | None, reach: Reach, filter: MemoryFilter, window: PageRequest
) -> Page[Memory]:
    filter = replace(filter, kinds=[MemoryKind.PROCEDURE])
    return await memories.list_memories(caller, path, reach, filter, Order.NEWEST_FIRST, window)


async def search(
    caller: Caller,
    path: str | None,
    situation: str,
    *,
    reach: Reach,
    filter: MemoryFilter,
    limit: int,
    min_fit: float,
) -> list[ProcedureMatch]:
    """Finds procedures for a situation, weighing each candidate by its outcomes."""
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_fit, "minFit")
    filter = replace(filter, kinds=[MemoryKind.PROCEDURE])
    view = caller.reading(path, reach)
    request = parse_query(caller, view, situation, filter, _MATCHING)
    result = await run_search(request, limit)
    await announce(request, situation, result)
    fitting = {each.match.memory: each for each in result.ranked if each.score >= min_fit}
    records = await _outcomes(caller, view, list(fitting))
    settings = caller.tuning.experience
    top = max((each.score for each in fitting.values()), default=0.0)
    scores = {uid: match_score(fitting[uid].score, top, records[uid], settings) for uid in records}
    best = sorted(scores, key=lambda uid: -scores[uid])[:limit]
    read = await request.indexes.read([fitting[uid].match for uid in best])
    return [
        ProcedureMatch(read[uid][1], fitting[uid].score, records[uid], scores[uid])
        for uid in best
        if uid in read
    ]


async def outcomes(caller: Caller, ids: Sequence[str], path: str | None) -> list[Outcomes]:
    """The outcomes of procedures that the caller has read, as seen from `path`."""
    view = caller.reading(path, Reach.ANCESTORS)
    uids = uids_in(view, ids)
    found = await _outcomes(caller, view, uids)
    return [found.get(uid, Outcomes()) for uid in uids]


async def record_outcome(
    caller: Caller, path: str | None, id: str, outcome: Outcome, idempotency_key: str | None
) -> tuple[Memory, Scope]:
    """Returns the procedure, and the scope that keeps the outcome: its own, or one below it."""
    check_name(idempotency_key, "idempotencyKey", caller.limits)
    scope = caller.writing(path)
    holder = (await memories.existing(caller, caller.database, id)).scope
    if path is None and scope in holder.ancestors:
        scope = holder

    async def apply(locked: LockedScope) -> Memory:
        memory = await memories.existing(caller, locked.transaction, id)
        inherited = memory.scope in (*scope.ancestors, scope)
        if memory.content.kind is not MemoryKind.PROCEDURE or not inherited:
            raise NotFound(f"No procedure of this scope or its ancestors has the id {id!r}")
        if await experience.record(locked, memory, outcome, idempotency_key):
            await events.append(locked, [(EventType.OUTCOME_RECORDED, id)])
        return memory

    return await caller.write(scope, apply), scope


async def _outcomes(caller: Caller, view: View, uids: Sequence[str]) -> dict[str, Outcomes]:
    learned, latest = generated.external_id(LEARNED), caller.tuning.experience.routine_episodes
    return await experience.outcomes(caller.database, view, uids, learned, latest)


def _external_id(caller: Caller, name: str, where: str) -> str:
    check_name(name, where, caller.limits)
    return f"procedure:{digest(name)}"
