# Written by scripts/write_client.py from schema.graphql. Don't edit it.
"""The results. schema.graphql describes each field."""

from __future__ import annotations

from datetime import date, datetime
from typing import Any

from synaptome_client._generated.enums import (
    AnomalyKind,
    AssociationKind,
    AssociationTier,
    Author,
    ChangeType,
    CloseReason,
    DateOrder,
    EdgeType,
    EntryType,
    EpisodePatternKind,
    EventType,
    FactorKind,
    FactType,
    FaultKind,
    IndexKind,
    IndexState,
    LinkRelation,
    LinkStatus,
    MemoryKind,
    MemoryTier,
    MemoryType,
    NodeKind,
    Outcome,
    PartType,
    Potentiation,
    QueryShape,
    RecallStage,
    Role,
    ScratchpadEntryKind,
    SessionState,
    TemporalFactType,
    Trait,
)
from synaptome_client._results import Listing, OnRequest, Result


class Action(Result):
    """One thing that an agent did."""

    name: str
    arguments: Any


class ActivatedEdge(Result):
    """An edge that activation crossed."""

    source: str
    target: str
    type: EdgeType
    level: float


class ActivatedFact(Result):
    """A fact that a recall lit up."""

    level: float
    fact: Fact


class ActivatedNode(Result):
    """Something that a recall reached."""

    id: str
    kind: NodeKind
    scope: str
    label: str
    level: float
    hop: int


class Activation(Result):
    """What one recall lit up, as far as the subscriber's key may read."""

    query: str
    scope: str
    at: datetime
    nodes: list[ActivatedNode]
    edges: list[ActivatedEdge]
    seeds: list[ActivatedNode]
    hops: int
    missed: int


class Anomaly(Result):
    """A departure from the baseline."""

    text: str
    p_value: float
    outcomes: OutcomeCounts
    evidence: OnRequest[list[Episode]]
    kind: AnomalyKind
    task_type: str | None
    action: str | None
    observed: float
    expected: float
    baseline: int


class Association(Result):
    """A Hebbian edge."""

    id: str
    scope: str
    kind: AssociationKind
    source: AssociationEnd
    target: AssociationEnd
    tier: AssociationTier
    activations: int
    formed_at: datetime
    activated_at: datetime
    fades_at: datetime
    weight: float
    potentiation: Potentiation


class AssociationEnd(Result):
    """An entity, a memory or a question at the end of an edge."""

    id: str
    label: str


class AssociationGroup(Result):
    """Edges that are alike, as the jobs last wrote them down."""

    kind: AssociationKind
    tier: AssociationTier
    potentiation: Potentiation
    count: int
    mean_weight: float


class Calendar(Result):
    """What a scope, or its nearest ancestor, has set."""

    time_zone: str | None
    date_order: DateOrder | None


class Changes(Result):
    """The events under a heading of a report."""

    count: int
    subject_ids: list[str]
    by_type: list[ChangesOfType]


class ChangesOfType(Result):
    """The events of one type under a heading of a report."""

    type: EventType
    count: int
    subject_ids: list[str]


class Checkpoint(Result):
    """A copy of a working memory's slots, task and scratchpad."""

    id: str
    name: str | None
    created_at: datetime
    slot_count: int
    entry_count: int


class Community(Result):
    """Entities that are associated more with each other than with others."""

    id: str
    scope: str
    size: int
    members: OnRequest[EntityConnection]


class ConsolidationReport(Result):
    """How the memory changed in a period."""

    strengthened: Changes
    weakened: Changes
    faded: Changes
    formed: Changes
    promoted: Changes
    pruned: Changes
    distilled: Changes
    archived: Changes


class Context(Result):
    """What bears on a query, packed into a token budget."""

    text: str
    tokens: int
    tokenizer: str
    sources: list[Memory]
    omitted: int


class DateSpan(Result):
    """A range of days: 'in May 2024' is 2024-05-01 to 2024-06-01."""

    start: date
    end: date


class Distribution(Result):
    """A quantity, over the episodes that give it."""

    count: int
    total: float
    mean: float
    median: float
    p95: float


class Embedder(Result):
    """The model that turns text into vectors."""

    model: str
    dimensions: int
    runtime: str
    reembedding: bool
    superseded: bool
    progress: OnRequest[Progress]


