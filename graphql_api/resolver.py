"""Strawberry's `field` as a decorator that keeps the method's type, and wraps what is awaited."""

import inspect
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar, cast

import strawberry

from domain.torn_reads import repeated_if_torn
from graphql_api.admitted_arguments import admitted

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
        if info and not only_reads:
            info.context.redacted_before = len(info.context.caller.redactor.found)
        if info and len(arguments) > 1:
            arguments = await admitted(info.context.caller, arguments)
        return await (repeating if only_reads else method)(*parent, **arguments)

    return resolve
