"""The records of an export, which docs/reference/export.md describes.

Every later release must open them. So add only fields that have a default, never change a default,
and raise the version with any addition.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from domain.core.calendars import DateOrder, zone_named
from domain.documents.sessions import CloseReason, SessionState
from domain.erasure.retention import RetentionRules
from domain.knowledge.changes import Replacement
from domain.knowledge.claims import FactType
from domain.knowledge.entities import Mention
from domain.knowledge.lineage import LinkStatus, MemoryType, Relation
from domain.knowledge.readings import Extraction
from domain.learning.feedback import Trait
from domain.learning.hebbian import EdgeTier
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import ChangeType
from domain.memories.vitals import MemoryTier
from domain.tasks.episodes import Outcome
from domain.tasks.working_memory import ScratchpadEntryKind

# Decay and due times are reckoned from a server's times, and must not leave the calendar.
_SERVER_YEARS = range(1970, 8000)


def _time(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(value))
        offset = moment.utcoffset()
        if offset is not None and not offset.microseconds:
            moment.astimezone(UTC)
            return moment
    except (ValueError, OverflowError):
        pass
    raise ValueError("expected a time such as 2025-03-01T09:30:00+01:00")


def _server_time(value: object) -> datetime:
    moment = _time(value).astimezone(UTC)
    if moment.year not in _SERVER_YEARS:
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


def _zone(name: str) -> str:
    zone_named(name)
    return name


Time = Annotated[datetime, PlainValidator(_time), PlainSerializer(datetime.isoformat)]
ServerTime = Annotated[datetime, PlainValidator(_server_time), PlainSerializer(datetime.isoformat)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Arrival = Annotated[int, Field(ge=0, lt=10**11)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Uuid = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]


class ExportPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class EmbedderPart(ExportPart):
    name: str
    dimensions: Count
    fingerprint: str


class ExportHeader(ExportPart):
    format: str
    version: int
    scope: str = ""
    subtree: bool = False
    exported_at: Time | None = None
    embedder: EmbedderPart | None = None
    extractor: str | None = None
    """The fingerprint of what made the readings. With another, they are made again."""


RECORDS: dict[str, type["Record"]] = {}


class Record(ExportPart):
    """A line. It belongs to the scope of the last `scope` line before it."""

    record: ClassVar[str]
    counted_as: ClassVar[str]

    def __init_subclass__(cls, record: str = "", counted_as: str = "") -> None:
        super().__init_subclass__()
        if record:
            cls.record, cls.counted_as, RECORDS[record] = record, counted_as or f"{record}s", cls

    def as_json(self) -> dict[str, Any]:
        return {"record": self.record, **self.model_dump(mode="json", exclude_defaults=True)}


class ScopeRecord(Record, record="scope"):
    path: str
    """Relative to the header's scope."""
    salt: Uuid | None = None
    created_at: ServerTime | None = None
    tally: dict[Trait, tuple[Count, Count]] = {}
    time_zone: Annotated[str, AfterValidator(_zone)] | None = None
    date_order: DateOrder | None = None


class PatternRecord(Record, record="pattern"):
    pattern: str
    type: str


class PredicateRecord(Record, record="predicate"):
    name: str
    type: FactType
    single: bool = False
    phrases: tuple[str, ...] = ()


class PolicyRecord(Record, record="policy", counted_as="policies"):
    kind: MemoryKind | None = None
    rules: RetentionRules


class VerdictRecord(Record, record="verdict", counted_as="mergedOrSplitNames"):
    """Both are keys of names, since hashes would hold only under one salt."""

    name: str
    entity: str


class SessionRecord(Record, record="session"):
    id: Uuid
    name: str
    state: SessionState
    created_at: ServerTime
    rank: Annotated[int, Field(ge=0, lt=10**6)] = 0
    """Among the sessions that one write created."""
    written_at: ServerTime
    kept: bool = False
    title: str | None = None
    metadata: Any = None
    idle_seconds: Count | None = None
    max_messages: Count | None = None
    since_opened: Count = 0
    closed_at: ServerTime | None = None
    close_reason: CloseReason | None = None
    archived_at: ServerTime | None = None


class ContentRecord(Record):
    text: str
    kind: MemoryKind
    at: Time
    speaker: str | None = None
    session: str | None = None
    tags: tuple[str, ...] = ()
    metadata: Any = None
    importance: float | None = None
    salience: float | None = None
    decay_rate: float | None = None
    expires_at: Time | None = None
    agent_id: str | None = None
    run_id: str | None = None
    type: MemoryType | None = None
    entities: tuple[tuple[str, str], ...] = ()
    details: Any = None
    indexed: bool = True
    author: Author = Author.CALLER
    date_order: DateOrder | None = None