class Entity(Result):
    """A person, place or thing that memories of one scope mention."""

    id: str
    scope: str
    name: str
    aliases: list[str]
    type: str
    memories: OnRequest[MemoryConnection]
    similar: OnRequest[SimilarEntityConnection]
    community: OnRequest[Community | None]


class EntityConnection(Listing["Entity"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[Entity]
    page_info: PageInfo
    total_count: OnRequest[int]


class EntityPattern(Result):
    """Text that is an entity wherever it appears."""

    pattern: str
    type: str


class EntityPatternResult(Result):
    """What a change of patterns set in motion."""

    pending: int


class Entry(Result):
    """A document, a folder, a session or a profile."""

    uri: str
    name: str
    type: EntryType
    scope: str
    size: int | None
    revision: int | None
    updated_at: datetime | None
    text: OnRequest[str]
    memory: OnRequest[Memory | None]


class EntryHit(Result):
    """A document, session or folder that bears on the query."""

    score: float
    entry: Entry
    excerpt: str | None
    text: str


class Episode(Result):
    """An attempt at a task."""

    id: str
    task: str
    task_type: str | None
    actions: list[Action]
    outcome: Outcome
    duration_seconds: float | None
    tokens: int | None
    lessons: list[str]
    at: datetime
    memory: Memory


class EpisodeGroup(Result):
    """The episodes that have a task type, an action or a lesson in common."""

    name: str
    outcomes: OutcomeCounts


class EpisodeHit(Result):
    """An episode that is like the query."""

    score: float
    episode: Episode


class EpisodePattern(Result):
    """Something that recurs in episodes."""

    text: str
    p_value: float
    outcomes: OutcomeCounts
    evidence: OnRequest[list[Episode]]
    kind: EpisodePatternKind
    task_type: str | None
    actions: list[str]


class EpisodeSummary(Result):
    """A set of episodes, in numbers."""

    text: str
    outcomes: OutcomeCounts
    duration_seconds: Distribution | None
    tokens: Distribution | None
    task_types: list[EpisodeGroup]
    actions: list[EpisodeGroup]
    lessons: list[EpisodeGroup]
    truncated: bool


class EraseResult(Result):
    """What was erased, or in a dry run would be."""

    erased: int
    revisions: int
    assertions: int
    scopes: int
    events: int
    working_memory: int


class Event(Result):
    """A change, logged in the transaction that made it. Only a CUSTOM one holds text."""

    type: EventType
    subject_id: str
    scope: str
    at: datetime
    name: str | None
    data: Any
    cursor: str


class EventDayCount(Result):
    """How many events one day had."""

    day: date
    count: int


class EventTypeCount(Result):
    """How many events had one type."""

    type: EventType
    count: int


class Extractor(Result):
    """What finds entities, dates and facts in text."""

    pipeline: str
    rules: int
    rereading: bool
    superseded: bool
    progress: OnRequest[Progress]


class Fact(Result):
    """A state that holds for a time, such as where someone lives."""

    id: str
    scope: str
    subject: str
    subject_id: str
    predicate: str
    object: str
    object_id: str | None
    negated: bool
    sentence: str
    type: FactType
    confidence: float
    support: int
    valid_from: datetime | None
    valid_to: datetime | None
    learned_at: datetime
    closed_at: datetime | None
    retracted_at: datetime | None
    asserted: bool
    authoritative: bool
    distilled: bool
    by_llm: bool
    sources: OnRequest[MemoryConnection]


class FactConnection(Listing["Fact"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[Fact]
    page_info: PageInfo
    total_count: OnRequest[int]


class FactStats(Result):
    """Counts of facts."""

    holding: int
    closed: int
    retracted: int
    mean_confidence: float | None
    types: list[FactTypeCount]


class FactStep(Result):
    """A fact that a traversal reached."""

    fact: Fact
    hop: int


class FactTraversal(Result):
    """The facts around a query's entities."""

    steps: list[FactStep]
    truncated: bool


class FactTypeCount(Result):
    """How many facts of one type hold."""

    type: FactType
    count: int


class Factor(Result):
    """An action, or another trait of episodes, that goes with the outcome beyond chance."""

    text: str
    p_value: float
    outcomes: OutcomeCounts
    evidence: OnRequest[list[Episode]]
    name: str
    kind: FactorKind
    others: OutcomeCounts
    effect: float
    accompanied_by: list[str]


class FaultCount(Result):
    """The faults of one kind."""

    kind: FaultKind
    count: int
    mended: int
    examples: list[str]


class FeedbackCounts(Result):
    """How often feedback named a memory."""

    helped: int
    misled: int
    accessed: int


class FeedbackResult(Result):
    """What feedback changed."""

    strengthened: int
    weakened: int
    memories: int
    repeated: bool


class Finding(Result):
    """Something in a set of episodes that chance doesn't explain."""

    text: str
    p_value: float
    outcomes: OutcomeCounts
    evidence: OnRequest[list[Episode]]


class GraphStats(Result):
    """The shape of what some scopes have learned."""

    memories: int
    tiers: list[TierCount]
    archived: int
    pinned: int
    entities: int
    isolated_entities: int
    max_degree: int
    associations: int
    groups: list[AssociationGroup]


class Hit(Result):
    """A memory that bears on the query."""

    score: float
    excerpt: str
    times_said: int
    passages: list[HitPassage]
    memory: Memory
    explain: OnRequest[HitExplanation]


class HitExplanation(Result):
    """Why a hit ranked where it did."""

    signals: list[Signal]
    path: list[PathStep]


class HitPassage(Result):
    """A part of a memory, and where it is."""

    text: str
    uri: str | None
    heading: str | None


class Import(Result):
    """One run of an import."""

    id: str
    scope: str
    source: str
    started_at: datetime
    undoing: bool
    counts: ImportCounts


class ImportCounts(Result):
    """What is left of an import's work."""

    memories: int
    pending: int
    assertions: int
    revisions: int
    other_records: int


class ImportResult(Result):
    """What became of the records of one call."""

    added: int
    revised: int
    unchanged: int
    erased: int
    redacted: int


class Index(Result):
    """An index or a constraint of the installation."""

    name: str
    kind: IndexKind
    state: IndexState


class Job(Result):
    """A background job of this installation."""

    name: str
    running: bool
    runs: list[JobRun]


class JobRun(Result):
    """One run of a job."""

    started_at: datetime
    seconds: float | None
    error: str | None


class Key(Result):
    """An API key. Its secret is shown once, when it is made."""

    id: str
    name: str | None
    pin: str
    read_only: bool
    reads_ancestors: bool
    manages_keys: bool
    expires_at: datetime | None
    calls_per_minute: int | None
    created_at: datetime
    created_by: str | None
    revoked_at: datetime | None


class KindCount(Result):
    """How many memories are of one kind."""

    kind: MemoryKind
    count: int


class LearningStats(Result):
    """How much was learned in a period."""

    events: int
    by_type: list[EventTypeCount]
    feedback: FeedbackCounts
    per_day: list[EventDayCount]
    first_event_at: datetime | None
    last_event_at: datetime | None
    posteriors: list[Posterior]


class Lineage(Result):
    """The links that lead to or from a memory."""

    links: list[Link]
    truncated: bool


class Link(Result):
    """A causal link between two memories of one scope."""

    source: Memory
    relation: LinkRelation
    target: Memory
    confidence: float
    status: LinkStatus
    earlier: list[str]
    later: str | None
    depth: int


class LinkCount(Result):
    """How many links have one relation and status."""

    relation: LinkRelation
    status: LinkStatus
    count: int
    mean_confidence: float


class MaintenanceReport(Result):
    """What the jobs did, or in a dry run would do."""

    at: datetime
    dry_run: bool
    edges_pruned: int
    edges_faded: int
    edges_promoted: int
    edges_potentiated: int
    orphans_compensated: int
    memories_boosted: int
    memories_promoted: int
    memories_archived: int
    memories_erased: int
    facts_distilled: int
    facts_faded: int
    entities_linked: int
    communities_formed: int
    sessions_closed: int
    summaries_written: int
    layers_refreshed: int
    episodes_formed: int
    lessons_learned: int
    procedures_learned: int


class Memory(Result):
    """Something that an agent was told."""

    text: str
    kind: MemoryKind
    speaker: str | None
    session: str | None
    at: datetime
    tags: list[str]
    metadata: Any
    importance: float
    salience: float
    decay_rate: float
    expires_at: datetime | None
    agent_id: str | None
    run_id: str | None
    indexed: bool
    author: Author
    type: MemoryType
    role: Role | None
    parts: list[MessagePart]
    tier: MemoryTier
    pinned: bool
    archived_at: datetime | None
    id: str
    scope: str
    external_id: str | None
    stored_at: datetime
    updated_at: datetime
    revision: int
    pending: bool
    dates: list[DateSpan]
    strength: float
    reputation: OnRequest[Reputation]
    superseded: bool
    superseded_by: OnRequest[list[Memory]]
    facts: OnRequest[FactConnection]
    sources: OnRequest[MemoryConnection]
    episode: OnRequest[Episode | None]
    procedure: OnRequest[Procedure | None]
    parent: OnRequest[Memory | None]
    ancestors: OnRequest[MemoryConnection]
    children: OnRequest[MemoryConnection]
    previous: OnRequest[Memory | None]
    next: OnRequest[Memory | None]
    revisions: OnRequest[RevisionConnection]
    entities: OnRequest[EntityConnection]


class MemoryConnection(Listing["Memory"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[Memory]
    page_info: PageInfo
    total_count: OnRequest[int]


class MessagePart(Result):
    """A part of a message."""

    type: PartType
    text: str | None
    name: str | None
    call_id: str | None
    data: Any
    uri: str | None
    media_type: str | None
    failed: bool


class NewKey(Result):
    """A key that was just made."""

    key: Key
    secret: str


class OutcomeCounts(Result):
    """How some attempts ended."""

    count: int
    successes: int
    partials: int
    failures: int
    success_rate: float | None
    reliability: float


class PageInfo(Result):
    """Where a page ends."""

    has_next_page: bool
    end_cursor: str | None


class PathStep(Result):
    """A node on the way to a hit."""

    id: str
    kind: NodeKind
    label: str
    via: EdgeType | None


class Posterior(Result):
    """A Beta distribution: how often memories with a trait were helpful."""

    trait: Trait
    alpha: float
    beta: float
    mean: float


class Predicate(Result):
    """A predicate whose meaning is known."""

    name: str
    single_valued: bool
    type: FactType
    phrases: list[str]


class Procedure(Result):
    """The steps to take when a trigger applies."""

    id: str
    name: str
    trigger: str
    steps: list[str]
    task_type: str | None
    learned: bool
    memory: Memory
    outcomes: OutcomeCounts


class ProcedureHit(Result):
    """A procedure that may suit a situation."""

    score: float
    fit: float
    procedure: Procedure


class Profile(Result):
    """What is known of a person now. The surest facts come first."""

    name: str
    aliases: list[str]
    attributes: list[Fact]
    preferences: list[Fact]
    people: list[Fact]
    temporal_facts: list[TemporalFact]
    markdown: str
    truncated: bool


class Progress(Result):
    """How far a model has got with the memories of some scopes."""

    done: int
    total: int


class PruneResult(Result):
    """What was pruned, or in a dry run would be."""

    archived: int
    erased: int


class Recall(Listing["Hit"]):
    """What a query brought to mind."""

    _items = "hits"
    id: str | None
    hits: list[Hit]
    page_info: PageInfo
    keyword_only: bool
    explain: OnRequest[RecallExplanation]
    facts: OnRequest[list[ActivatedFact]]


class RecallExplanation(Result):
    """How a recall went."""

    shape: QueryShape
    steps: list[RecallStep]


class RecallStep(Result):
    """A part of a recall's work. The searches overlap in time."""

    name: str
    candidates: int
    milliseconds: float


class Reflection(Result):
    """What can be said of some episodes. Each list has the surest first."""

    summary: str
    outcomes: OutcomeCounts
    success_factors: list[Factor]
    failure_factors: list[Factor]
    patterns: list[EpisodePattern]
    anomalies: list[Anomaly]
    insights: list[Finding]
    truncated: bool


class RememberResult(Listing["Memory"]):
    """What was stored."""

    _items = "memories"
    memories: list[Memory]
    redacted: int


class Reputation(Result):
    """One scope's feedback on one memory."""

    helpful: int
    misleading: int
    accesses: int
    momentum: float
    velocity: float
    velocity_boost: float


class RetentionPolicy(Result):
    """What may be archived or erased. Pinned memories are exempt."""

    scope: str
    kind: MemoryKind | None
    archive_below: float | None
    erase_below: float | None
    salience_floor: float | None
    max_age_days: float | None
    max_count: int | None


class Revision(Result):
    """An earlier content of a memory, and the change that replaced it."""

    text: str
    kind: MemoryKind
    speaker: str | None
    session: str | None
    at: datetime
    tags: list[str]
    metadata: Any
    importance: float | None
    salience: float | None
    decay_rate: float | None
    expires_at: datetime | None
    agent_id: str | None
    run_id: str | None
    indexed: bool
    author: Author
    type: MemoryType
    role: Role | None
    parts: list[MessagePart]
    number: int
    replaced_at: datetime
    change_type: ChangeType
    changed_by: str | None
    key_id: str
    reason: str | None
    changed_fields: list[str]


class RevisionConnection(Listing["Revision"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[Revision]
    page_info: PageInfo
    total_count: OnRequest[int]


class RootCause(Result):
    """Where a chain of causes begins."""

    memory: Memory
    links: list[Link]


class Scope(Result):
    """A scope that has been written to."""

    path: str
    memory_count: int
    created_at: datetime
    written_at: datetime | None


class ScratchpadEntry(Result):
    """An entry of a scratchpad."""

    number: int
    id: str | None
    kind: ScratchpadEntryKind
    text: str
    data: Any
    at: datetime


class Session(Result):
    """A conversation. It exists once it is opened or written to."""

    id: str
    scope: str
    name: str
    state: SessionState
    title: str | None
    metadata: Any
    idle_seconds: int | None
    max_messages: int | None
    message_count: int
    created_at: datetime
    written_at: datetime
    closed_at: datetime | None
    close_reason: CloseReason | None
    archived_at: datetime | None
    messages: OnRequest[MemoryConnection]


class SessionSummary(Result):
    """The gist of a session, or of a stretch of it."""

    id: str
    session: str | None
    text: str
    key_facts: list[str]
    closing: bool
    message_count: int
    since: datetime | None
    until: datetime
    author: Author
    memory: Memory


class SessionSummaryConnection(Listing["SessionSummary"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[SessionSummary]
    page_info: PageInfo
    total_count: OnRequest[int]


class Signal(Result):
    """One reason for a hit's place."""

    name: str
    stage: RecallStage
    effect: float
    share: float


class SimilarEntity(Result):
    """An entity that is similar to another."""

    entity: Entity
    similarity: float


class SimilarEntityConnection(Listing["SimilarEntity"]):
    """A page of a list. Writes between pages never shift it."""

    _items = "nodes"
    nodes: list[SimilarEntity]
    page_info: PageInfo
    total_count: OnRequest[int]


class Slot(Result):
    """A JSON value in working memory."""

    key: str
    value: Any
    version: int
    updated_at: datetime
    expires_at: datetime | None


class Stats(Result):
    """What some scopes hold. Expired memories don't count."""

    memories: int
    kinds: list[KindCount]
    pending: int
    passages: int
    sessions: int
    entities: int
    scopes: int
    earliest: datetime | None
    latest: datetime | None


class StorageStats(Result):
    """What some scopes take up, hidden and expired memories included."""

    memories: int
    archived: int
    expired: int
    revisions: int
    passages: int
    vectors: int
    characters: float
    faults: int
    verified_at: datetime | None


class SummaryHit(Result):
    """A summary that bears on the query."""

    score: float
    summary: SessionSummary


class SummarySearch(Listing["SummaryHit"]):
    """The summaries that a query brought to mind."""

    _items = "hits"
    hits: list[SummaryHit]
    page_info: PageInfo


class Task(Result):
    """What a working memory is about."""

    id: str
    goal: str
    type: str | None
    state: Any
    outcome: Outcome | None
    tokens: int | None
    started_at: datetime
    ended_at: datetime | None
    version: int


class TemporalFact(Result):
    """An event that a memory tells of."""

    id: str
    text: str
    type: TemporalFactType
    when: DateSpan
    time: str | None
    dated: bool
    participants: list[str]
    source: Memory


class TierCount(Result):
    """How many memories are in one tier."""

    tier: MemoryTier
    count: int


class UndoImportResult(Result):
    """What one call undid."""

    erased: int
    assertions: int
    reverted: int
    kept: int
    done: bool


class VerificationReport(Result):
    """What a check of some scopes found."""

    sound: bool
    memories: int
    pending: int
    faults: list[FaultCount]


class Vocabulary(Result):
    """What is in force in a scope: its own, its ancestors' and the built-in."""

    patterns: list[EntityPattern]
    predicates: list[Predicate]
    calendar: Calendar
