"""Works out what a write changes, given what is stored."""

import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from domain.core.errors import Conflict, InvalidInput
from domain.core.scopes import Scope
from domain.events.events import EventType
from domain.memories.memories import Change, Content, Draft, Memory, Revision
from domain.memories.vitals import MemorySettings, RetentionState


class Write:
    """Changes to one scope, applied in order to the `stored` memories that they may touch."""

    def __init__(
        self,
        scope: Scope,
        stored: Iterable[Memory],
        arrivals: int,
        key_id: str,
        now: datetime,
        settings: MemorySettings,
    ) -> None:
        self.before = {memory.id: memory for memory in stored}
        self.changed: dict[str, Memory] = {}
        self.revisions: list[Revision] = []
        self.rewritten: set[str] = set()
        """Those that the models must read again, even if their text is the same."""
        self.events: list[tuple[EventType, str]] = []
        self.parents: dict[str, str] = {}
        self.replaced: dict[tuple[str, str], None] = {}
        """The ids of each memory that a caller says is out of date, and of its successor."""
        self._named: list[str] = []
        self._external = {m.external_id: m.id for m in self.before.values() if m.external_id}
        self._scope, self._arrivals, self._key_id, self._now = scope, arrivals, key_id, now
        self._settings = settings

    @property
    def results(self) -> list[Memory]:
        """The memory of each draft or revision in turn, as the whole write leaves it."""
        return [self._current(id) for id in self._named]

    @property
    def is_empty(self) -> bool:
        return not (self.changed or self.parents or self.replaced)

    @property
    def to_analyse(self) -> list[Memory]:
        def differs(old: Memory | None, new: Memory) -> bool:
            return old is None or _analysed(old) != _analysed(new)

        return [
            m
            for id, m in self.changed.items()
            if id in self.rewritten or differs(self.before.get(id), m)
        ]

    def rewrite(self, memory: Memory) -> None:
        """Changes a stored memory in place, with no revision to keep what it said."""
        self.changed[memory.id] = memory
        self.rewritten.add(memory.id)

    def remember(self, draft: Draft, where: str) -> None:
        id = self._external.get(draft.external_id or "")
        if id and draft.id not in (None, id):
            raise Conflict(f"{where}.externalId belongs to the memory {id!r}")
        if id:
            self.revise(id, draft.over(self._current(id).content), draft.change)
        elif draft.id and (draft.id in self.before or draft.id in self.changed):
            self._repeat(self._current(draft.id), draft, where)
        else:
            self._create(draft)
        memory = self._current(self._named[-1])
        if draft.pinned and not memory.vitals.pinned:
            pinned = replace(memory.vitals, pinned=True).recomputed(self._settings)
            self.changed[memory.id] = replace(memory, vitals=pinned)
        if draft.parent_id:
            self.parents[self._named[-1]] = draft.parent_id
        if memory.id in draft.replaces:
            raise InvalidInput(f"{where}.replaces names the memory itself")
        self.replaced |= dict.fromkeys((old, memory.id) for old in draft.replaces)

    def revise(self, id: str, content: Content, change: Change) -> None:
        self._named.append(id)
        old = self._current(id)
        if changed := content.differences(old.content):
            self.revisions.append(
                Revision(id, old.revision, old.content, change, changed, self._now, self._key_id)
            )
            endowment = content.endowment(self._settings)
            vitals = old.vitals.revised(endowment, self._now, reset="importance" in changed)
            if old.vitals.archived_at:
                self.events.append((EventType.UNARCHIVED, id))
            self.changed[id] = replace(
                old,
                content=content,
                vitals=vitals.recomputed(self._settings),
                revision=old.revision + 1,
                updated_at=self._now,
            )
            self.events.append((EventType.REVISED, id))

    def _repeat(self, stored: Memory, draft: Draft, where: str) -> None:
        same_name = draft.external_id in (None, stored.external_id)
        if not same_name or draft.over(stored.content).differences(stored.content):
            raise Conflict(
                f"{where}.id is taken by a memory with other content; "
                "use updateMemory or an externalId to revise it"
            )
        self._named.append(stored.id)

    def _create(self, draft: Draft) -> None:
        id = draft.id or str(uuid.uuid4())
        self._arrivals += 1
        endowment = draft.content.endowment(self._settings)
        vitals = RetentionState(endowment=endowment, stored_at=self._now, fades_from=self._now)
        self.changed[id] = Memory(
            id=id,
            scope=self._scope,
            content=draft.content,
            vitals=vitals.recomputed(self._settings),
            external_id=draft.external_id,
            arrival=self._arrivals,
            stored_at=self._now,
            updated_at=self._now,
        )
        if draft.external_id:
            self._external[draft.external_id] = id
        self._named.append(id)
        if not draft.content.hidden:
            self.events.append((EventType.REMEMBERED, id))

    def _current(self, id: str) -> Memory:
        return self.changed.get(id) or self.before[id]


def _analysed(memory: Memory) -> object:
    """What its analysis depends on. A memory that leaves the archive needs its vectors again."""
    content = memory.content
    return content.analysis_input, content.entities, content.shelf, memory.vitals.archived_at
