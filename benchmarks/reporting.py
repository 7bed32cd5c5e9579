"""Timing calls, and printing results as Markdown."""

import time
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def timed(call: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> tuple[float, T]:
    """Its milliseconds, and its result."""
    started = time.perf_counter()
    result = call(*arguments, **named)
    return (time.perf_counter() - started) * 1000, result


def grouped(results: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    """By their names in order, and then "all"."""
    pairs = list(results)
    names = sorted({name for name, _ in pairs})
    groups = {name: [result for own, result in pairs if own == name] for name in names}
    return groups | {"all": [result for _, result in pairs]}


def print_heading(*columns: str) -> None:
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
