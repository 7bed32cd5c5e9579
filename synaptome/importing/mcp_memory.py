"""The file of the MCP reference memory server: entities with observations, and relations."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from domain.digests import digest
from synaptome.importing.records import (
    FactRecord,
    Found,
    Json,
    MemoryRecord,
    entity,
    predicate_words,
)


class _Entity(BaseModel):
    name: str = Field(pattern=r"\S")
    type: str = Field("", alias="entityType")
    observations: list[str] = []


class _Relation(BaseModel):
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    type: str = Field(alias="relationType")


def read_mcp(line: int, value: object) -> Iterator[Found]:
    if isinstance(value, dict) and (value.get("type") == "relation" or "relationType" in value):
        relation = _Relation.model_validate(value)
        source, verb, target = relation.source, predicate_words(relation.type), relation.target
        # Recall finds memories, so a relation is one too.
        yield _memory(line, f"{source} {verb} {target}", entity(source, ""), entity(target, ""))
        yield FactRecord(line, source, verb, target)
        return
    known = _Entity.model_validate(value)
    about = entity(known.name, known.type)
    observations = [each.strip() for each in known.observations if each.strip()]
    for observation in observations or [known.type or known.name]:
        named = observation.casefold().startswith(f"{known.name} ".casefold())
        yield _memory(line, observation if named else f"{known.name}: {observation}", about)


def _memory(line: int, text: str, *entities: Json) -> MemoryRecord:
    id = f"mcp:{digest(text)}"
    return MemoryRecord(
        line=line, text=text, identity=id, external_id=id, more={"entities": list(entities)}
    )
