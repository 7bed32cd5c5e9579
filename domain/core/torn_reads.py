"""Neo4j has no snapshots: a node that is deleted during a query reads as having no properties."""

import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_REPEATS = 2

log = logging.getLogger(__name__)


class TornRead(Exception):
    """A row lacks what its node always has."""


@contextmanager
def mapping_rows() -> Iterator[None]:
    """Turns an error in mapping rows to objects into `TornRead`. It also works as a decorator."""
    try:
        yield
    except (TypeError, LookupError, ValueError, AttributeError) as error:
        raise TornRead from error


def repeated_if_torn(read: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[None, None, T]]:
    """Repeats a read after `TornRead`. It must take no lock, and be safe to do twice."""

    @wraps(read)
    async def repeating(*arguments: P.args, **named: P.kwargs) -> T:
        for _ in range(_REPEATS):
            try:
                return await read(*arguments, **named)
            except TornRead:
                log.debug("Reading %s again", read.__name__)
        return await read(*arguments, **named)

    return repeating
