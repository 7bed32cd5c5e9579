# Written by scripts/write_client.py from schema.graphql. Don't edit it.
"""A method for each field of the API. schema.graphql describes each argument."""
# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Unpack

from synaptome_client._async.base import AsyncBase
from synaptome_client._async.pages import AsyncPages
from synaptome_client._async.subscription import AsyncSubscription
from synaptome_client._generated.enums import (
    AssociationKind,
    DateOrder,
    Effort,
    EntryType,
    FactType,
    Layer,
    LineageDirection,
    LinkRelation,
    MaintenanceCycle,
    MemoryKind,
    MemoryOrder,
    Outcome,
    Reach,
    ScratchpadEntryKind,
    SessionState,
    TemporalFactType,
    TextRole,
    Verdict,
)
from synaptome_client._generated.inputs import (
    ChangeInput,
    DocumentFields,
    EpisodeInput,
    EventFilter,
    FactFields,
    FactInput,
    ImportRecordInput,
    KeyInput,
    MemoryFilter,
    MemoryPatch,
    MessageInput,
    ProcedureFields,
    RecallOptions,
    RetentionRulesInput,
    ScratchpadEntryInput,
    SummaryFields,
    TaskPatch,
)
from synaptome_client._generated.results import (
    Activation,
    Association,
    Calendar,
    Checkpoint,
    Community,
    ConsolidationReport,
    Context,
    Embedder,
    Entity,
    EntityPatternResult,
    Entry,
    EntryHit,
    Episode,
    EpisodeHit,
    EpisodeSummary,
    EraseResult,
    Event,
    Extractor,
    Fact,
    FactStats,
    FactTraversal,
    FeedbackResult,
    GraphStats,
    Import,
    ImportResult,
    Index,
    Job,
    Key,
    LearningStats,
    Lineage,
    Link,
    LinkCount,
    MaintenanceReport,
    Memory,
    NewKey,
    Predicate,
    Procedure,
    ProcedureHit,
    Profile,
    PruneResult,
    Recall,
    Reflection,
    RememberResult,
    RetentionPolicy,
    RootCause,
    Scope,
    ScratchpadEntry,
    Session,
    SessionSummary,
    SessionSummaryConnection,
    Slot,
    Stats,
    StorageStats,
    SummarySearch,
    Task,
    TemporalFact,
    UndoImportResult,
    VerificationReport,
    Vocabulary,
)


