"""The records of an export that hold working memory."""

from typing import Any

from domain.episodes import Outcome
from domain.transfer.records import Count, Number, Record, ServerTime, Uuid
from domain.working_memory import ScratchpadEntryKind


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
