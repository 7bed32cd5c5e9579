"""Strawberry's `field` as a decorator that keeps the method's type, and repeats a torn read."""

import inspect
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar, cast

import strawberry

from domain.torn_reads import repeated_if_torn

Method = TypeVar("Method", bound=Callable[..., object])


def resolver(description: str) -> Callable[[Method], Method]:
    def decorate(method: Any) -> Any:
        reads = inspect.iscoroutinefunction(method)
        return strawberry.field(_repeating(method) if reads else method, description=description)

    return decorate


def subscription(description: str) -> Callable[[Method], Method]:
    return cast(Callable[[Method], Method], strawberry.subscription(description=description))


def _repeating(method: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[object]]:
    """A mutation is never repeated, since its write may have landed. Its reads repeat alone."""
    repeating = repeated_if_torn(method)

    @wraps(method)
    async def resolve(*parent: object, **arguments: Any) -> object:
        info = arguments.get("info")
        only_reads = info and info.path.typename != "Mutation"
        return await (repeating if only_reads else method)(*parent, **arguments)

    return resolve