class AsyncApi(AsyncBase):
    def associations(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        entity: str | None = None,
        memory_id: str | None = None,
        kinds: Sequence[AssociationKind] | None = None,
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[Association]:
        """Hebbian edges, strongest first."""
        return self._list("query associations", Association, locals())

    def checkpoints(
        self,
        *,
        scope: str | None = None,
        session: str | None = None,
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[Checkpoint]:
        """A working memory's checkpoints, the latest first."""
        return self._list("query checkpoints", Checkpoint, locals())

    def communities(
        self,
        *,
        scope: str | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Community]:
        """A scope's communities as the last heavy cycle found them, the largest first."""
        return self._list("query communities", Community, locals())

    async def consolidation_report(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        since: datetime | str | None = None,
        before: datetime | str | None = None,
        limit: int = 20,
    ) -> ConsolidationReport:
        """What strengthened, faded, formed or went, as far back as the log is kept."""
        return await self._call("query consolidationReport", ConsolidationReport, locals())

    async def context(
        self,
        query: str,
        *,
        scope: str | None = None,
        max_tokens: int = 1000,
        effort: Effort = "FAST",
        reach: Reach = "ANCESTORS",
        filter: MemoryFilter | None = None,
        min_score: float = 0.15,
        include: Sequence[str] = (),
    ) -> Context:
        """What an agent should know for this query, as text ready for a prompt. Reading changes no
        weight."""
        return await self._call("query context", Context, locals())

    async def current_key(self) -> Key:
        """The key that this request was made with."""
        return await self._call("query currentKey", Key, locals())

    async def embed(self, texts: Sequence[str], *, role: TextRole = "PASSAGE") -> list[list[float]]:
        """A unit vector for each text, from as much of it as the model reads."""
        return await self._call("query embed", list[list[float]], locals())

    async def embedder(self, *, include: Sequence[str] = ()) -> Embedder:
        """The embedder in use."""
        return await self._call("query embedder", Embedder, locals())

    def entities(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        name: str | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Entity]:
        """Entities by name."""
        return self._list("query entities", Entity, locals())

    def entries(
        self,
        *,
        uri: str = "",
        scope: str | None = None,
        recursive: bool = False,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Entry]:
        """What is in a folder: its folders, and then the rest, each by name."""
        return self._list("query entries", Entry, locals())

    async def entry(
        self, uri: str, *, scope: str | None = None, include: Sequence[str] = ()
    ) -> Entry | None:
        """What a URI names. Null if nothing. Its text is read only if you select it."""
        return await self._call("query entry", Entry | None, locals())

    async def episode_summary(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: MemoryFilter | None = None,
        limit: int = 10,
    ) -> EpisodeSummary:
        """The outcomes, costs, actions and lessons of the episodes that match."""
        return await self._call("query episodeSummary", EpisodeSummary, locals())

    def episodes(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: MemoryFilter | None = None,
        order: MemoryOrder = "NEWEST_FIRST",
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Episode]:
        """Episodes, by when they happened. `filter` has task types, outcomes and a period."""
        return self._list("query episodes", Episode, locals())

    async def event_cursor(self) -> str:
        """The end of the log. As `after`, it gives every event from now on, and no other."""
        return await self._call("query eventCursor", str, locals())

    def events(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: EventFilter | None = None,
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[Event]:
        """Changes in the order of their commits. A cursor resumes without gaps, or fails with
        CURSOR_EXPIRED."""
        return self._list("query events", Event, locals())

    async def extractor(self, *, include: Sequence[str] = ()) -> Extractor:
        """The extractor in use."""
        return await self._call("query extractor", Extractor, locals())

    async def fact(self, id: str, *, include: Sequence[str] = ()) -> Fact | None:
        """Null when it doesn't exist or the key may not see it."""
        return await self._call("query fact", Fact | None, locals())

    async def fact_stats(self, *, scope: str | None = None, reach: Reach = "SCOPE") -> FactStats:
        """Counts of facts."""
        return await self._call("query factStats", FactStats, locals())

    def facts(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        subject: str | None = None,
        entity: str | None = None,
        query: str | None = None,
        predicates: Sequence[str] | None = None,
        types: Sequence[FactType] | None = None,
        as_of: datetime | str | None = None,
        known_at: datetime | str | None = None,
        history: bool = False,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Fact]:
        """The facts that hold at `asOf`, oldest first. With ancestors in reach, an inner fact
        shadows an outer one, unless the outer one is authoritative."""
        return self._list("query facts", Fact, locals())

    async def graph_stats(self, *, scope: str | None = None, reach: Reach = "SCOPE") -> GraphStats:
        """Counts of edges, entities and tiers."""
        return await self._call("query graphStats", GraphStats, locals())

    async def import_by_id(self, id: str) -> Import | None:
        """Null when it doesn't exist, or is outside the key's own scope and those below."""
        return await self._call("query importById", Import | None, locals())

    def imports(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[Import]:
        """The imports that have not been undone, the latest first."""
        return self._list("query imports", Import, locals())

    async def indexes(self) -> list[Index]:
        """The indexes and constraints. They serve all tenants, and show nothing of any."""
        return await self._call("query indexes", list[Index], locals())

    async def jobs(self) -> list[Job]:
        """The background jobs. They serve all tenants, and show nothing of any."""
        return await self._call("query jobs", list[Job], locals())

    def keys(self, *, page_size: int = 100, after: str | None = None) -> AsyncPages[Key]:
        """The tenant's keys that are no wider than the calling one, by id."""
        return self._list("query keys", Key, locals())

    async def learning_stats(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        since: datetime | str | None = None,
        before: datetime | str | None = None,
    ) -> LearningStats:
        """Counts of events, as far back as the log is kept."""
        return await self._call("query learningStats", LearningStats, locals())

    async def lineage(
        self,
        id: str,
        *,
        direction: LineageDirection = "BOTH",
        depth: int = 5,
        limit: int = 20,
        include: Sequence[str] = (),
    ) -> Lineage:
        """Traces a memory's causes or effects."""
        return await self._call("query lineage", Lineage, locals())

    async def lineage_stats(
        self, *, scope: str | None = None, reach: Reach = "SCOPE"
    ) -> list[LinkCount]:
        """Counts of links."""
        return await self._call("query lineageStats", list[LinkCount], locals())

    def memories(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: MemoryFilter | None = None,
        order: MemoryOrder = "NEWEST_FIRST",
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Memory]:
        """Memories, archived or not, by when they were said or by their strength."""
        return self._list("query memories", Memory, locals())

    async def memory(
        self,
        id: str | None = None,
        *,
        external_id: str | None = None,
        scope: str | None = None,
        include: Sequence[str] = (),
    ) -> Memory | None:
        """One memory, by `id` or by `externalId`. Null when it doesn't exist or the key may not see
        it."""
        return await self._call("query memory", Memory | None, locals())

    async def preview_import(
        self,
        records: Sequence[ImportRecordInput],
        *,
        scope: str | None = None,
        restore_erased: bool = False,
    ) -> ImportResult:
        """What `importMemories` would do with these records."""
        return await self._call("query previewImport", ImportResult, locals())

    async def procedure(
        self, name: str, *, scope: str | None = None, include: Sequence[str] = ()
    ) -> Procedure | None:
        """The procedure that was saved in this scope under this name, or null."""
        return await self._call("query procedure", Procedure | None, locals())

    def procedures(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: MemoryFilter | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Procedure]:
        """Saved and learned procedures, the newest first."""
        return self._list("query procedures", Procedure, locals())

    async def profile(
        self,
        *,
        name: str = "user",
        scope: str | None = None,
        reach: Reach = "ANCESTORS",
        limit: int = 20,
        include: Sequence[str] = (),
    ) -> Profile | None:
        """A person's profile, read from the facts that hold. Null if nothing names them."""
        return await self._call("query profile", Profile | None, locals())

    async def recall(
        self,
        query: str,
        *,
        scope: str | None = None,
        limit: int = 10,
        effort: Effort = "FAST",
        reach: Reach = "ANCESTORS",
        filter: MemoryFilter | None = None,
        min_score: float = 0,
        options: RecallOptions | None = None,
        track: bool = False,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> Recall:
        """Best first. Reading changes no weight."""
        return await self._call("query recall", Recall, locals())

    async def reflect(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        filter: MemoryFilter | None = None,
        limit: int = 20,
        include: Sequence[str] = (),
    ) -> Reflection:
        """What goes with success and failure, what recurs and what changed. `filter` gives the task
        types and the period."""
        return await self._call("query reflect", Reflection, locals())

    async def retention_policies(self, *, scope: str | None = None) -> list[RetentionPolicy]:
        """The retention policies in force in a scope. With none, everything is kept."""
        return await self._call("query retentionPolicies", list[RetentionPolicy], locals())

    async def root_cause(self, id: str, *, include: Sequence[str] = ()) -> RootCause | None:
        """Follows the surest cause back as far as it goes. Null when there is none."""
        return await self._call("query rootCause", RootCause | None, locals())

    def scopes(
        self, *, scope: str | None = None, page_size: int = 100, after: str | None = None
    ) -> AsyncPages[Scope]:
        """A scope and those below it, parents first."""
        return self._list("query scopes", Scope, locals())

    def scratchpad(
        self,
        *,
        scope: str | None = None,
        session: str | None = None,
        kinds: Sequence[ScratchpadEntryKind] | None = None,
        newest_first: bool = False,
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[ScratchpadEntry]:
        """A working memory's scratchpad, the oldest entry first."""
        return self._list("query scratchpad", ScratchpadEntry, locals())

    async def search_entries(
        self,
        query: str,
        *,
        scope: str | None = None,
        under: str = "",
        layer: Layer = "ABSTRACT",
        types: Sequence[EntryType] | None = None,
        limit: int = 10,
        reach: Reach = "ANCESTORS",
        min_score: float = 0,
        effort: Effort = "FAST",
        include: Sequence[str] = (),
    ) -> list[EntryHit]:
        """Whole documents and sessions, best first, by their abstracts and their passages."""
        return await self._call("query searchEntries", list[EntryHit], locals())

    async def search_episodes(
        self,
        query: str,
        *,
        scope: str | None = None,
        reach: Reach = "ANCESTORS",
        filter: MemoryFilter | None = None,
        limit: int = 10,
        min_score: float = 0,
        recency_half_life_days: float | None = None,
        include: Sequence[str] = (),
    ) -> list[EpisodeHit]:
        """A recall among episodes, best first."""
        return await self._call("query searchEpisodes", list[EpisodeHit], locals())

    async def search_procedures(
        self,
        query: str,
        *,
        scope: str | None = None,
        reach: Reach = "ANCESTORS",
        filter: MemoryFilter | None = None,
        limit: int = 5,
        min_fit: float = 0,
        include: Sequence[str] = (),
    ) -> list[ProcedureHit]:
        """Best first, by how well they fit and how reliable they have been."""
        return await self._call("query searchProcedures", list[ProcedureHit], locals())

    async def search_summaries(
        self,
        query: str,
        *,
        scope: str | None = None,
        except_session: str | None = None,
        reach: Reach = "ANCESTORS",
        limit: int = 5,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> SummarySearch:
        """Recalls summaries, across sessions."""
        return await self._call("query searchSummaries", SummarySearch, locals())

    async def session(
        self, name: str, *, scope: str | None = None, include: Sequence[str] = ()
    ) -> Session | None:
        """Null if the scope has no such session."""
        return await self._call("query session", Session | None, locals())

    def sessions(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        states: Sequence[SessionState] | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[Session]:
        """Sessions, the newest first."""
        return self._list("query sessions", Session, locals())

    async def slot(
        self, key: str, *, scope: str | None = None, session: str | None = None
    ) -> Slot | None:
        """Working memory. Null when unset or expired."""
        return await self._call("query slot", Slot | None, locals())

    def slots(
        self,
        *,
        scope: str | None = None,
        session: str | None = None,
        prefix: str = "",
        page_size: int = 100,
        after: str | None = None,
    ) -> AsyncPages[Slot]:
        """Slots, in the order of their keys."""
        return self._list("query slots", Slot, locals())

    async def stats(self, *, scope: str | None = None, reach: Reach = "SCOPE") -> Stats:
        """Counts of what is stored."""
        return await self._call("query stats", Stats, locals())

    async def storage_stats(
        self, *, scope: str | None = None, reach: Reach = "SCOPE"
    ) -> StorageStats:
        """What is stored, and what the heavy cycle's last check of it found."""
        return await self._call("query storageStats", StorageStats, locals())

    def summaries(
        self,
        session: str,
        *,
        scope: str | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[SessionSummary]:
        """A session's summaries, generated or stored, the latest first."""
        return self._list("query summaries", SessionSummary, locals())

    async def task(self, *, scope: str | None = None, session: str | None = None) -> Task | None:
        """A working memory's task. Null if it has none."""
        return await self._call("query task", Task | None, locals())

    def temporal_facts(
        self,
        *,
        scope: str | None = None,
        reach: Reach | None = None,
        query: str | None = None,
        entity: str | None = None,
        keywords: str | None = None,
        types: Sequence[TemporalFactType] | None = None,
        since: date | str | None = None,
        before: date | str | None = None,
        page_size: int = 100,
        after: str | None = None,
        include: Sequence[str] = (),
    ) -> AsyncPages[TemporalFact]:
        """Events, the earliest first, so `entity` gives that entity's timeline. Given a question
        such as 'When did Ana adopt the cat?', the best answer comes first."""
        return self._list("query temporalFacts", TemporalFact, locals())

    async def traverse_facts(
        self,
        query: str,
        *,
        scope: str | None = None,
        reach: Reach = "ANCESTORS",
        hops: int = 2,
        predicates: Sequence[str] | None = None,
        as_of: datetime | str | None = None,
        limit: int = 20,
        include: Sequence[str] = (),
    ) -> FactTraversal:
        """Walks the facts breadth first, from the entities that a query names."""
        return await self._call("query traverseFacts", FactTraversal, locals())

    async def verify(
        self, *, scope: str | None = None, reach: Reach = "SCOPE"
    ) -> VerificationReport:
        """Checks that every memory can be found and that nothing dangles. It reads them all."""
        return await self._call("query verify", VerificationReport, locals())

    async def vocabulary(self, *, scope: str | None = None) -> Vocabulary:
        """A scope's entity patterns, predicates and calendar."""
        return await self._call("query vocabulary", Vocabulary, locals())

    async def add_entity_pattern(
        self, pattern: str, type: str, *, scope: str | None = None
    ) -> EntityPatternResult:
        """Makes what a pattern matches an entity, in a scope and below it."""
        return await self._call("mutation addEntityPattern", EntityPatternResult, locals())

    async def add_link(
        self, source_id: str, relation: LinkRelation, target_id: str, *, include: Sequence[str] = ()
    ) -> Link:
        """Links two memories, in place of any link or rejection between them."""
        return await self._call("mutation addLink", Link, locals())

    async def add_messages(
        self,
        session: str,
        messages: Sequence[MessageInput],
        *,
        scope: str | None = None,
        wait: bool = True,
        include: Sequence[str] = (),
    ) -> RememberResult:
        """Like `remember`, for the turns of one session. It opens the session if need be."""
        return await self._call("mutation addMessages", RememberResult, locals())

    async def append_scratchpad(
        self,
        entries: Sequence[ScratchpadEntryInput],
        *,
        scope: str | None = None,
        session: str | None = None,
    ) -> list[ScratchpadEntry]:
        """All or none, in order. Returns one entry for each input."""
        return await self._call("mutation appendScratchpad", list[ScratchpadEntry], locals())

    async def archive(
        self, ids: Sequence[str], *, scope: str | None = None, include: Sequence[str] = ()
    ) -> list[Memory]:
        """Drops memories' vectors and takes them out of default recall. All else stays."""
        return await self._call("mutation archive", list[Memory], locals())

    async def archive_session(
        self, name: str, *, scope: str | None = None, include: Sequence[str] = ()
    ) -> Session:
        """Closes it if it is open, and takes it out of the default list."""
        return await self._call("mutation archiveSession", Session, locals())

    async def assert_fact(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        scope: str | None = None,
        include: Sequence[str] = (),
        **fields: Unpack[FactFields],
    ) -> Fact:
        """States a fact. While it holds, extracted facts that contradict it don't."""
        return await self._call(
            "mutation assertFact",
            Fact,
            locals()
            | {"fact": {"subject": subject, "predicate": predicate, "object": object, **fields}},
        )

    async def begin_import(self, source: str, *, scope: str | None = None) -> Import:
        """Begins an import. What is stored under its id can be undone as one."""
        return await self._call("mutation beginImport", Import, locals())

    async def bookmark(self) -> str:
        """Stands for every write so far, so put it after the operation's others. A query that
        passes it as the request's `extensions.bookmark` may be answered by any member of a Neo4j
        cluster that has caught up with it. Without one, the leader answers."""
        return await self._call("mutation bookmark", str, locals())

    async def clear_events(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        before: datetime | str | None = None,
    ) -> int:
        """Deletes events, and returns how many. What they describe stays."""
        return await self._call("mutation clearEvents", int, locals())

    async def clear_working_memory(
        self, *, scope: str | None = None, session: str | None = None
    ) -> int:
        """Deletes a working memory's slots, task, scratchpad and checkpoints, and counts the first
        three with their copies. An episode that was formed from it stays."""
        return await self._call("mutation clearWorkingMemory", int, locals())

    async def close_session(
        self, name: str, *, scope: str | None = None, include: Sequence[str] = ()
    ) -> Session:
        """Closes it, summarises it, and makes an episode of its task. Safe to repeat."""
        return await self._call("mutation closeSession", Session, locals())

    async def confirm_link(
        self, source_id: str, target_id: str, *, include: Sequence[str] = ()
    ) -> Link:
        """Vouches for an inferred link, so that it stays."""
        return await self._call("mutation confirmLink", Link, locals())

    async def correct_fact(
        self,
        id: str,
        *,
        object: str | None = None,
        valid_from: datetime | str | None = None,
        valid_to: datetime | str | None = None,
        include: Sequence[str] = (),
    ) -> Fact:
        """Retracts a fact, and asserts it with these values in place of its own."""
        return await self._call("mutation correctFact", Fact, locals())

    async def create_checkpoint(
        self, *, scope: str | None = None, session: str | None = None, name: str | None = None
    ) -> Checkpoint:
        """Copies the slots, the task and the scratchpad as they are at one moment."""
        return await self._call("mutation createCheckpoint", Checkpoint, locals())

    async def create_key(self, **fields: Unpack[KeyInput]) -> NewKey:
        """Makes a key, such as a short-lived one for a browser. Never a wider one."""
        return await self._call("mutation createKey", NewKey, locals() | {"key": fields})

    async def declare_predicate(
        self,
        name: str,
        single_valued: bool,
        *,
        phrases: Sequence[str] | None = None,
        type: FactType | None = None,
        scope: str | None = None,
    ) -> Predicate:
        """Declares or redeclares a predicate for a scope and below it, and recomputes its facts."""
        return await self._call("mutation declarePredicate", Predicate, locals())

    async def delete_checkpoint(
        self, id: str, *, scope: str | None = None, session: str | None = None
    ) -> bool:
        """False if this working memory had no such checkpoint."""
        return await self._call("mutation deleteCheckpoint", bool, locals())

    async def delete_slot(
        self,
        key: str,
        *,
        scope: str | None = None,
        session: str | None = None,
        if_version: int | None = None,
    ) -> bool:
        """False if there was no such slot. Checkpoints keep their copies."""
        return await self._call("mutation deleteSlot", bool, locals())

    async def erase(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        ids: Sequence[str] | None = None,
        filter: MemoryFilter | None = None,
        older_than_days: float | None = None,
        importance_below: float | None = None,
        pattern: str | None = None,
        entity: str | None = None,
        everything: bool = False,
        dry_run: bool = False,
    ) -> EraseResult:
        """For good, with all that was derived from them alone. Every selector that is given must
        match. With nothing selected, an error."""
        return await self._call("mutation erase", EraseResult, locals())

    async def erase_document(
        self, uri: str, *, scope: str | None = None, if_revision: int | None = None
    ) -> EraseResult:
        """Erases a document with its revisions and layers. It is no error if there is none."""
        return await self._call("mutation eraseDocument", EraseResult, locals())

    async def erase_folder(
        self, uri: str, *, scope: str | None = None, dry_run: bool = False
    ) -> EraseResult:
        """Erases every document below a folder."""
        return await self._call("mutation eraseFolder", EraseResult, locals())

    async def erase_session(self, name: str, *, scope: str | None = None) -> EraseResult:
        """For good: the session, its working memory, and every memory that names it."""
        return await self._call("mutation eraseSession", EraseResult, locals())

    async def feedback(
        self,
        verdict: Verdict,
        *,
        scope: str | None = None,
        query: str | None = None,
        memory_ids: Sequence[str] = (),
        fact_ids: Sequence[str] | None = None,
        entity_ids: Sequence[str] | None = None,
        recall_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> FeedbackResult:
        """How these memories served this query. A repeat with the same `idempotencyKey` counts
        once."""
        return await self._call("mutation feedback", FeedbackResult, locals())

    async def import_facts(
        self, id: str, facts: Sequence[FactInput], *, restore_erased: bool = False
    ) -> ImportResult:
        """States the facts that no import has stated. One without `validTo` counts as said at
        `validFrom`, and later news can close it."""
        return await self._call("mutation importFacts", ImportResult, locals())

    async def import_memories(
        self,
        id: str,
        records: Sequence[ImportRecordInput],
        *,
        wait: bool = True,
        restore_erased: bool = False,
    ) -> ImportResult:
        """Stores the records that are new or changed, all or none. A repeat is safe."""
        return await self._call("mutation importMemories", ImportResult, locals())

    async def log_event(self, name: str, *, data: Any = None, scope: str | None = None) -> Event:
        """Adds an event of your own to the log, of the type CUSTOM."""
        return await self._call("mutation logEvent", Event, locals())

    async def maintain(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        cycle: MaintenanceCycle = "HEAVY",
        dry_run: bool = False,
        at: datetime | str | None = None,
    ) -> MaintenanceReport:
        """Runs the scheduled jobs on this scope now. A future `at` needs `dryRun`, and previews
        that day."""
        return await self._call("mutation maintain", MaintenanceReport, locals())

    async def merge_entities(
        self, ids: Sequence[str], into: str, *, include: Sequence[str] = ()
    ) -> Entity:
        """Makes entities of one scope one. It holds for later memories too."""
        return await self._call("mutation mergeEntities", Entity, locals())

    async def open_session(
        self,
        *,
        scope: str | None = None,
        name: str | None = None,
        title: str | None = None,
        metadata: Any = None,
        idle_seconds: int | None = None,
        max_messages: int | None = None,
        include: Sequence[str] = (),
    ) -> Session:
        """Opens a session, new or not. What is left out stays as it was."""
        return await self._call("mutation openSession", Session, locals())

    async def pin(
        self,
        ids: Sequence[str],
        *,
        scope: str | None = None,
        pinned: bool = True,
        include: Sequence[str] = (),
    ) -> list[Memory]:
        """Exempts memories from retention policies, or ends that."""
        return await self._call("mutation pin", list[Memory], locals())

    async def prune(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SCOPE",
        kinds: Sequence[MemoryKind] | None = None,
        rules: RetentionRulesInput | None = None,
        dry_run: bool = False,
    ) -> PruneResult:
        """Applies retention now."""
        return await self._call("mutation prune", PruneResult, locals())

    async def record_episodes(
        self,
        episodes: Sequence[EpisodeInput],
        *,
        scope: str | None = None,
        wait: bool = True,
        include: Sequence[str] = (),
    ) -> RememberResult:
        """All or none, in order. Equal episodes are separate memories."""
        return await self._call("mutation recordEpisodes", RememberResult, locals())

    async def record_procedure_outcome(
        self,
        id: str,
        outcome: Outcome,
        *,
        idempotency_key: str | None = None,
        scope: str | None = None,
        include: Sequence[str] = (),
    ) -> Procedure:
        """Counts one use of a procedure. It makes no revision."""
        return await self._call("mutation recordProcedureOutcome", Procedure, locals())

    async def reindex(self, *, scope: str | None = None, reach: Reach = "SCOPE") -> int:
        """Makes every memory pending, to be split, embedded and read again, and returns how many.
        Recall goes on finding them, and what was learned stays."""
        return await self._call("mutation reindex", int, locals())

    async def reinforce_fact(
        self, id: str, *, idempotency_key: str | None = None, include: Sequence[str] = ()
    ) -> Fact:
        """Adds a source that says a fact holds now. Later news can still close it."""
        return await self._call("mutation reinforceFact", Fact, locals())

    async def reject_link(
        self, source_id: str, target_id: str, *, include: Sequence[str] = ()
    ) -> Link:
        """Removes a link, and keeps it from being inferred again."""
        return await self._call("mutation rejectLink", Link, locals())

    async def remove_entity_pattern(
        self, pattern: str, *, scope: str | None = None
    ) -> EntityPatternResult:
        """Takes a scope's pattern back, with the entities that only it found."""
        return await self._call("mutation removeEntityPattern", EntityPatternResult, locals())

    async def repair(
        self, *, scope: str | None = None, reach: Reach = "SCOPE"
    ) -> VerificationReport:
        """Mends what `verify` finds: it deletes what dangles, and makes memories pending."""
        return await self._call("mutation repair", VerificationReport, locals())

    async def restore_checkpoint(
        self,
        *,
        scope: str | None = None,
        session: str | None = None,
        id: str | None = None,
        name: str | None = None,
        keep_scratchpad: bool = False,
    ) -> Checkpoint:
        """Puts working memory back as it was, all at once. Slots get new versions and keep their
        expiry. Without `id` or `name`, the latest checkpoint."""
        return await self._call("mutation restoreCheckpoint", Checkpoint, locals())

    async def retract_fact(self, id: str, *, include: Sequence[str] = ()) -> Fact:
        """Says that a fact was never so. What it had closed holds again; its memories stay."""
        return await self._call("mutation retractFact", Fact, locals())

    async def revoke_key(self, id: str) -> Key:
        """Ends a key at once. Keys that it made keep working."""
        return await self._call("mutation revokeKey", Key, locals())

    async def save_procedure(
        self,
        name: str,
        trigger: str,
        steps: Sequence[str],
        *,
        scope: str | None = None,
        include: Sequence[str] = (),
        **fields: Unpack[ProcedureFields],
    ) -> Procedure:
        """Stores a procedure, or revises the one with its name, which keeps its outcomes."""
        return await self._call(
            "mutation saveProcedure",
            Procedure,
            locals() | {"procedure": {"name": name, "trigger": trigger, "steps": steps, **fields}},
        )

    async def save_summary(
        self,
        session: str,
        text: str,
        *,
        scope: str | None = None,
        include: Sequence[str] = (),
        **fields: Unpack[SummaryFields],
    ) -> SessionSummary:
        """Stores the caller's own summary, which stays when its messages are erased."""
        return await self._call(
            "mutation saveSummary",
            SessionSummary,
            locals() | {"summary": {"session": session, "text": text, **fields}},
        )

    async def set_calendar(
        self,
        *,
        time_zone: str | None = None,
        date_order: DateOrder | None = None,
        scope: str | None = None,
    ) -> Calendar:
        """Sets the calendar for what is said and asked from now on, in a scope and below it. A
        call's own headers X-Synaptome-Time-Zone and X-Synaptome-Date-Order outrank it."""
        return await self._call("mutation setCalendar", Calendar, locals())

    async def set_parent(
        self, id: str, *, parent_id: str | None = None, include: Sequence[str] = ()
    ) -> Memory:
        """Makes a memory part of another of its scope. A cycle is refused."""
        return await self._call("mutation setParent", Memory, locals())

    async def set_retention_policy(
        self,
        *,
        scope: str | None = None,
        kind: MemoryKind | None = None,
        rules: RetentionRulesInput | None = None,
    ) -> list[RetentionPolicy]:
        """Sets a policy for this scope and those below, until a nearer one replaces it. Returns the
        policies then in force here."""
        return await self._call("mutation setRetentionPolicy", list[RetentionPolicy], locals())

    async def set_slot(
        self,
        key: str,
        value: Any,
        *,
        scope: str | None = None,
        session: str | None = None,
        ttl_seconds: int | None = None,
        expires: bool = True,
        if_version: int | None = None,
    ) -> Slot:
        """Replaces a slot's value, and starts its life anew."""
        return await self._call("mutation setSlot", Slot, locals())

    async def set_task(
        self,
        *,
        scope: str | None = None,
        session: str | None = None,
        if_version: int | None = None,
        **fields: Unpack[TaskPatch],
    ) -> Task:
        """Starts or updates the task. A session's task becomes an episode when that closes."""
        return await self._call("mutation setTask", Task, locals() | {"task": fields})

    async def split_entity(
        self, id: str, names: Sequence[str], *, include: Sequence[str] = ()
    ) -> list[Entity]:
        """Parts some names from an entity for good. Returns the rest, then the parted one."""
        return await self._call("mutation splitEntity", list[Entity], locals())

    async def summarise_session(
        self, name: str, *, scope: str | None = None, first: int = 20, include: Sequence[str] = ()
    ) -> SessionSummaryConnection:
        """Summarises every unsummarised message now, the latest too, and returns the first page of
        `summaries`."""
        return await self._call("mutation summariseSession", SessionSummaryConnection, locals())

    async def unarchive(
        self, ids: Sequence[str], *, scope: str | None = None, include: Sequence[str] = ()
    ) -> list[Memory]:
        """Brings archived memories back whole, at full strength."""
        return await self._call("mutation unarchive", list[Memory], locals())

    async def undo_import(self, id: str, *, limit: int | None = None) -> UndoImportResult:
        """Erases for good what an import created, and puts back what it revised, unless that has
        been revised since. If it is cut short, a repeat finishes it."""
        return await self._call("mutation undoImport", UndoImportResult, locals())

    async def update_memory(
        self,
        id: str,
        *,
        change: ChangeInput | None = None,
        if_revision: int | None = None,
        include: Sequence[str] = (),
        **fields: Unpack[MemoryPatch],
    ) -> Memory:
        """Changes a memory, and keeps what it said before as a revision."""
        return await self._call("mutation updateMemory", Memory, locals() | {"patch": fields})

    async def write_document(
        self,
        uri: str,
        text: str,
        *,
        scope: str | None = None,
        if_revision: int | None = None,
        wait: bool = True,
        include: Sequence[str] = (),
        **fields: Unpack[DocumentFields],
    ) -> Entry:
        """Creates or replaces a document. The same content again changes nothing."""
        return await self._call(
            "mutation writeDocument", Entry, locals() | {"document": {"text": text, **fields}}
        )

    def watch_activation(self, *, scope: str | None = None) -> AsyncSubscription[Activation]:
        """One for each recall in the scope or below it."""
        return self._watch("subscription activation", Activation, locals())

    def watch_events(
        self,
        *,
        scope: str | None = None,
        reach: Reach = "SUBTREE",
        filter: EventFilter | None = None,
        after: str | None = None,
    ) -> AsyncSubscription[Event]:
        """Changes as they commit, on any server, in order and each once."""
        return self._watch("subscription events", Event, locals())
