"""The store's operations."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice, takewhile
from typing import Literal

from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
)

from synaptome_client import Conflict, Forbidden, NotFound, Synaptome
from synaptome_client._requests import as_json
from synaptome_client.langgraph import _items as items
from synaptome_client.langgraph._matching import meets, passes
from synaptome_client.langgraph._places import Namespace, Places
from synaptome_client.types import Memory, MemoryInput

_PAGE = 200
_BATCH_ITEMS, _BATCH_BYTES = 1_000, 8_000_000
_LEAST_EXTENSION = 0.01
"""The share of its TTL that a read must add to an item's life. Each extension is a revision."""


class SynaptomeStore(BaseStore):
    """Keeps each item as a memory, in or below `langgraph` under the client's scope."""

    supports_ttl = True

    def __init__(
        self,
        client: Synaptome | None = None,
        *,
        index: IndexConfig | Literal[False] | None = None,
        ttl: TTLConfig | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        """Of `index`, only `fields` counts, since the server embeds. False indexes nothing."""
        if not isinstance(client, Synaptome | None):
            raise TypeError("The store takes a Synaptome, for asynchronous graphs too")
        self.client = (client or Synaptome()).within(session=None)
        self.ttl_config = ttl
        self._paths = [] if index is False else (index or {}).get("fields") or ["$"]
        self._clock = clock

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see none of the batch's writes."""
        ops = list(ops)
        results = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        self._write({(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values())
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    @cached_property
    def _places(self) -> Places:
        scope = self.client.current_key().pin if self.client.scope is None else self.client.scope
        return Places(f"{scope}/langgraph" if scope else "langgraph")

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            memory = self._stored(op.namespace, op.key)
            if memory and op.refresh_ttl:
                self._extend_life(memory)
            return items.item_of(memory) if memory else None
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        raise ValueError(f"Unknown operation type: {type(op)}")

    def _stored(self, namespace: Namespace, key: str) -> Memory | None:
        places = self._places
        name = places.external_id(namespace, key)
        memory = self.client.memory(external_id=name, scope=places.scope(namespace))
        return memory if memory and items.is_item(memory) else None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        prefix = tuple(op.namespace_prefix)
        found = (
            (memory, items.search_item_of(memory, score)) for memory, score in self._ranked(op)
        )
        matching = (
            (memory, item)
            for memory, item in found
            if item.namespace[: len(prefix)] == prefix and passes(item.value, op.filter)
        )
        page = list(islice(matching, op.offset, op.offset + op.limit))
        for memory, _ in page if op.refresh_ttl else ():
            self._extend_life(memory)
        return [item for _, item in page]

    def _ranked(self, op: SearchOp) -> Iterator[tuple[Memory, float | None]]:
        """The query's hits, and then all other items without a score."""
        scope, filter = self._places.scope(op.namespace_prefix), items.candidates_for(op.filter)
        size = _PAGE if op.filter else min(_PAGE, op.offset + op.limit)
        seen, after = set(), None
        while op.query and op.query.strip():
            hits = self.client.recall(
                op.query, scope=scope, reach="SUBTREE", filter=filter, limit=size, after=after
            )
            yield from ((hit.memory, hit.score) for hit in hits if hit.memory.id not in seen)
            seen |= {hit.memory.id for hit in hits}
            if not hits.page_info.has_next_page:
                break
            after = hits.page_info.end_cursor
        listed = self.client.memories(
            scope=scope, reach="SUBTREE", filter=filter, order="NEWEST_FIRST", page_size=size
        )
        yield from ((memory, None) for memory in listed if memory.id not in seen)

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        prefix = next((each.path for each in conditions if each.match_type == "prefix"), ())
        below = self._namespaces_below(tuple(takewhile(lambda label: label != "*", prefix)))
        matching = (each for each in below if all(meets(each, c) for c in conditions))
        return sorted({each[: op.max_depth] for each in matching})[op.offset : op.offset + op.limit]

    def _namespaces_below(self, prefix: Namespace) -> Iterator[Namespace]:
        for scope in self.client.scopes(scope=self._places.scope(prefix), page_size=_PAGE):
            namespace = self._places.namespace(scope.path)
            if namespace is None:
                shared = self.client.memories(scope=scope.path, filter=items.candidates_for(None))
                yield from (items.item_of(memory).namespace for memory in shared)
            elif scope.memory_count:
                yield namespace

    def _write(self, puts: Iterable[PutOp]) -> None:
        memories: dict[str, list[MemoryInput]] = defaultdict(list)
        doomed: list[Memory | None] = []
        for put in puts:
            if put.value is None:
                doomed.append(self._stored(put.namespace, put.key))
            else:
                name = self._places.external_id(put.namespace, put.key)
                paths = self._paths if put.index is None else put.index or []
                memory = items.memory_of(put, name, paths, self._clock())
                memories[self._places.scope(put.namespace)].append(memory)
        for scope, inputs in memories.items():
            for batch in _batches(inputs):
                self.client.remember(batch, scope=scope)
        for stored in filter(None, doomed):
            self.client.erase(ids=[stored.id], scope=stored.scope)

    def _extend_life(self, memory: Memory) -> None:
        if not (memory.expires_at and memory.metadata["ttl"]):
            return
        life = timedelta(minutes=memory.metadata["ttl"])
        end = self._clock() + life
        if end - memory.expires_at > life * _LEAST_EXTENSION:
            # Another writer got there first, or the key may only read.
            with suppress(Conflict, NotFound, Forbidden):
                self.client.update_memory(memory.id, expires_at=end, if_revision=memory.revision)


def _batches(inputs: Sequence[MemoryInput]) -> Iterator[list[MemoryInput]]:
    batch: list[MemoryInput] = []
    total = 0
    for each in inputs:
        size = len(as_json(each))
        if batch and (len(batch) == _BATCH_ITEMS or total + size > _BATCH_BYTES):
            yield batch
            batch, total = [], 0
        batch.append(each)
        total += size
    yield batch
