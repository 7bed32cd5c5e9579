"""The job that has the LLM rewrite extracts and find further facts. No write ever waits for it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import httpx

from domain.core.digests import digest
from domain.core.endpoints import EndpointAway, EndpointError
from domain.documents.layers import Layers
from domain.events.events import EventType, NewEvent
from domain.knowledge.llm import pause_after
from domain.memories.writes import Write
from extraction.llm import facts, prose
from extraction.llm.client import Prompt, complete, open_client
from extraction.validators import in_voice, vetted
from graph.core.transactions import LockedScope
from graph.knowledge import judging, llm
from graph.knowledge.llm import LlmInput, LlmTask
from graph.memories.records import memory_uid
from services.knowledge.reconcile import reconcile
from services.memories.commits import apply_changes
from services.memories.storing import MemoryChanges
from services.operations.sweep import Sweep
from services.resources import Resources

_ITEMS_PER_REQUEST = 8

StoreAnswer = Callable[[LockedScope, LlmInput], Awaitable[list[NewEvent]]]
"""Stores a valid answer, given the memory as it stands under the lock."""

log = logging.getLogger(__name__)


async def any_due(resources: Resources) -> bool:
    return bool(await _due(resources, 1))


async def write_due(resources: Resources) -> str | None:
    """Returns the kind of the last error that it went on past."""
    settings, failure = resources.tuning.llm, None
    if not settings.url:
        return None
    # Loading the certificates would hold up the event loop.
    async with await asyncio.to_thread(open_client, settings) as client:
        while due := await _due(resources, settings.concurrency * _ITEMS_PER_REQUEST):
            batch = _LlmBatch(resources, client)
            async with asyncio.TaskGroup() as group:
                for item in due:
                    group.create_task(batch.attempt(item))
            failure = batch.failure or failure
    return failure


async def _due(resources: Resources, limit: int) -> list[LlmTask]:
    now = resources.clock()
    if not resources.tuning.llm.url or resources.llm_backoff.holds(now):
        return []
    return await llm.due(resources.database, limit, now)


class _LlmBatch:
    def __init__(self, resources: Resources, client: httpx.AsyncClient) -> None:
        self._resources, self._client = resources, client
        self._settings = resources.tuning.llm
        self._turn = asyncio.Semaphore(self._settings.concurrency)
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.failure: str | None = None

    async def attempt(self, item: LlmTask) -> None:
        resources, backoff = self._resources, self._resources.llm_backoff
        async with self._turn:
            if backoff.holds(resources.clock()):
                return
            try:
                await self._work(item)
            except Exception as error:
                if isinstance(error, EndpointAway):
                    backoff.failed(resources.clock(), error.retry_after)
                await self._postpone(item, error)

    async def _postpone(self, item: LlmTask, error: Exception) -> None:
        self.failure, attempts = type(error).__name__, item.attempts + 1
        given_up = attempts >= self._settings.attempts
        # Another error's message may quote a memory.
        cause = error if isinstance(error, EndpointError) else self.failure
        log.warning(
            "The LLM failed: %s. The item %s", cause, "is given up" if given_up else "waits"
        )
        at = None if given_up else self._resources.clock() + pause_after(attempts)
        await llm.schedule(self._resources.database, item, at)

    async def _work(self, item: LlmTask) -> None:
        database, settings = self._resources.database, self._settings
        material = await llm.material(database, item, settings.input_characters)
        if material is None or not (prompt := self._prompt(material)):
            await llm.schedule(database, item, None)
            return
        id = digest(item.scope.key, settings.model, prompt.messages)
        # The same text twice in a batch is asked once, and then found in the cache.
        async with self._asking[id]:
            answer = await llm.cached(database, item.scope, id)
            self._resources.metrics.llm_cache["misses" if answer is None else "hits"] += 1
            if answer is None:
                answer = await complete(self._client, settings, prompt)
                self._resources.llm_backoff.answered()
            accept = self._accept_prose if material.memory.content.hidden else self._accept_facts
            await self._store(item, material, await accept(material, prompt, answer), id, answer)

    async def _store(
        self, item: LlmTask, shown: LlmInput, change: StoreAnswer, id: str, answer: str
    ) -> None:
        async def store(locked: LockedScope) -> list[NewEvent]:
            # A source that went meanwhile takes the answer with it. A changed memory is due anew.
            current = await llm.material(locked.transaction, item, self._settings.input_characters)
            if not current or _shown_parts(current) != _shown_parts(shown):
                return []
            new_events = await change(locked, current)
            await llm.keep(locked, current.memory, id, answer)
            await llm.schedule(locked.transaction, item, None)
            return new_events

        await Sweep(self._resources, item.scope, self._resources.clock(), dry=False).commit(store)

    def _prompt(self, material: LlmInput) -> Prompt | None:
        """The prompt for a task, or None if there is nothing to ask."""
        memory, content = material.memory, material.memory.content
        if memory.expired(self._resources.clock()) or not (content.hidden or self._settings.facts):
            return None
        readable = self._resources.analyser.readable
        if not content.hidden:
            text = readable(content.text)[: self._settings.input_characters]
            return Prompt(facts.TASK, [(content.speaker, text)])
        texts = material.sources
        if material.cut or not texts:
            details = content.details
            extract = details.overview if isinstance(details, Layers) else content.text
            texts = [*texts, (None, extract)]
        texts = [(speaker, readable(text)) for speaker, text in texts]
        return Prompt(prose.task_for(content, self._resources.tuning.summaries), texts)

    async def _accept_prose(self, material: LlmInput, prompt: Prompt, answer: str) -> StoreAnswer:
        resources, analyser = self._resources, self._resources.analyser
        content = await asyncio.to_thread(
            prose.rewritten,
            material.memory.content,
            answer,
            prompt.source,
            resources.tuning.summaries,
            analyser.embedder.tokens.count,
        )
        (analysis,) = await analyser.analyse([content.analysis_input])

        async def change(locked: LockedScope, current: LlmInput) -> list[NewEvent]:
            # In place, with its id and its links, and with no revision to keep the extract.
            old, settings = current.memory, resources.tuning.memories
            write = Write(locked.scope, [old], locked.arrivals, "", locked.now, settings)
            write.rewrite(replace(old, content=content, updated_at=locked.now))
            changes = MemoryChanges.of([write], {content.analysis_input: analysis})
            new_events = await apply_changes(locked, resources, changes)
            layers = isinstance(content.details, Layers)
            return new_events if layers else [*new_events, (EventType.SUMMARISED, old.id)]

        return change

    async def _accept_facts(self, material: LlmInput, prompt: Prompt, answer: str) -> StoreAnswer:
        resources, ((speaker, text),) = self._resources, prompt.texts
        further = partial(facts.further_claims, answer, speaker, text, material.reading)
        validators = resources.analyser.validators
        reading = await asyncio.to_thread(lambda: vetted(further(), text, validators))
        reading = in_voice(reading, speaker, material.memory.content.voice)

        async def change(locked: LockedScope, current: LlmInput) -> list[NewEvent]:
            if not reading.claims:
                return []
            await llm.write_reading(locked, current.memory, reading)
            await judging.queue_successors(locked, [memory_uid(current.memory)])
            return await reconcile(locked, resources, [memory_uid(current.memory)])

        return change


def _shown_parts(material: LlmInput) -> object:
    return material.memory.content, material.reading, material.sources
