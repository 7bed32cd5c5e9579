# Written by scripts/write_client.py from schema.graphql. Don't edit it.
"""The inputs, which are plain dictionaries."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Required, TypedDict

from synaptome_client._generated.enums import (
    ChangeType,
    EdgeType,
    EventType,
    FactType,
    MemoryKind,
    MemoryTier,
    MemoryType,
    Outcome,
    PartType,
    RecallStage,
    Role,
    ScratchpadEntryKind,
    SearchMode,
)


class ActionInput(TypedDict, total=False):
    """One thing that an agent did, such as a tool call."""

    name: Required[str]
    arguments: Any


class ChangeInput(TypedDict, total=False):
    """Who changes a memory, and why. It is kept with the revision."""

    type: ChangeType
    by: str | None
    reason: str | None


class DocumentFields(TypedDict, total=False):
    """What is optional in DocumentInput, as keyword arguments."""

    markdown: bool | None
    at: datetime | str | None
    tags: Sequence[str] | None
    metadata: Any
    importance: float | None
    expires_at: datetime | str | None
    pinned: bool
    change: ChangeInput | None


class DocumentInput(DocumentFields, total=False):
    """A document's whole content."""

    text: Required[str]


class EntityInput(TypedDict, total=False):
    """An entity that the caller knows a memory to be about."""

    name: Required[str]
    type: str


class EpisodeInput(TypedDict, total=False):
    """An attempt at a task, to store as a memory of the kind EPISODE."""

    task: Required[str]
    outcome: Required[Outcome]
    task_type: str | None
    actions: Sequence[ActionInput] | None
    duration_seconds: float | None
    tokens: int | None
    lessons: Sequence[str] | None
    at: datetime | str | None
    id: str | None
    external_id: str | None
    session: str | None
    tags: Sequence[str] | None
    metadata: Any
    importance: float | None
    pinned: bool
    expires_at: datetime | str | None
    agent_id: str | None
    run_id: str | None
    parent_id: str | None


class EventFilter(TypedDict, total=False):
    """Every field that is given must match."""

    types: Sequence[EventType] | None
    subject_id: str | None
    names: Sequence[str] | None
    since: datetime | str | None
    before: datetime | str | None


class FactFields(TypedDict, total=False):
    """What is optional in FactInput, as keyword arguments."""

    negated: bool
    type: FactType | None
    confidence: float
    valid_from: datetime | str | None
    valid_to: datetime | str | None
    authoritative: bool


class FactInput(FactFields, total=False):
    """A fact that the caller vouches for."""

    subject: Required[str]
    predicate: Required[str]
    object: Required[str]


class ImportRecordInput(TypedDict, total=False):
    """A record of a file, as a memory."""

    memory: Required[MemoryInput]
    fingerprint: Required[str]
    uri: str | None
    source: str | None


class KeyInput(TypedDict, total=False):
    """A new key. What is left out is as the calling key has it."""

    name: str | None
    pin: str | None
    read_only: bool | None
    reads_ancestors: bool | None
    manages_keys: bool
    ttl_seconds: int | None
    calls_per_minute: int | None


class MemoryFilter(TypedDict, total=False):
    """Every field that is given must match. Names match exactly."""

    kinds: Sequence[MemoryKind] | None
    types: Sequence[MemoryType] | None
    tags: Sequence[str] | None
    any_tags: Sequence[str] | None
    since: datetime | str | None
    before: datetime | str | None
    sessions: Sequence[str] | None
    except_sessions: Sequence[str] | None
    roles: Sequence[Role] | None
    task_types: Sequence[str] | None
    outcomes: Sequence[Outcome] | None
    folder: str | None
    under: str | None
    speakers: Sequence[str] | None
    agent_ids: Sequence[str] | None
    run_ids: Sequence[str] | None
    tiers: Sequence[MemoryTier] | None
    archived: bool | None
    pinned: bool | None
    metadata: Any


