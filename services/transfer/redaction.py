"""What a server won't store as an export has it: credentials, and readings that don't fit."""

from dataclasses import replace
from typing import Any

from domain.documents import Document
from domain.entities import Mention
from domain.errors import InvalidInput
from domain.json_values import texts_in
from domain.kinds import details_to_json
from domain.memories import Change
from domain.readings import Reading
from domain.transfer.checks import is_storable
from domain.transfer.learning import CueRecord
from domain.transfer.parsing import content_of
from domain.transfer.records import (
    AssertionRecord,
    ContentRecord,
    MemoryRecord,
    Record,
    RevisionRecord,
    SessionRecord,
)
from domain.transfer.working_memory import CheckpointRecord, EntryRecord, SlotRecord, TaskRecord
from extraction.names import key_of
from services.redaction import redacted, redacted_data
from services.resources import Caller

_FREE_FIELDS: dict[type[Record], tuple[str, ...]] = {
    RevisionRecord: ("reason",),
    SessionRecord: ("title", "metadata"),
    CheckpointRecord: ("name",),
    TaskRecord: ("goal", "state"),
    EntryRecord: ("text", "data"),
    CueRecord: ("text", "embedded"),
}
_READINGS = ("reading", "given", "distilled", "llm_reading")
_WITHOUT_READINGS = {
    "reading": None,
    "given": (),
    "distilled": None,
    "llm_reading": None,
    "passages": (),
}


def admitted(caller: Caller, record: Record) -> Record:
    """A memory that loses its reading is stored as pending, and the models read it anew."""
    if isinstance(record, MemoryRecord):
        readings = record.reading, record.distilled, record.llm_reading, Reading(record.given)
        if not all(map(is_storable, filter(None, readings))):
            record = record.model_copy(update=_WITHOUT_READINGS)
    return _redacted(caller, record) if caller.resources.analyser.redacts else record


def _redacted(caller: Caller, record: Record) -> Record:
    fields = _FREE_FIELDS.get(type(record), ())
    changes: dict[str, Any] = {n: redacted_data(caller, getattr(record, n)) for n in fields}
    if isinstance(record, ContentRecord):
        changes |= _content(caller, record)
    match record:
        case MemoryRecord():
            read = record.model_dump(mode="json", include=set(_READINGS))
            altered = changes["text"] != record.text or changes["entities"] != record.entities
            if altered or any(caller.redacted(text) != text for text in texts_in(read)):
                changes |= _WITHOUT_READINGS
        case SlotRecord():
            changes["value"] = redacted_data(caller, record.value, record.key)
        case AssertionRecord():
            changes["reading"] = _statement(caller, record.reading)
        case CueRecord() if changes["text"] != record.text:
            changes |= {"names": (), "vector": None}
    return record.model_copy(update=changes)


def _content(caller: Caller, record: ContentRecord) -> dict[str, Any]:
    given = content_of(record)
    content, _ = redacted(caller, given, Change())
    if isinstance(given.details, Document) and content.details != given.details:
        raise InvalidInput("uri seems to hold a credential, which this server doesn't store")
    changes = {name: getattr(content, name) for name in ("text", "tags", "metadata", "entities")}
    return changes | {"details": details_to_json(content.kind, content.details)}


def _statement(caller: Caller, reading: Reading) -> Reading:
    def cleaned(mention: Mention) -> Mention:
        name = caller.redacted(mention.name)
        return mention if name == mention.name else Mention(key_of(name), name, mention.type)

    claims = (
        replace(c, subject=cleaned(c.subject), object=cleaned(c.object)) for c in reading.claims
    )
    return Reading(mentions=tuple(map(cleaned, reading.mentions)), claims=tuple(claims))
