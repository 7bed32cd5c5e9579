"""The Memory Interchange Format, version 2."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel

from domain.core.digests import digest
from domain.knowledge.lineage import MemoryType
from synaptome.importing.records import (
    OUTSIDE_LISTS,
    FactToImport,
    Items,
    Json,
    JsonItem,
    MemoryToImport,
    Problem,
    ReadResult,
    SkippedLines,
    entity,
    found_or_problem,
    is_random,
    predicate_words,
)
from synaptome.importing.times import Time

_TYPES = {type.value: type.name for type in MemoryType}
_KEPT_AS_METADATA = (
    *("external_id", "parent_id", "related_memory_ids", "related_todo_ids", "project_id"),
    *("status", "priority", "due_date", "completed_at", "blocked_on", "trigger", "comments"),
)


class _Mention(BaseModel):
    name: str
    entity_type: str = ""


class _Source(BaseModel):
    session_id: str | None = None
    agent: str | None = None


class _Record(BaseModel, extra="allow", coerce_numbers_to_str=True):
    """A memory, an episode, a to-do or a reminder."""

    id: str | None = None
    content: str
    created_at: Time = None
    memory_type: str | None = None
    notes: str | None = None
    tags: list[str] | None = None
    entities: list[_Mention] | None = None
    metadata: Json | None = None
    source: _Source | str | None = None
    agent_id: str | None = None


class _Entity(BaseModel, coerce_numbers_to_str=True):
    """An entity or a project."""

    id: str
    name: str
    types: list[str] | None = None
    summary: str | None = None
    description: str | None = None
    attributes: Json | None = None
    created_at: Time = None


class _Relationship(BaseModel, coerce_numbers_to_str=True):
    source_entity_id: str
    target_entity_id: str
    relation_type: str
    confidence: float | None = None
    created_at: Time = None
    valid_at: Time = None
    invalidated_at: Time = None


def read_mif(items: Items) -> Iterator[ReadResult]:
    """Reads MIF in two passes, names first, since the parts of a document come in any order."""
    names: dict[str, str] = {}
    remembered: set[str] = set()
    for item in items():
        if isinstance(item, JsonItem) and isinstance(value := item.value, dict):
            if item.under == "entities" and isinstance(value.get("name"), str):
                names[str(value.get("id"))] = value["name"]
            elif item.under == "memories":
                remembered.add(digest(value.get("content")))
            elif not str(version := value.get("mif_version", 2)).startswith("2"):
                yield Problem(0, f"this is MIF {version}, and only version 2 can be imported")
                return
    for item in items():
        if not isinstance(item, JsonItem):
            yield item
        elif item.under == "relationships":
            yield from found_or_problem(item.line, _relationship, item.value, names)
        elif item.under in ("entities", "projects"):
            yield from found_or_problem(item.line, _described, item.value)
        elif item.under == "episodes":
            yield from found_or_problem(item.line, _episode, item.value, remembered)
        elif item.under != OUTSIDE_LISTS:
            yield from found_or_problem(
                item.line, _memory, item.value, item.under in ("todos", "reminders")
            )


def _memory(line: int, value: object, task: bool = False) -> Iterator[MemoryToImport]:
    record = _Record.model_validate(value)
    if not record.content.strip():
        raise ValueError("content is empty")
    source = record.source if isinstance(record.source, _Source) else _Source()
    extra, type = record.model_extra or {}, (record.memory_type or "").casefold()
    metadata = {name: extra[name] for name in _KEPT_AS_METADATA if extra.get(name)}
    if type and type not in _TYPES:
        metadata["memory_type"] = type
    more = {
        "kind": "NOTE",
        "type": MemoryType.TASK.name if task else _TYPES.get(type),
        "tags": record.tags,
        "entities": [entity(each.name, each.entity_type) for each in record.entities or ()],
        "metadata": metadata | (record.metadata or {}),
        "agentId": record.agent_id or source.agent or None,
    }
    yield MemoryToImport(
        line=line,
        text="\n\n".join(filter(None, [record.content, record.notes])).strip(),
        identity=digest(record.id, more),
        external_id=record.id,
        at=record.created_at,
        session=source.session_id or None,
        more=more,
        local=not is_random(record.id),
    )


def _episode(line: int, value: object, remembered: set[str]) -> Iterator[ReadResult]:
    content = value.get("content") if isinstance(value, dict) else None
    if not content or digest(content) in remembered:
        yield SkippedLines("episodes that are empty or repeat a memory")
        return
    # An episode may have its memory's id.
    for memory in _memory(line, value):
        yield replace(memory, external_id=memory.external_id and f"episode:{memory.external_id}")


def _described(line: int, value: object) -> Iterator[ReadResult]:
    named = _Entity.model_validate(value)
    attributes = [f"{name}: {each}" for name, each in (named.attributes or {}).items()]
    if not (told := list(filter(None, [named.summary or named.description, *attributes]))):
        yield SkippedLines("entities and projects without a description")
        return
    yield MemoryToImport(
        line=line,
        text=f"{named.name}: {'; '.join(told)}",
        identity=named.id,
        external_id=f"entity:{named.id}",
        at=named.created_at,
        more={"entities": [entity(named.name, next(iter(named.types or ()), ""))]},
        local=not is_random(named.id),
    )


def _relationship(line: int, value: object, names: dict[str, str]) -> Iterator[ReadResult]:
    edge = _Relationship.model_validate(value)
    for id in (edge.source_entity_id, edge.target_entity_id):
        if id not in names:
            raise ValueError(f"the relationship names the entity {id!r}, which is not in the file")
    yield FactToImport(
        line,
        names[edge.source_entity_id],
        predicate_words(edge.relation_type),
        names[edge.target_entity_id],
        edge.confidence,
        edge.valid_at or edge.created_at,
        edge.invalidated_at,
    )
