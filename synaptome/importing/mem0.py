"""Mem0's memories, which are rows, and the relations of its graph."""

from collections.abc import Iterator

from pydantic import AliasChoices, BaseModel, Field

from synaptome.importing.options import Options
from synaptome.importing.records import (
    FactRecord,
    Found,
    Item,
    Items,
    Json,
    LeftOut,
    Problem,
    found_or_problem,
    predicate_words,
)
from synaptome.importing.rows import RowIds, read_rows

_INTERNALS = ("hash", "score", "structured_attributes", "structuredAttributes")


class _Relation(BaseModel):
    source: str
    relationship: str
    target: str = Field(validation_alias=AliasChoices("target", "destination"))


def read_mem0(items: Items, name: str, options: Options, ids: RowIds) -> Iterator[Found]:
    """Each memory's user is its speaker, unless there is only one, whom --me names."""
    users: set[str] = set()
    for item in items():
        if isinstance(item, Item) and item.under == "relations":
            yield from found_or_problem(item.line, _relation, item.value)
        elif isinstance(item, Item) and isinstance(item.value, dict):
            users.update(map(str, filter(None, [_field(item.value, "user_id")])))

    def memories() -> Iterator[Item | Problem | LeftOut]:
        for item in items():
            if not (isinstance(item, Item) and isinstance(item.value, dict)):
                yield item
            elif _field(item.value, "replaced_by") or _field(item.value, "is_deleted") is True:
                yield LeftOut("memories that Mem0 had replaced or deleted")
            elif item.under != "relations":
                row = {key: value for key, value in item.value.items() if key not in _INTERNALS}
                if (len(users) > 1 or not options.me) and not _field(row, "actor_id"):
                    row["speaker"] = _field(row, "user_id")
                yield item._replace(value=row)

    yield from read_rows(memories, name, options, ids)


def _field(row: Json, name: str) -> object:
    """Its JavaScript library writes `userId`."""
    first, *others = name.split("_")
    return row.get(name) or row.get(first + "".join(map(str.title, others)))


def _relation(line: int, value: object) -> Iterator[FactRecord]:
    edge = _Relation.model_validate(value)
    source, target = (name.replace("_", " ") for name in (edge.source, edge.target))
    yield FactRecord(line, source, predicate_words(edge.relationship), target)
