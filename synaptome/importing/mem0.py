"""Mem0's memories, which are rows, and the relations of its graph."""

from collections.abc import Iterator

from pydantic import AliasChoices, BaseModel, Field

from synaptome.importing.options import Options
from synaptome.importing.records import (
    FactRecord,
    Found,
    Item,
    Items,
    Problem,
    found_or_problem,
    predicate_words,
)
from synaptome.importing.rows import RowIds, read_rows

_INTERNALS = ("hash", "score", "structured_attributes")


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
        elif isinstance(item, Item) and isinstance(item.value, dict) and item.value.get("user_id"):
            users.add(str(item.value["user_id"]))

    def memories() -> Iterator[Item | Problem]:
        for item in items():
            if isinstance(item, Problem) or not isinstance(item.value, dict):
                yield item
            elif item.under != "relations":
                row = {key: value for key, value in item.value.items() if key not in _INTERNALS}
                if (len(users) > 1 or not options.me) and not row.get("actor_id"):
                    row["speaker"] = row.get("user_id")
                yield item._replace(value=row)

    yield from read_rows(memories, name, options, ids)


def _relation(line: int, value: object) -> Iterator[FactRecord]:
    edge = _Relation.model_validate(value)
    source, target = (name.replace("_", " ") for name in (edge.source, edge.target))
    yield FactRecord(line, source, predicate_words(edge.relationship), target)