class MemoryFields(TypedDict, total=False):
    """What is optional in MemoryInput, as keyword arguments."""

    kind: MemoryKind | None
    speaker: str | None
    role: Role | None
    parts: Sequence[MessagePartInput] | None
    session: str | None
    at: datetime | str | None
    id: str | None
    external_id: str | None
    tags: Sequence[str] | None
    metadata: Any
    importance: float | None
    salience: float | None
    decay_rate: float | None
    pinned: bool
    indexed: bool
    expires_at: datetime | str | None
    agent_id: str | None
    run_id: str | None
    type: MemoryType | None
    entities: Sequence[EntityInput] | None
    parent_id: str | None
    replaces: Sequence[str] | None
    change: ChangeInput | None


class MemoryInput(MemoryFields, total=False):
    """A memory to store."""

    text: Required[str]


class MemoryPatch(TypedDict, total=False):
    """New values. A field that is left out stays, and null clears one."""

    text: str | None
    kind: MemoryKind | None
    at: datetime | str | None
    speaker: str | None
    session: str | None
    tags: Sequence[str] | None
    metadata: Any
    importance: float | None
    salience: float | None
    decay_rate: float | None
    expires_at: datetime | str | None
    agent_id: str | None
    run_id: str | None
    type: MemoryType | None
    entities: Sequence[EntityInput] | None


class MessageInput(TypedDict, total=False):
    """A turn of a conversation. It needs a text or parts."""

    role: Required[Role]
    text: str | None
    parts: Sequence[MessagePartInput] | None
    speaker: str | None
    at: datetime | str | None
    external_id: str | None
    tags: Sequence[str] | None
    metadata: Any
    indexed: bool


class MessagePartInput(TypedDict, total=False):
    """A part of a message."""

    type: PartType
    text: str | None
    name: str | None
    call_id: str | None
    data: Any
    uri: str | None
    media_type: str | None
    failed: bool


class ProcedureFields(TypedDict, total=False):
    """What is optional in ProcedureInput, as keyword arguments."""

    task_type: str | None
    tags: Sequence[str] | None
    metadata: Any
    importance: float | None
    pinned: bool
    expires_at: datetime | str | None
    agent_id: str | None
    change: ChangeInput | None


class ProcedureInput(ProcedureFields, total=False):
    """How to do something, to store as a memory of the kind PROCEDURE."""

    name: Required[str]
    trigger: Required[str]
    steps: Required[Sequence[str]]


class RecallOptions(TypedDict, total=False):
    """Departures from the default ranking."""

    mode: SearchMode
    weights: Sequence[StageWeightInput] | None
    diversity: float
    recency_half_life_days: float | None
    hops: int | None
    edge_types: Sequence[EdgeType] | None
    as_of: datetime | str | None
    include_archived: bool


class RetentionRulesInput(TypedDict, total=False):
    """A rule that is left out is off. With none, everything is kept."""

    preset: bool
    archive_below: float | None
    erase_below: float | None
    salience_floor: float | None
    max_age_days: float | None
    max_count: int | None


class ScratchpadEntryInput(TypedDict, total=False):
    """An entry to append."""

    text: Required[str]
    kind: ScratchpadEntryKind
    data: Any
    id: str | None


class StageWeightInput(TypedDict, total=False):
    """How much a stage counts."""

    stage: Required[RecallStage]
    weight: Required[float]


class SummaryFields(TypedDict, total=False):
    """What is optional in SummaryInput, as keyword arguments."""

    key_facts: Sequence[str] | None
    covers: Sequence[str] | None
    external_id: str | None


class SummaryInput(SummaryFields, total=False):
    """A caller's own summary."""

    session: Required[str]
    text: Required[str]


class TaskPatch(TypedDict, total=False):
    """New values. A field that is left out stays, and null clears one."""

    goal: str | None
    type: str | None
    state: Any
    outcome: Outcome | None
    tokens: int | None
