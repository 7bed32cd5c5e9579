"""What a server won't store as an export has it: credentials, and readings that don't fit."""

from dataclasses import replace
from typing import Any

from domain.core.checks import texts_in
from domain.knowledge.readings import Extraction
from domain.memories.kinds import details_to_json
from domain.transfer.checks import is_storable
from domain.transfer.learning import CueRecord
from domain.transfer.parsing import content_of
from domain.transfer.records import (
    AssertionRecord,
    CheckpointRecord,
    ContentRecord,
    EntryRecord,
    LineageRecord,
    MemoryRecord,
    Record,
    RevisionRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
)
from services.memories.redaction import Redactor

_FREE_FIELDS: dict[type[Record], tuple[str, ...]] = {
    RevisionRecord: ("reason",),
    SessionRecord: ("title", "metadata"),
    CheckpointRecord: ("name",),
    TaskRecord: ("goal", "state"),
    EntryRecord: ("text", "data"),
    CueRecord: ("text", "embedded"),
}
_NAMES = {
    *("id", "external_id", "memory", "source", "target", "session", "speaker", "agent_id"),
    *("run_id", "changed_by", "key", "name", "type", "phrases"),
}
_READINGS = ("reading", "given", "distilled", "llm_reading")
_WITHOUT_READINGS = {
    "reading": None,
    "given": (),
    "distilled": None,
    "llm_reading": None,
    "passages": (),
}


def without_tokens_in_names(redactor: Redactor, value: Any, key: str = "") -> Any:
    """Replaces tokens in the names in a line's JSON, each with the same stand-in everywhere."""
    if key in _READINGS:
        return value
    if isinstance(value, dict):
        return {name: without_tokens_in_names(redactor, each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [without_tokens_in_names(redactor, each, key) for each in value]
    return redactor.name(value) if key in _NAMES and isinstance(value, str) else value


def admitted(redactor: Redactor, record: Record) -> Record:
    """Redacts a record. A memory that loses its reading is stored as pending, and read anew."""
    if isinstance(record, MemoryRecord):
        readings = record.reading, record.distilled, record.llm_reading, Extraction(record.given)
        if not all(map(is_storable, filter(None, readings))):
            record = record.model_copy(update=_WITHOUT_READINGS)
    return _redacted(redactor, record) if redactor.enabled else record


def _redacted(redactor: Redactor, record: Record) -> Record:
    fields = _FREE_FIELDS.get(type(record), ())
    changes: dict[str, Any] = {name: redactor.data(getattr(record, name)) for name in fields}
    if isinstance(record, ContentRecord):
        content = redactor.content(content_of(record))
        changes |= {n: getattr(content, n) for n in ("text", "tags", "metadata", "entities")}
        changes["details"] = details_to_json(content.kind, content.details)
    match record:
        case MemoryRecord():
            read = "\n".join(texts_in(record.model_dump(mode="json", include=set(_READINGS))))
            altered = changes["text"] != record.text or changes["entities"] != record.entities
            if altered or Redactor(enabled=True).name(read) != read:
                changes |= _WITHOUT_READINGS
        case SlotRecord():
            changes["value"] = redactor.data(record.value, record.key)
        case AssertionRecord():
            changes["reading"] = redactor.assertion(record.reading)
        case CueRecord() if changes["text"] != record.text:
            changes |= {"names": (), "vector": None}
        case LineageRecord() if record.replacement:
            earlier, later = record.replacement.earlier, record.replacement.later
            changes["replacement"] = replace(
                record.replacement,
                earlier=tuple(map(redactor.text, earlier)),
                later=redactor.text(later),
            )
    return record.model_copy(update=changes)
