"""What resolvers share during one operation."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from services.resources import Caller

T = TypeVar("T")


class Context:
    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.redacted_before = 0
        """The length of the redactor's list when the current mutation began."""
        self._loaders: dict[tuple[object, ...], DataLoader[str, Any]] = {}

    @property
    def redacted(self) -> int:
        return self.caller.redactor.count(self.redacted_before)

    def renew(self) -> None:
        """Clears the loaders between a subscription's items, so that nothing piles up."""
        self._loaders = {}

    def load(
        self, batch: Callable[..., Awaitable[Sequence[T]]], id: str, *arguments: object
    ) -> Awaitable[T]:
        """Joins `id` to one call of `batch(caller, ids, *arguments)` for all who ask alike."""

        async def load_all(ids: list[str]) -> list[T]:
            distinct = list(dict.fromkeys(ids))
            found = dict(zip(distinct, await batch(self.caller, distinct, *arguments), strict=True))
            return [found[id] for id in ids]

        key = (batch, *arguments)
        if key not in self._loaders:
            # No cache: a later mutation of the same operation must see what an earlier one did.
            self._loaders[key] = DataLoader(load_all, cache=False)
        return self._loaders[key].load(id)


Info = strawberry.Info[Context, None]
