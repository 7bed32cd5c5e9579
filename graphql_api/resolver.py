"""Strawberry's `field` as a decorator that keeps the method's type, and repeats a torn read."""

import inspect
import logging
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar, cast

import strawberry

Method = TypeVar("Method", bound=Callable[..., object])

_REPEATS = 2
# Neo4j has no snapshots: a node that is deleted during a query reads as having no properties.
_TORN_READ = (TypeError, LookupError, ValueError, AttributeError)

log = logging.getLogger(__name__)


def resolver(description: str) -> Callable[[Method], Method]:
    def decorate(method: Any) -> Any:
        reads = inspect.iscoroutinefunction(method)
        return strawberry.field(_repeating(method) if reads else method, description=description)

    return decorate


def subscription(description: str) -> Callable[[Method], Method]:
    return cast(Callable[[Method], Method], strawberry.subscription(description=description))


def _repeating(method: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[object]]:
    """A mutation is never repeated, since its write may have landed."""

    @wraps(method)
    async def resolve(*parent: object, **arguments: Any) -> object:
        info = arguments.get("info")
        for _ in range(_REPEATS if info and info.path.typename != "Mutation" else 0):
            try:
                return await method(*parent, **arguments)
            except _TORN_READ as error:
                log.debug("Reading %s again (%s)", method.__name__, type(error).__name__)
        return await method(*parent, **arguments)

    return resolve
