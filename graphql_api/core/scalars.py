"""Scalars, and the enums that the domain defines."""

from datetime import UTC, datetime
from enum import Enum

import strawberry
from strawberry.types.enum import StrawberryEnumDefinition
from strawberry.types.scalar import ScalarDefinition

from domain.core.calendars import UNZONED
from domain.core.errors import InvalidInput


def _parse_moment(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value.upper())  # type: ignore[attr-defined]
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UNZONED)
        moment.astimezone(UTC)
    except (AttributeError, ValueError, OverflowError):
        raise InvalidInput("Expected a time such as 2025-03-01T09:30:00+01:00") from None
    if moment.utcoffset().microseconds:  # type: ignore[union-attr]
        raise InvalidInput("An offset can't have a fraction of a second")
    return moment


SCALARS: dict[object, ScalarDefinition] = {
    datetime: strawberry.scalar(
        name="DateTime",
        description="RFC 3339. Without an offset, it is in the calendar's time zone, or else UTC.",
        serialize=datetime.isoformat,
        parse_value=_parse_moment,
    )
}


def expose(enum: type[Enum], description: str, name: str | None = None, **meanings: str) -> None:
    """Puts an enum in the schema. Each of its values needs a meaning."""
    strawberry.enum(enum, name=name, description=description)
    definition: StrawberryEnumDefinition = enum.__strawberry_definition__  # type: ignore[attr-defined]
    for value in definition.values:
        value.description = meanings[value.name]
