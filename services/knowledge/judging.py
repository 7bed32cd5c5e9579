"""Has the judge of changes compare memories with those before them, after their commit."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from domain.core.errors import Unauthenticated, Unavailable
from domain.core.scopes import Scope
from domain.events.events import NewEvent
from domain.knowledge.changes import (
    MARKING,
    MARKING_A_CORRECTION,
    ORDERING,
    Replacement,
    Statement,
    without,
)
from extraction.changes.judge import ALIKE, LEAST_COSINE, ChangeJudge, Neighbour, ScoredChange
from extraction.changes.replacements import replacement_of, says_more
from extraction.text.terms import content_terms_of
from graph.core.transactions import LockedScope
from graph.knowledge import judging
from graph.knowledge.judging import NEAREST, DueMemory, Judgement, NearbyStatements
from graph.memories.records import memory_uid
from services.knowledge.changes import follow_replacements
from services.operations.sweep import Sweep
from services.resources import Resources

_BATCH = 48
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=10)
_MOST_NARROWINGS = 4

log = logging.getLogger(__name__)


async def judge_oldest(resources: Resources, scope: Scope) -> int:
    """Judges one batch of the scope's queue. Returns how many memories it took."""
    busy, now = resources.judging_queue.busy, resources.clock()
    uids = await judging.oldest_due(resources.database, scope, busy, _BATCH, now)
    await judge_memories(resources, scope, uids)
    return len(uids)


async def judge_memories(resources: Resources, scope: Scope, uids: Sequence[str]) -> list[str]:
    """Returns the later memories that must now be judged again. Those that fail stay pending."""
    if not (due := await judging.read_due(resources.database, scope, uids)):
        return []
    if not (judge := resources.analyser.judge):
        # They were queued by a server that had one.
        await Sweep(resources, scope, resources.clock(), dry=False).commit(partial(_unqueue, uids))
        return []
    try:
        return await _JudgingBatch(resources, judge, scope).judge(due)
    except Exception as error:
        # A failure of all isn't tried again for each.
        if len(due) > 1 and not isinstance(error, Unavailable | Unauthenticated):
            again = [await judge_memories(resources, scope, [memory_uid(e.memory)]) for e in due]
            return [uid for each in again for uid in each]
        resources.analyser.failures["judge"] += 1
        # Only the type, because a model's message may quote the text.
        log.warning("The judge failed (%s); the memory stays pending", type(error).__name__)
        log.debug("Its failure", exc_info=error)
        now = resources.clock()
        waited = now - max(each.memory.updated_at for each in due)
        pause = min(max(waited, _FIRST_PAUSE), _LONGEST_PAUSE)
        await judging.postpone(resources.database, uids, now + pause)
        return []


async def _unqueue(uids: Sequence[str], locked: LockedScope) -> list[NewEvent]:
    await locked.run_one(judging.queue(locked, dict.fromkeys(uids, False), new=()))
    return []


class _JudgingBatch:
    """The models work outside the scope's lock, between two short transactions."""

    def __init__(self, resources: Resources, judge: ChangeJudge, scope: Scope) -> None:
        self._resources, self._judge, self._scope = resources, judge, scope
        self._database, self._now = resources.database, resources.clock()
        self._mark = resources.mark_of_judging()

    async def judge(self, due: Sequence[DueMemory]) -> list[str]:
        uids = [memory_uid(each.memory) for each in due]
        # Statements are stored before any is searched for, so two servers can't miss each other's.
        out_of_order = await self._store_statements([each for each in due if not each.matched])
        found, later = await asyncio.gather(
            judging.nearby(self._database, self._scope, uids, LEAST_COSINE / 2, self._now),
            judging.later_in_reach(self._database, self._scope, out_of_order, LEAST_COSINE),
        )
        compared = await asyncio.gather(*map(self._compare, found))
        judgements = await self._judgements([each for scored, _ in compared for each in scored])
        bars = {each.statement: bar for each, (_, bar) in zip(found, compared, strict=True)}
        again = [uid for uid in later if uid not in uids]

        async def write(locked: LockedScope) -> list[NewEvent]:
            affected = await judging.write_judgements(
                locked, due, judgements, bars, again, self._mark
            )
            return await follow_replacements(locked, self._resources, affected)

        await Sweep(self._resources, self._scope, self._resources.clock(), dry=False).commit(write)
        return again

    async def _store_statements(self, due: Sequence[DueMemory]) -> list[str]:
        """Returns the memories that were said before one that was judged already."""
        if not due:
            return []
        readable = self._resources.analyser.readable
        contents = await asyncio.to_thread(
            lambda: [replace(e.memory.content, text=readable(e.memory.content.text)) for e in due]
        )
        found = await self._judge.match(contents)
        latest = ""

        async def write(locked: LockedScope) -> list[NewEvent]:
            nonlocal latest
            latest = await judging.write_statements(locked, list(zip(due, found, strict=True)))
            return []

        await Sweep(self._resources, self._scope, self._resources.clock(), dry=False).commit(write)
        return [memory_uid(each.memory) for each in due if each.memory.position < latest]

    async def _compare(self, nearby: NearbyStatements) -> tuple[list[ScoredChange], float]:
        later, nearest, found = nearby.statement, dict(nearby.nearest), nearby.nearest
        # Many values of one thing fill the search, and the one that matters is the latest.
        for _ in range(_MOST_NARROWINGS):
            if sum(cosine >= ALIKE for _, cosine in found) < NEAREST * 3 // 4:
                break
            since = max(statement.position for statement, cosine in found if cosine >= ALIKE)
            found = await judging.nearby_since(
                self._database, self._scope, later, since, ALIKE, self._now
            )
            nearest.update(found)
        neighbours = [Neighbour(*each) for each in nearest.items()]
        return await self._judge.compare(later, neighbours, nearby.previous)

    async def _judgements(self, scored: Collection[ScoredChange]) -> list[Judgement]:
        """A judgement for each pair of memories in which the judge saw some sign of a change."""
        by_pair: dict[tuple[str, str], list[ScoredChange]] = defaultdict(list)
        for each in sorted(scored, key=lambda each: (-each.confidence, each.earlier.start)):
            if each.confidence >= ORDERING:
                by_pair[each.earlier.memory, each.later.memory].append(each)
        earlier = await judging.read_replaced(self._database, {uid for uid, _ in by_pair})

        async def judgement(pairs: list[ScoredChange]) -> Judgement:
            surest, (text, claims) = pairs[0], earlier[pairs[0].earlier.memory]
            if strong := [each for each in pairs if each.confidence >= _bar_for(each.later)]:
                replacement = await replacement_of(self._judge, strong, text, claims)
            else:
                outdated = (surest.earlier.text,)
                partial = says_more(without(text, outdated))
                replacement = Replacement(
                    earlier=outdated, later=surest.later.text, partial=partial
                )
            terms = content_terms_of(" ".join([*replacement.earlier, replacement.later]))
            return Judgement(*surest, bool(strong), replace(replacement, terms=tuple(terms)))

        alive = [pairs for (uid, _), pairs in by_pair.items() if uid in earlier]
        return await asyncio.gather(*map(judgement, alive))


def _bar_for(later: Statement) -> float:
    return MARKING_A_CORRECTION if later.corrects else MARKING
