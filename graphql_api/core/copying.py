"""Copies like-named fields between the API's types and the domain's."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from domain.core.scopes import Scope

T = TypeVar("T")


def copy_as(cls: Callable[..., T], source: object, /, **given: object) -> T:
    """Fills each field that isn't `given` from the like-named attribute. A scope gives its path."""
    values = {name: getattr(source, name) for name in _names(cls) if name not in given}
    return cls(**{n: v.path if isinstance(v, Scope) else v for n, v in values.items()}, **given)


@cache
def _names(cls: Any) -> list[str]:
    return [each.name for each in fields(cls) if each.init]
