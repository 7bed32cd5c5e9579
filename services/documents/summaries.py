"""Keeps each session's generated summaries: rolling ones, and one of the whole once it closes."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.core.digests import digest
from domain.core.paging import BATCH
from domain.core.scopes import Scope
from domain.documents.summaries import Summary, runs_to_summarise
from domain.events.events import EventType, NewEvent
from domain.knowledge.timeline import Evidence
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content, Memory
from extraction.text.echoes import without_echoes
from extraction.text.extracts import extract
from graph.core.transactions import LockedScope
from graph.documents import summaries
from graph.memories import memories
from services.memories import generated
from services.memories.generated import GeneratedMemory
from services.operations.sweep import Sweep
from services.resources import Resources

_LONGEST_SPEAKER = 60
_PAST_ALL_TURNS = "~"
_ROUNDS_ON_CLOSE = 3


async def review(sweep: Sweep) -> None:
    settings = sweep.resources.tuning.summaries
    fewest = settings.messages + settings.keep_latest
    skip, taken, names = 0, BATCH, list[str]()

    async def find(locked: LockedScope) -> list[NewEvent]:
        nonlocal taken, names
        taken, names = await summaries.due(locked, fewest, skip, BATCH)
        return []

    while taken == BATCH:
        await sweep.commit(find)
        settled = [await _Summariser(sweep, name).run() for name in names]
        skip += taken if sweep.dry else settled.count(False)


async def next_due(locked: LockedScope, resources: Resources) -> datetime | None:
    return await summaries.next_due(locked)


async def summarise_closed(resources: Resources, scope: Scope, session: str) -> None:
    """Summarises a session as it closes. A long backlog is left to the light cycle."""
    sweep = Sweep(resources, scope, resources.clock(), dry=False)
    await _Summariser(sweep, session).run(_ROUNDS_ON_CLOSE)


async def summarise_all(resources: Resources, scope: Scope, session: str) -> None:
    """Summarises a whole session, including its latest turns, however few."""
    sweep = Sweep(resources, scope, resources.clock(), dry=False)
    await _Summariser(sweep, session, force=True).run()


@dataclass(frozen=True)
class _SummaryPlan:
    name: str
    sources: Sequence[Memory]
    details: Summary


class _Summariser:
    """Works in rounds: it plans under the lock, writes outside it, and stores under it again."""

    def __init__(self, sweep: Sweep, session: str, force: bool = False) -> None:
        self._sweep, self._session, self._force = sweep, session, force
        self._resources = sweep.resources
        self._settings = sweep.resources.tuning.summaries
        self._closing = f"summary/{digest(session)}"
        self._plans: list[_SummaryPlan] = []
        self._prepared: generated.PreparedMemories = []
        self._stored = 0
        self._after: str | None = None
        """How far a dry run has come, since it stores nothing."""

    async def run(self, rounds: float = float("inf")) -> bool:
        """Writes summaries for up to `rounds` rounds. False if the session is still due."""
        while rounds > 0:
            rounds -= 1
            await self._sweep.commit(self._look)
            if not self._plans:
                return True
            if self._sweep.dry:
                self._sweep.new_events[EventType.SUMMARISED] |= {
                    f"{self._sweep.scope.key} {plan.name}" for plan in self._plans
                }
                self._after = self._plans[-1].sources[-1].position
                if self._plans[-1].details.closing:
                    break
                continue
            made = await asyncio.to_thread(lambda: list(map(self._compose, self._plans)))
            self._prepared = await generated.prepare(self._resources, made)
            await self._sweep.commit(self._store)
            if not self._stored:
                break
        return False

    async def _look(self, locked: LockedScope) -> list[NewEvent]:
        backlog = await self._backlog(locked)
        self._plans = await self._plan(locked, backlog) if backlog else []
        if backlog:
            before = backlog.memories[0].position if backlog.memories else _PAST_ALL_TURNS
            await summaries.mark(locked, self._session, settled=not self._plans, before=before)
        return []

    async def _store(self, locked: LockedScope) -> list[NewEvent]:
        """Stores the summaries that are still wanted, since the turns may have changed."""
        backlog = await self._backlog(locked)
        wanted = {p.name: p.details for p in await self._plan(locked, backlog)} if backlog else {}
        fresh = [(m, a) for m, a in self._prepared if wanted.get(m.name) == m.content.details]
        stored, new_events = await generated.store(locked, self._resources, fresh)
        self._stored = len(stored)
        rolled = [m.sources[-1].position for m, _ in fresh if m.name != self._closing]
        await summaries.mark(
            locked, self._session, settled=False, through=max(rolled, default=None)
        )
        return new_events + [(EventType.SUMMARISED, memory.id) for memory in stored.values()]

    async def _backlog(self, locked: LockedScope) -> summaries.SummaryBacklog | None:
        limit = self._settings.at_once + self._settings.keep_latest + 1
        closing = generated.external_id(self._closing)
        return await summaries.backlog(locked, self._session, closing, self._after, limit)

    async def _plan(
        self, locked: LockedScope, backlog: summaries.SummaryBacklog
    ) -> list[_SummaryPlan]:
        # A closed session's last turns need no rolling summary, unless they are many.
        force = len(backlog.turns) > self._settings.at_once if backlog.closed else self._force
        runs = [
            backlog.memories[run] for run in runs_to_summarise(backlog.turns, self._settings, force)
        ]
        if runs:
            stated = await summaries.evidence_in(locked, runs, self._settings.key_facts)
            return [
                _SummaryPlan(
                    f"{self._closing}/{digest(run[0].id)}", run, self._details(run, evidence)
                )
                for run, evidence in zip(runs, stated, strict=True)
            ]
        return await self._plan_closing(locked, backlog.memories) if backlog.closed else []

    async def _plan_closing(
        self, locked: LockedScope, rest: Sequence[Memory]
    ) -> list[_SummaryPlan]:
        """Plans the closing summary from the others and the `rest` of the turns, if it is stale."""
        name = generated.external_id(self._closing)
        covering, covered = await summaries.covering(locked, self._session, name)
        if not (sources := sorted([*covering, *rest], key=lambda memory: memory.position)):
            return []
        (evidence,) = await summaries.evidence_in(locked, [sources], self._settings.key_facts)
        details = self._details(sources, evidence, closing_over=covered + len(rest))
        standing = await memories.by_external_ids(locked.transaction, locked.scope, [name])
        if any(m.content.details == details and not m.expired(locked.now) for m in standing):
            return []
        return [_SummaryPlan(self._closing, sources, details)]

    def _details(
        self, sources: Sequence[Memory], evidence: Sequence[Evidence], closing_over: int = 0
    ) -> Summary:
        inner = [(m, m.content.details) for m in sources if isinstance(m.content.details, Summary)]
        given = [f for m, details in inner if not m.content.hidden for f in details.key_facts]
        facts = dict.fromkeys([*given, *(_key_fact(each) for each in evidence if not each.by_llm)])
        return Summary(
            closing=bool(closing_over),
            messages=closing_over or len(sources),
            since=min([sources[0].content.at, *(d.since for _, d in inner if d.since)]),
            key_facts=tuple(facts)[: self._settings.key_facts],
            source_hash=digest([(m.id, m.content.speaker, m.content.text) for m in sources]),
        )

    def _compose(self, plan: _SummaryPlan) -> GeneratedMemory:
        settings = self._settings
        tokens = settings.closing_tokens if plan.details.closing else settings.tokens
        parts = [part for source in plan.sources for part in _parts_of(source.content)]
        content = Content(
            text=extract(parts, tokens, self._resources.analyser.embedder.tokens.count),
            kind=MemoryKind.SUMMARY,
            at=plan.sources[-1].content.at,
            session=self._session,
            details=plan.details,
            author=Author.RULES,
        )
        return GeneratedMemory(name=plan.name, content=content, sources=plan.sources)


def _parts_of(content: Content) -> list[tuple[str | None, str]]:
    """Splits an extract by speaker, so that no sentence loses its own."""
    if content.author is not Author.RULES:
        return [(content.speaker, without_echoes(content.text))]
    lines = [line.partition(": ") for line in content.text.splitlines() if line.strip()]
    return [
        (head, said) if said and len(head) <= _LONGEST_SPEAKER else (None, head + colon + said)
        for head, colon, said in lines
    ]


def _key_fact(evidence: Evidence) -> str:
    """Words a fact as one source did, so that nothing of another outlives its erasure."""
    predicate = evidence.predicate.replace("_", " ")
    fact = f"{evidence.subject} {predicate} {evidence.object}"
    return f"Not so: {fact}" if evidence.negated else fact
