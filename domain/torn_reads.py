"""Neo4j has no snapshots: a node that is deleted during a query reads as having no properties."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_REPEATS = 2
_WRONG_SHAPE = (TypeError, LookupError, ValueError, AttributeError)

log = logging.getLogger(__name__)


def repeated_if_torn(read: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[None, None, T]]:
    """For what reads without the scope's lock, and can be done twice."""

    @wraps(read)
    async def repeating(*arguments: P.args, **named: P.kwargs) -> T:
        for _ in range(_REPEATS):
            try:
                return await read(*arguments, **named)
            except _WRONG_SHAPE as error:
                log.debug("Reading %s again (%s)", read.__name__, type(error).__name__)
        return await read(*arguments, **named)

    return repeating