class VitalsPart(ExportPart):
    """What a memory started with, and what has happened to it since."""

    importance: Fraction
    salience: Fraction
    decay_rate: Fraction
    fades_from: ServerTime
    shift: Annotated[float, Field(ge=-2, le=2)] = 0.0
    helps: Count = 0
    edge_tier: EdgeTier = EdgeTier.L1
    orphanings: Count = 0
    orphaned_at: ServerTime | None = None
    tier: MemoryTier = MemoryTier.WORKING
    pinned: bool = False
    archived_at: ServerTime | None = None
    unarchived_at: ServerTime | None = None


class Retraction(ExportPart):
    """Of one claim in a source's reading. `subject` and `object` are keys."""

    subject: str
    predicate: str
    object: str
    negated: bool = False
    at: ServerTime


class PassagePart(ExportPart):
    start: Count
    length: Count
    vector: str
    """Base64 of a signed byte for each dimension."""


class MemoryRecord(ContentRecord, record="memory", counted_as="memories"):
    id: str
    external_id: str | None = None
    arrival: Arrival
    stored_at: ServerTime
    updated_at: ServerTime | None = None
    revision: Number = 1
    vitals: VitalsPart | None = None
    pending: bool = False
    reading: Extraction | None = None
    given: tuple[Mention, ...] = ()
    distilled: Extraction | None = None
    llm_reading: Extraction | None = None
    retractions: tuple[Retraction, ...] = ()
    passages: tuple[PassagePart, ...] = ()
    import_key: Hash | None = None
    origin: Hash | None = None
    """With `import_key`: the record of a file that it came from, and that record's place."""


class RevisionRecord(ContentRecord, record="revision"):
    memory: str
    number: Number
    change: ChangeType
    changed: tuple[str, ...]
    changed_by: str | None = None
    reason: str | None = None
    replaced_at: ServerTime
    key_id: str


class AssertionRecord(Record, record="assertion"):
    """One with no `valid_from` only reinforces a fact."""

    id: Hash
    at: Time
    arrival: Arrival
    reading: Extraction
    valid_from: Time | None = None
    valid_to: Time | None = None
    authoritative: bool = False
    retractions: tuple[Retraction, ...] = ()
    key_id: str


class ErasedRecord(Record, record="erased", counted_as="marksOfErasures"):
    marks: Annotated[tuple[Hash, ...], Field(max_length=10_000)]


class LinkRecord(Record, record="link"):
    source: str
    target: str
    relation: Literal["CHILD_OF", "DERIVED_FROM", "COVERS"]
    quotes: bool = False


class LineageRecord(Record, record="lineage", counted_as="causalLinks"):
    source: str
    target: str
    relation: Relation
    confidence: Fraction
    status: LinkStatus
    replacement: Replacement | None = None
    faint: bool = False
    """Too faint a sign of a change to mark anything."""


class WorkingRecord(Record):
    """With no `session` it is the scope's own."""

    session: str | None = None


class WorkspaceRecord(WorkingRecord, record="workspace"):
    written_at: ServerTime
    last_version: Count = 0
    last_entry: Count = 0
    last_checkpoint: Count = 0
    changed: bool = False
    """Since an episode was last formed from it."""


class CheckpointRecord(WorkingRecord, record="checkpoint"):
    id: Uuid
    name: str | None = None
    number: Number
    created_at: ServerTime
    slots: Count
    entries: Count


class HeldRecord(WorkingRecord):
    """With a `checkpoint` it is that one's copy."""

    checkpoint: Uuid | None = None


class SlotRecord(HeldRecord, record="slot"):
    key: str
    value: Any
    version: Number
    updated_at: ServerTime
    expires_at: ServerTime | None = None


class TaskRecord(HeldRecord, record="task"):
    id: str
    goal: str
    type: str | None = None
    state: Any = None
    outcome: Outcome | None = None
    tokens: Count | None = None
    started_at: ServerTime
    ended_at: ServerTime | None = None
    after_entry: Count = 0
    version: Number
    updated_at: ServerTime


class EntryRecord(HeldRecord, record="entry", counted_as="scratchpadEntries"):
    number: Number
    kind: ScratchpadEntryKind
    text: str
    data: Any = None
    id: str | None = None
    at: ServerTime
