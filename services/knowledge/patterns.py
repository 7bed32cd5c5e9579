"""Distils patterns from the sentences that memories repeat and no rule understood."""

import asyncio
import logging
from collections.abc import Collection, Sequence

from domain.core.paging import BATCH
from domain.events.events import EventType, NewEvent
from domain.knowledge.claims import Claim
from domain.knowledge.consolidation import Sentence, SentenceIndex, StatedFact, of_age_at
from domain.knowledge.readings import Extraction
from domain.knowledge.vocabulary import Vocabulary
from extraction.text.patterns import sentences_in
from extraction.text.terms import content_terms_of
from extraction.validators import vetted
from graph.core.transactions import LockedScope
from graph.knowledge import patterns, vocabulary
from graph.knowledge.patterns import PatternSource
from services.knowledge import consolidation
from services.knowledge.reconcile import reconcile
from services.operations.sweep import Sweep
from services.resources import Resources

Repeats = dict[str, dict[str, Claim]]
"""Distilled claims, by their source and then by their sentence."""

log = logging.getLogger(__name__)


async def distil_patterns(sweep: Sweep) -> None:
    settings = sweep.resources.tuning.consolidation
    # A dry run must recall what its earlier batches found, or it would count a pattern twice.
    rolled_back: Repeats = {}

    async def batch(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        due = await patterns.due(locked, skip, BATCH)
        if not due:
            return 0, []
        of_age = {uid: of_age_at(said, settings) for uid, said in due.items()}
        await patterns.schedule(
            locked, {uid: at if at > locked.now else None for uid, at in of_age.items()}
        )
        search = _RepeatSearch(locked, sweep.resources, rolled_back if sweep.dry else {})
        return len(due), await search.distil(due)

    await sweep.drain(batch)


async def drop_unfounded(
    locked: LockedScope, resources: Resources, uids: Sequence[str]
) -> list[str]:
    """Takes these out of patterns that today's rules don't find. Returns those that had any."""
    settings, kept = resources.tuning.consolidation, {}
    for each in await patterns.read(locked, uids, settings):
        if each.repeats:
            text = resources.analyser.readable(each.text)
            found = sentences_in(each.uid, text, each.speaker, each.voice, each.reading, 0)
            texts = {sentence.text for sentence in found}
            kept[each.uid] = [claim for claim in each.repeats if claim.object.name in texts]
    if kept:
        await patterns.write(locked, kept)
    return list(kept)


class _RepeatSearch:
    """One batch's look for repeats, with the memories that it has read so far."""

    def __init__(self, locked: LockedScope, resources: Resources, repeats: Repeats) -> None:
        self._locked = locked
        self._resources = resources
        self._settings = resources.tuning.consolidation
        self._repeats = repeats
        self._sentences: dict[str, list[Sentence]] = {}

    async def distil(self, due: Collection[str]) -> list[NewEvent]:
        locked, settings = self._locked, self._settings
        found = await self._patterns(due)
        if not found:
            return []
        terms = vocabulary.at_lock(locked)
        covered = await self._covered(found, terms)
        found = {sentence: key for sentence, key in found.items() if key not in covered}
        for sentence, key in found.items():
            self._repeats[sentence.source].setdefault(sentence.text, sentence.claim(key, settings))
        sources = {sentence.source for sentence in found}
        await patterns.write(locked, {uid: list(self._repeats[uid].values()) for uid in sources})
        new_events = await reconcile(locked, self._resources, sources)
        # Here, since a dry run's later steps won't find these facts.
        formed = [id for type, id in new_events if type is EventType.FACT_FORMED]
        new_events += await consolidation.mark_distilled(locked, settings, formed)
        return new_events + await consolidation.write_confidence(locked, settings, formed)

    async def _patterns(self, due: Collection[str]) -> dict[Sentence, str]:
        await self._read(due)
        seeds = [sentence for uid in due for sentence in self._sentences[uid]]
        if not seeds:
            return {}
        index = await self._index_around(seeds)
        # An older sentence may be the one in the middle, which two others repeat.
        near = await asyncio.to_thread(
            lambda: {each: None for seed in seeds for each in index.repeats_of(seed)}
        )
        if older := [sentence for sentence in near if sentence.source not in due]:
            index = await self._index_around(older)
        known = {
            sentence: claim.object.key
            for uid, sentences in self._sentences.items()
            for sentence in sentences
            if (claim := self._repeats[uid].get(sentence.text))
        }
        return await asyncio.to_thread(index.patterns, [*seeds, *older], known, self._locked.hash)

    async def _index_around(self, sentences: Sequence[Sentence]) -> SentenceIndex:
        await self._read(await patterns.sharing_terms(self._locked, sentences, self._settings))
        return SentenceIndex((s for each in self._sentences.values() for s in each), self._settings)

    async def _read(self, uids: Collection[str]) -> None:
        unread = [uid for uid in uids if uid not in self._sentences]
        self._sentences |= {uid: [] for uid in unread}
        memories = await patterns.read(self._locked, unread, self._settings)
        for memory in memories:
            self._repeats.setdefault(memory.uid, {c.object.name: c for c in memory.repeats})
        self._sentences |= await asyncio.to_thread(
            lambda: {memory.uid: self._sentences_of(memory) for memory in memories}
        )

    def _sentences_of(self, memory: PatternSource) -> list[Sentence]:
        found = sentences_in(
            memory.uid,
            self._resources.analyser.readable(memory.text),
            memory.speaker,
            memory.voice,
            memory.reading,
            self._settings.min_terms,
        )
        return [sentence for sentence in found if self._allowed(sentence)]

    def _allowed(self, sentence: Sentence) -> bool:
        """What a validator vetoes must not come back as a pattern."""
        reading = Extraction(claims=(sentence.claim("", self._settings),))
        try:
            return bool(vetted(reading, sentence.text, self._resources.analyser.validators).claims)
        except Exception as error:
            log.warning("A validator failed (%s); a sentence is left out", type(error).__name__)
            return False

    async def _covered(self, found: dict[Sentence, str], terms: Vocabulary) -> set[str]:
        """The patterns that would only copy a fact, and could never be superseded as it can."""
        facts = await patterns.facts_about(self._locked, {each.subject.key for each in found})
        held = {
            key: [
                StatedFact(
                    frozenset(content_terms_of(object)),
                    frozenset(stems.split()),
                    bool((known := terms.predicate(predicate)) and known.single),
                )
                for predicate, object, stems in rows
            ]
            for key, rows in facts.items()
        }
        return {
            key
            for sentence, key in found.items()
            if any(fact.covers(sentence) for fact in held.get(sentence.subject.key, ()))
        }
