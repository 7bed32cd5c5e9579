"""Strawberry's `field` as a decorator that keeps the method's type."""

from collections.abc import Callable
from typing import TypeVar, cast

import strawberry

Method = TypeVar("Method", bound=Callable[..., object])


def resolver(description: str) -> Callable[[Method], Method]:
    return cast(Callable[[Method], Method], strawberry.field(description=description))


def subscription(description: str) -> Callable[[Method], Method]:
    return cast(Callable[[Method], Method], strawberry.subscription(description=description))
