"""Holds the records of an export, which may come from anyone, to a server's limits."""

from dataclasses import replace

from domain.core.checks import check_metadata, check_name, check_names, check_text
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.documents.documents import Document, external_id
from domain.documents.sessions import SessionTerms
from domain.knowledge.entities import YOU, Mention
from domain.knowledge.readings import Extraction
from domain.knowledge.vocabulary import compile_pattern
from domain.memories.kinds import MemoryKind
from domain.memories.memories import GENERATED_PREFIX, Change, Content
from domain.tasks.working_memory import ScratchpadEntry
from domain.transfer.learning import AssociationRecord, CueRecord
from domain.transfer.parsing import content_of
from domain.transfer.records import (
    AssertionRecord,
    CheckpointRecord,
    EntryRecord,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    PatternRecord,
    PolicyRecord,
    PredicateRecord,
    Record,
    RevisionRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
    VerdictRecord,
    WorkingRecord,
)

_LONGEST_KEY = 1_000
"""Well within what Neo4j indexes."""


def check_record(record: Record, limits: Limits) -> None:
    match record:
        case MemoryRecord():
            _check_memory(record, limits)
        case RevisionRecord():
            _check_content(content_of(record), "revision", limits)
            Change(record.change, record.changed_by, record.reason).check("revision", limits)
            check_names([*record.changed, record.key_id or "-"], "revision.changed", limits)
        case AssertionRecord():
            _check_assertion(record, limits)
        case PatternRecord():
            check_name(record.pattern, "pattern", limits)
            check_name(record.type, "pattern.type", limits)
            _require(
                not compile_pattern(record.pattern).search(""), "pattern matches the empty text"
            )
        case PredicateRecord():
            check_name(record.name, "predicate.name", limits)
            check_names(record.phrases, "predicate.phrases", limits)
        case PolicyRecord():
            record.rules.check()
            _require((record.rules.max_count or 0) < 2**31, "policy.rules.max_count is too large")
        case VerdictRecord():
            _require(_is_key(record.name) and _is_key(record.entity), "verdict needs two keys")
        case SessionRecord():
            check_name(record.name, "session.name", limits)
            SessionTerms(title=record.title, metadata=record.metadata).check(limits)
        case LinkRecord() | LineageRecord():
            _require(record.source != record.target, "A memory can't be linked to itself")
        case AssociationRecord():
            _require(
                bool(record.entities) != bool(record.memories),
                "An association has either entities or memories",
            )
        case CueRecord():
            check_text(record.text, "cue.text", limits, "query_characters")
            size = len(record.embedded) + sum(map(len, record.names))
            limits.check("text_characters", size, "The length of cue.embedded and cue.names")
            limits.check("batch_items", len(record.answers), "The number of cue.answers")
        case WorkingRecord():
            _check_working(record, limits)


def is_storable(reading: Extraction) -> bool:
    """Whether the graph can hold what it says."""
    claims, occurrences = reading.claims, reading.occurrences
    mentions = [
        *reading.mentions,
        *(mention for claim in claims for mention in (claim.subject, claim.object)),
        *(mention for each in occurrences for mention in each.participants),
    ]
    spans = [
        *(each.span for each in reading.dates),
        *(each.when for each in occurrences),
        *(span for claim in claims for span in (claim.since, claim.until) if span),
    ]
    return (
        all(map(_is_mention, mentions))
        and all(span.start <= span.end for span in spans)
        and all(0 < len(claim.predicate) <= _LONGEST_KEY for claim in claims)
        and all(0 <= claim.confidence <= 1 and 0 < claim.min_support < 2**31 for claim in claims)
    )


def _is_mention(mention: Mention) -> bool:
    return mention == YOU or (_is_key(mention.key) and len(mention.type) <= _LONGEST_KEY)


def _is_key(key: str) -> bool:
    return 0 < len(key.strip()) == len(key) <= _LONGEST_KEY


def _check_memory(record: MemoryRecord, limits: Limits) -> None:
    content, name = content_of(record), record.external_id
    _check_content(content, "memory", limits)
    check_name(record.id, "memory.id", limits)
    if isinstance(content.details, Document):
        _require(name == external_id(content.details.uri), "A document's external_id is its URI's")
    elif name and name.startswith((GENERATED_PREFIX, external_id(""))):
        check_text(name, "memory.external_id", limits, "query_characters")
    else:
        check_name(name, "memory.external_id", limits)


def _check_content(content: Content, where: str, limits: Limits) -> None:
    if content.hidden:
        _require(bool(content.details), f"{where} is generated, and needs details")
        # No caller may write its kind, but an export brings it.
        content = replace(content, kind=MemoryKind.NOTE)
    content.check(where, limits)


def _check_assertion(record: AssertionRecord, limits: Limits) -> None:
    reading, start, end = record.reading, record.valid_from, record.valid_to
    lone = len(reading.claims) == 1 and len(reading.mentions) <= 1 and not reading.occurrences
    _require(lone and is_storable(reading), "assertion.reading must be one claim, with valid names")
    (claim,) = reading.claims
    names = [claim.subject.name, claim.object.name, *(each.name for each in reading.mentions)]
    check_names(names, "assertion's names", limits)
    check_name(record.key_id, "assertion.key_id", limits)
    _require(not end or bool(start and start < end), "valid_to must be later than valid_from")


def _check_working(record: WorkingRecord, limits: Limits) -> None:
    check_name(record.session, f"{record.record}.session", limits)
    match record:
        case CheckpointRecord():
            check_name(record.name, "checkpoint.name", limits)
        case SlotRecord():
            check_name(record.key, "slot.key", limits)
            check_metadata(record.value, "slot.value", limits, "slot_bytes")
        case TaskRecord():
            check_name(record.id, "task.id", limits)
            check_text(record.goal, "task.goal", limits, "query_characters")
            check_name(record.type, "task.type", limits)
            check_metadata(record.state, "task.state", limits, "slot_bytes")
        case EntryRecord():
            entry = ScratchpadEntry(
                text=record.text, kind=record.kind, data=record.data, id=record.id, at=record.at
            )
            entry.check("entry", limits)


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise InvalidInput(complaint)
