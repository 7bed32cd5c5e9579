"""Strawberry's `field` as a typed decorator, which admits arguments and repeats a torn read."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import is_dataclass
from datetime import datetime
from functools import partial, wraps
from typing import Any, TypeVar, cast

import strawberry

from domain.core.calendars import UNZONED, Calendar
from domain.core.torn_reads import repeated_if_torn
from services.resources import Caller

_PROSE = {
    *("text", "texts", "reason", "goal", "title", "task", "lessons", "trigger", "steps"),
    *("key_facts", "subject", "object", "source", "query", "keywords", "entity"),
}
"""Redacted where they are stored, or never stored."""
_ADDRESSES = {"scope", "pin", "pattern", "after", "fingerprint"}
_JSON = {"metadata", "data", "value", "state", "arguments"}
_UNTOUCHED = _PROSE | _ADDRESSES | _JSON

Method = TypeVar("Method", bound=Callable[..., object])


async def admitted(caller: Caller, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Cleans arguments: a token in a name gets a stand-in, and a naive time gets an offset."""
    unzoned: list[datetime] = []
    named = {
        name: _mapped(partial(_first_pass, caller, unzoned), name, value)
        for name, value in arguments.items()
    }
    if not unzoned:
        return named
    calendar = await caller.calendar_at(arguments.get("scope"))
    return {name: _mapped(partial(_zoned, calendar), name, value) for name, value in named.items()}


def _first_pass(caller: Caller, unzoned: list[datetime], value: object) -> object:
    if isinstance(value, datetime) and value.tzinfo is UNZONED:
        unzoned.append(value)
    return caller.redactor.name(value) if type(value) is str else value


def _zoned(calendar: Calendar, value: object) -> object:
    is_unzoned = isinstance(value, datetime) and value.tzinfo is UNZONED
    return calendar.meant_by(value) if is_unzoned else value  # type: ignore[arg-type]


def _mapped(change: Any, name: str, value: Any) -> Any:
    if value is None or name == "info":
        return value
    if is_dataclass(value):
        vars(value).update({k: _mapped(change, k, each) for k, each in vars(value).items()})
        return value
    if isinstance(value, list) and name not in _JSON:
        return [_mapped(change, name, each) for each in value]
    return value if name in _UNTOUCHED else change(value)


def resolver(description: str) -> Callable[[Method], Method]:
    def decorate(method: Any) -> Any:
        reads = inspect.iscoroutinefunction(method)
        return strawberry.field(_repeating(method) if reads else method, description=description)

    return decorate


def subscription(description: str) -> Callable[[Method], Method]:
    return cast(Callable[[Method], Method], strawberry.subscription(description=description))


def _repeating(method: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[object]]:
    """Repeats a query after a torn read. Never a mutation, whose write may have landed."""
    repeating = repeated_if_torn(method)

    @wraps(method)
    async def resolve(*parent: object, **arguments: Any) -> object:
        info = arguments.get("info")
        only_reads = info and info.path.typename != "Mutation"
        if info and not only_reads:
            info.context.redacted_before = len(info.context.caller.redactor.found)
        if info and len(arguments) > 1:
            arguments = await admitted(info.context.caller, arguments)
        return await (repeating if only_reads else method)(*parent, **arguments)

    return resolve
