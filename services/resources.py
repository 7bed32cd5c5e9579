"""What use cases work with, and on whose behalf."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from domain.core.calendars import Calendar
from domain.core.clock import Clock
from domain.core.errors import InvalidInput
from domain.core.keys import Key
from domain.core.limits import Limits
from domain.core.paging import PageRequest
from domain.core.scopes import Reach, Scope, View
from domain.knowledge.llm import Backoff
from domain.memories.memories import Memory, position_at
from domain.memories.writes import Write
from domain.tuning import FeatureSettings
from extraction.analyser import Analyser
from graph.core.database import Database
from graph.core.transactions import LockedScope, write_scope
from graph.knowledge import vocabulary
from graph.memories import rereading, store
from graph.operations import indexes, migrations
from services.core.admission import Admission
from services.core.bookmarks import Bookmarks
from services.core.metrics import Metrics
from services.events.hub import SubscriptionHub
from services.knowledge.judging_queue import JudgingQueue
from services.memories.group_commit import GroupCommitter
from services.memories.redaction import Redactor
from services.recall.common_speakers import CommonSpeakers

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Resources:
    database: Database
    analyser: Analyser
    slot: store.VectorIndex
    limits: Limits
    tuning: FeatureSettings
    clock: Clock
    hub: SubscriptionHub
    admission: Admission
    bookmarks: Bookmarks = field(default_factory=Bookmarks)
    group_commits: GroupCommitter = field(default_factory=GroupCommitter)
    judging_queue: JudgingQueue = field(default_factory=JudgingQueue)
    common_speakers: CommonSpeakers = field(default_factory=CommonSpeakers)
    llm_backoff: Backoff = field(default_factory=Backoff)
    metrics: Metrics = field(default_factory=Metrics)

    @classmethod
    def of(
        cls,
        database: Database,
        analyser: Analyser,
        slot: store.VectorIndex,
        limits: Limits,
        tuning: FeatureSettings,
        clock: Clock,
    ) -> "Resources":
        hub, admission = SubscriptionHub(database, tuning.events, clock), Admission(limits, clock)
        return cls(database, analyser, slot, limits, tuning, clock, hub, admission)

    def queue_depths(self) -> dict[str, int]:
        admission = self.admission
        return {
            "key_checks": admission.key_checks.taken,
            "operations": admission.operations.taken,
            "operations_waiting": admission.operations.waiting,
            "subscriptions": admission.subscribers.taken,
            **self.analyser.queue_depths(),
        }

    @property
    def extractor(self) -> str:
        return self.analyser.fingerprint

    def mark_of_judging(self) -> list[str]:
        """A mark that says that this server is judging, and since when."""
        return [self.hub.replica, position_at(self.clock())]


async def open_resources(
    database: Database, analyser: Analyser, limits: Limits, tuning: FeatureSettings, clock: Clock
) -> Resources:
    """Migrates the database, and makes the analyser's embedder the store's."""
    await migrations.migrate(database)
    # A start that changes nothing only reads, since a cold Neo4j plans each write for a second.
    embedder, state = analyser.embedder.identity, await store.read_state(database)
    if state.embedder == embedder and await indexes.all_online(database, state):
        slot, replaced = store.VectorIndex.among(state.fingerprints, embedder.fingerprint), None
    else:
        await indexes.repair(database, state, await indexes.broken(database, state))
        slot, replaced = await store.adopt_embedder(database, embedder)
    if replaced:
        log.warning(
            "The embedder changed from %s to %s. Memories are being embedded again, "
            "and each is found only by keyword until its turn.",
            replaced,
            embedder.name,
        )
    extractor = analyser.fingerprint
    if state.extractor != extractor and await rereading.adopt_extractor(database, extractor):
        log.warning("The extractor changed. Memories are being read again.")
    return Resources.of(database, analyser, slot, limits, tuning, clock)


@dataclass(frozen=True)
class Caller:
    """One authenticated operation."""

    resources: Resources
    key: Key
    calendar: Calendar = field(default_factory=Calendar)
    """What the call itself says."""
    calendars: bool = True
    """False if its tenant is known to have set none."""

    @property
    def database(self) -> Database:
        return self.resources.database

    @property
    def limits(self) -> Limits:
        return self.resources.limits

    @property
    def tuning(self) -> FeatureSettings:
        return self.resources.tuning

    @property
    def now(self) -> datetime:
        return self.resources.clock()

    def reading(self, path: str | None, reach: Reach) -> View:
        return self.key.reading(path, reach, self.limits)

    async def judged(self, view: View) -> None:
        """Waits for the judge to finish the short writes that this server has acknowledged."""
        await self.resources.judging_queue.finished(view)

    def writing(self, path: str | None) -> Scope:
        return self.key.writing(path, self.limits)

    def changing(self, path: str | None, reach: Reach, what: str) -> View:
        """The view of a write that takes a reach. `what` names the write in a refusal."""
        self.writing(path)
        if reach.upward:
            raise InvalidInput(f"{what} never reaches an ancestor; reach must be SCOPE or SUBTREE")
        return self.reading(path, reach)

    async def calendar_in(self, scope: Scope) -> Calendar:
        stored = await vocabulary.in_force(self.database, scope) if self.calendars else Calendar()
        return self.calendar.over(stored)

    async def calendar_at(self, path: str | None) -> Calendar:
        return await self.calendar_in(self.reading(path, Reach.SCOPE).scope)

    def window(self, listing: str, first: int, after: str | None) -> PageRequest:
        return PageRequest.of(listing, first, after, self.limits)

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.resources.analyser.redacts)

    def planning(self, scope: Scope, known: Sequence[Memory], arrivals: int) -> Write:
        return Write(scope, known, arrivals, self.key.id, self.now, self.tuning.memories)

    async def write(self, scope: Scope, work: Callable[[LockedScope], Awaitable[T]]) -> T:
        return await write_scope(self.database, scope, self.resources.clock, work)
