"""Maps a query's row to a dataclass, by the names and types of its fields."""

from collections.abc import Callable
from dataclasses import MISSING, Field, fields
from datetime import datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from pydantic.alias_generators import to_camel

from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows
from graph.core.database import Row
from graph.core.parameters import native

T = TypeVar("T")

_CONVERSIONS: dict[object, Callable[[Any], object]] = {
    datetime: native,
    Scope: Scope.from_key,
    tuple: tuple,
}


@mapping_rows()
def from_row(cls: Callable[..., T], row: Row, /, **given: object) -> T:
    """Fills each field that isn't `given` from the column of its name in camel case.

    Neo4j stores no null. So a missing column is the field's default, or None or False if its type
    allows. Any other is a torn read.
    """
    return cls(**{name: read(row) for name, read in _readers(cls) if name not in given}, **given)


@cache
def _readers(cls: Any) -> list[tuple[str, Callable[[Row], object]]]:
    return [(each.name, _reader(each)) for each in fields(cls)]


def _reader(field: Field[Any]) -> Callable[[Row], object]:
    column = to_camel(field.name)
    types = get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)
    kind = get_origin(types[0]) or types[0]
    convert = kind if isinstance(kind, type) and issubclass(kind, Enum) else _CONVERSIONS.get(kind)
    default = field.default
    if default is MISSING:
        default = None if NoneType in types else False if kind is bool else MISSING

    def read(row: Row) -> object:
        if (value := row.get(column)) is not None:
            return convert(value) if convert else value
        if default is MISSING:
            raise KeyError(column)
        return default

    return read
