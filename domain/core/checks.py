"""Checks on callers' values. `where` names the value in the message."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from domain.core.errors import InvalidInput
from domain.core.limits import Limits

_SURROGATE = re.compile("[\ud800-\udfff]")


def texts_in(value: object) -> Iterator[str]:
    """Yields the keys and values in JSON, free of its escapes."""
    values = [value]
    while values:
        value = values.pop()
        if isinstance(value, dict):
            values += [*value, *value.values()]
        elif isinstance(value, list):
            values += value
        elif value is not None:
            yield value if isinstance(value, str) else json.dumps(value)


def check_unicode(text: str, where: str) -> None:
    if broken := _SURROGATE.search(text):
        raise InvalidInput(
            f"{where} is not valid Unicode: half of a surrogate pair at character {broken.start()}"
        )


def check_text(text: str, where: str, limits: Limits, limit: str) -> None:
    limits.check(limit, len(text), f"The length of {where}")
    check_unicode(text, where)
    if not text.strip():
        raise InvalidInput(f"{where} is blank")


def check_name(name: str | None, where: str, limits: Limits) -> None:
    if name is not None:
        check_text(name, where, limits, "name_characters")


def check_names(names: Sequence[str], where: str, limits: Limits) -> None:
    limits.check("list_items", len(names), f"The number of {where}")
    for index, name in enumerate(names):
        check_name(name, f"{where}[{index}]", limits)


def check_fraction(value: float | None, where: str) -> None:
    if value is not None and not 0 <= value <= 1:
        raise InvalidInput(f"{where} must be between 0 and 1, not {value}")


def check_page_size(size: int, where: str, limits: Limits) -> None:
    if size < 0:
        raise InvalidInput(f"{where} can't be negative")
    limits.check("page_size", size, where)


def check_metadata(
    metadata: object, where: str, limits: Limits, limit: str = "metadata_bytes"
) -> None:
    values, depth, count = [metadata], 0, 0
    while values:
        # Every value takes a byte at least, which refuses a huge one before it is walked.
        count += len(values)
        limits.check(limit, count, f"The size of {where}")
        if any(isinstance(value, float) and not math.isfinite(value) for value in values):
            raise InvalidInput(f"{where} holds a number that JSON can't express")
        depth += any(isinstance(value, dict | list) for value in values)
        limits.check("metadata_levels", depth, f"The nesting of {where}")
        values = [child for value in values for child in _children(value)]
    encoded = json.dumps(metadata, ensure_ascii=False, separators=(",", ":"))
    check_unicode(encoded, where)
    limits.check(limit, len(encoded.encode()), f"The size of {where}")


def _children(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()
