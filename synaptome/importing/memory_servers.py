"""The files of other memory servers: Mem0's, and the MCP reference server's."""

from collections.abc import Iterator

from pydantic import AliasChoices, BaseModel, Field

from domain.core.digests import digest
from synaptome.importing.options import ImportOptions
from synaptome.importing.records import (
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
    predicate_words,
)
from synaptome.importing.rows import RowIds, read_rows

_INTERNALS = ("hash", "score", "structured_attributes", "structuredAttributes")


class _Mem0Relation(BaseModel):
    source: str
    relationship: str
    target: str = Field(validation_alias=AliasChoices("target", "destination"))


def read_mem0(items: Items, name: str, options: ImportOptions, ids: RowIds) -> Iterator[ReadResult]:
    """Reads Mem0's records. A memory's user is its speaker, or --me if there is only one user."""
    users: set[str] = set()
    for item in items():
        if isinstance(item, JsonItem) and item.under == "relations":
            yield from found_or_problem(item.line, _relation, item.value)
        elif isinstance(item, JsonItem) and isinstance(item.value, dict):
            users.update(map(str, filter(None, [_field(item.value, "user_id")])))

    def memories() -> Iterator[JsonItem | Problem | SkippedLines]:
        for item in items():
            if not (isinstance(item, JsonItem) and isinstance(item.value, dict)):
                yield item
            elif _field(item.value, "replaced_by") or _field(item.value, "is_deleted") is True:
                yield SkippedLines("memories that Mem0 had replaced or deleted")
            elif item.under != "relations":
                row = {key: value for key, value in item.value.items() if key not in _INTERNALS}
                if (len(users) > 1 or not options.me) and not _field(row, "actor_id"):
                    row["speaker"] = _field(row, "user_id")
                yield item._replace(value=row)

    yield from read_rows(memories, name, options, ids)


def _field(row: Json, name: str) -> object:
    """A field in either spelling, since Mem0's JavaScript library writes `userId`."""
    first, *others = name.split("_")
    return row.get(name) or row.get(first + "".join(map(str.title, others)))


def _relation(line: int, value: object) -> Iterator[FactToImport]:
    edge = _Mem0Relation.model_validate(value)
    source, target = (name.replace("_", " ") for name in (edge.source, edge.target))
    yield FactToImport(line, source, predicate_words(edge.relationship), target)


class _McpEntity(BaseModel):
    name: str = Field(pattern=r"\S")
    type: str = Field("", alias="entityType")
    observations: list[str] = []


class _McpRelation(BaseModel):
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    type: str = Field(alias="relationType")


def read_mcp(line: int, value: object) -> Iterator[ReadResult]:
    if isinstance(value, dict) and (value.get("type") == "relation" or "relationType" in value):
        relation = _McpRelation.model_validate(value)
        source, verb, target = relation.source, predicate_words(relation.type), relation.target
        # Recall finds memories, so a relation is one too.
        yield _memory(line, f"{source} {verb} {target}", entity(source, ""), entity(target, ""))
        yield FactToImport(line, source, verb, target)
        return
    known = _McpEntity.model_validate(value)
    about = entity(known.name, known.type)
    observations = [each.strip() for each in known.observations if each.strip()]
    for observation in observations or [known.type or known.name]:
        named = observation.casefold().startswith(f"{known.name} ".casefold())
        yield _memory(line, observation if named else f"{known.name}: {observation}", about)


def _memory(line: int, text: str, *entities: Json) -> MemoryToImport:
    id = f"mcp:{digest(text)}"
    return MemoryToImport(
        line=line, text=text, identity=id, external_id=id, more={"entities": list(entities)}
    )
