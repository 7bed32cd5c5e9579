"""Neo4j's property values as JSON, and back, with nothing lost."""

import base64
import re
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any

import numpy as np
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

from graph.core.database import Row

_EMBEDDING = re.compile(r"embedding(_\d+)?")
_PLAIN = (str, int, float, bool)
_WGS84 = (4326, 4979)


class _NamedZone(tzinfo):
    """The driver sends its `key`. Its offset is fixed, so an hour that repeats keeps its place."""

    def __init__(self, key: str, offset: timedelta) -> None:
        self.key, self._offset = key, offset

    def utcoffset(self, _: datetime | None) -> timedelta:
        return self._offset

    def dst(self, _: datetime | None) -> timedelta:
        return timedelta()

    def tzname(self, _: datetime | None) -> str:
        return self.key


def to_json(properties: Row) -> dict[str, Any]:
    """Properties as JSON. No property is a map, so a map stands for each type that JSON lacks."""
    return {
        key: value if isinstance(value, _PLAIN) else _as_floats(key, value) or _encoded(value)
        for key, value in properties.items()
    }


def from_json(properties: Row) -> tuple[dict[str, Any], dict[str, list[float]]]:
    """The properties, and apart from them the vectors of 32-bit floats."""
    plain, vectors = {}, {}
    for key, value in properties.items():
        if isinstance(value, dict) and "floats" in value:
            vectors[key] = np.frombuffer(base64.b64decode(value["floats"]), "<f4").tolist()
        else:
            plain[key] = _decoded(value)
    return plain, vectors


def _as_floats(key: str, value: object) -> dict[str, str] | None:
    if _EMBEDDING.fullmatch(key) and type(value) is list and value and type(value[0]) is float:
        narrow = np.array(value, "<f4")
        if narrow.tolist() == value:
            return {"floats": _base64(narrow.tobytes())}
    return None


def _encoded(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, list):
        return [_encoded(item) for item in value]
    for tag, (type_, encode, _) in _TYPES.items():
        if isinstance(value, type_):
            return {tag: encode(value)}
    raise TypeError(f"A property of the type {type(value).__name__} can't be copied")


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    if isinstance(value, dict):
        ((tag, content),) = value.items()
        return _TYPES[tag][2](content)
    return value


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()


def _time_parts(value: Time | DateTime) -> list[Any]:
    offset, name = value.utcoffset(), getattr(value.tzinfo, "zone", None)
    seconds = None if offset is None else int(offset.total_seconds())
    # The driver reads an offset of zero as the zone UTC, which Neo4j holds unequal to it.
    zone = None if name == "UTC" else name
    return [value.hour, value.minute, value.second, value.nanosecond, seconds, zone]


def _zone(seconds: int | None, name: str | None) -> tzinfo | None:
    if seconds is None:
        return None
    offset = timedelta(seconds=seconds)
    return _NamedZone(name, offset) if name else timezone(offset)


def _time(parts: list[Any]) -> Time:
    hour, minute, second, nanosecond, seconds, _ = parts
    # The driver can't send a time with the standard library's offset.
    return Time(hour, minute, second, nanosecond, _zone(seconds, "offset"))


def _point(parts: list[Any]) -> Point:
    srid, *coordinates = parts
    return (WGS84Point if srid in _WGS84 else CartesianPoint)(coordinates)


_TYPES: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "dateTime": (
        DateTime,
        lambda value: [*value.year_month_day, *_time_parts(value)],
        lambda parts: DateTime(*parts[:-2], tzinfo=_zone(*parts[-2:])),  # type: ignore[misc]
    ),
    "bytes": (bytes | bytearray, _base64, base64.b64decode),
    "date": (Date, lambda value: list(value.year_month_day), lambda parts: Date(*parts)),
    "time": (Time, _time_parts, _time),
    "duration": (
        Duration,
        list,
        lambda parts: Duration(
            months=parts[0], days=parts[1], seconds=parts[2], nanoseconds=parts[3]
        ),
    ),
    "point": (Point, lambda value: [value.srid, *value], _point),
    "uuid": (uuid.UUID, str, uuid.UUID),
    "vector": (
        Vector,
        lambda value: [value.dtype.value, _base64(value.raw())],
        lambda parts: Vector(base64.b64decode(parts[1]), parts[0]),
    ),
}
