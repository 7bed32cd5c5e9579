"""Reading the lines of an export as its header and its records."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from domain.core.errors import InvalidInput
from domain.memories.kinds import details_from_json
from domain.memories.memories import Content, GivenEntity
from domain.transfer.lines import FORMAT, VERSION
from domain.transfer.records import RECORDS, ContentRecord, ExportHeader, Record


def parse_header(line: bytes) -> ExportHeader:
    value = _object_in(line)
    if value.get("format") != FORMAT:
        raise InvalidInput("This is not a Synaptome export")
    if (version := value.get("version")) not in range(1, VERSION + 1):
        raise InvalidInput(
            f"The export has version {version!r:.20}, and this server opens up to {VERSION}. "
            "Upgrade Synaptome"
        )
    try:
        return ExportHeader.model_validate(value)
    except ValidationError as error:
        raise _refusal(error, "header") from None


def parse_record(line: bytes, clean: Callable[[Any], Any] = dict) -> Record:
    value = clean(_object_in(line))
    name = value.pop("record", None)
    if not (isinstance(name, str) and name in RECORDS):
        raise InvalidInput(f"There is no record called {name!r:.40}")
    try:
        return RECORDS[name].model_validate(value)
    except ValidationError as error:
        raise _refusal(error, name) from None


def content_of(record: ContentRecord) -> Content:
    given = {field.name: getattr(record, field.name) for field in fields(Content)}
    given["entities"] = tuple(GivenEntity(*each) for each in record.entities)
    try:
        given["details"] = details_from_json(record.kind, record.details)
    except KeyError:
        raise InvalidInput(f"A {record.kind.value} has no details") from None
    except ValidationError as error:
        raise _refusal(error, f"{record.record}.details") from None
    return Content(**given)


def _object_in(line: bytes) -> dict[str, Any]:
    try:
        value = from_json(line, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise InvalidInput(f"Not valid JSON: {str(error).replace('line 1 ', '')}") from None
    if not isinstance(value, dict):
        raise InvalidInput("Not a JSON object")
    return value


def _refusal(error: ValidationError, where: str) -> InvalidInput:
    first = error.errors(include_input=False)[0]
    place = ".".join([where, *map(str, first["loc"])])
    return InvalidInput(f"{place!r:.100}: {first['msg'].removeprefix('Value error, ')}")
