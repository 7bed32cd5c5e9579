"""Filters on memories.

Each filterable value of a memory becomes a facet: a hash of its field and value. A filter is
then a few groups of facets, whatever its fields, and users' text never becomes query syntax.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from typing import Any

from domain.core.checks import check_metadata, check_name, check_names
from domain.core.digests import digest
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.unicode_forms import normalised
from domain.documents.uris import as_folder
from domain.knowledge.lineage import MemoryType
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content
from domain.memories.messages import Role
from domain.memories.vitals import MemoryTier, RetentionState
from domain.tasks.episodes import Outcome


@dataclass(frozen=True, kw_only=True)
class MemoryFilter:
    """Every field that is set must match. An empty list of alternatives matches nothing."""

    kinds: Sequence[MemoryKind] | None = None
    types: Sequence[MemoryType] | None = None
    speakers: Sequence[str] | None = None
    sessions: Sequence[str] | None = None
    except_sessions: Sequence[str] | None = None
    roles: Sequence[Role] | None = None
    task_types: Sequence[str] | None = None
    outcomes: Sequence[Outcome] | None = None
    folder: str | None = None
    under: str | None = None
    agent_ids: Sequence[str] | None = None
    run_ids: Sequence[str] | None = None
    any_tags: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    tiers: Sequence[MemoryTier] | None = None
    archived: bool | None = None
    pinned: bool | None = None
    metadata: Any = None
    since: datetime | None = None
    before: datetime | None = None

    def check(self, limits: Limits) -> None:
        for where, names in {
            "speakers": self.speakers,
            "sessions": self.sessions,
            "exceptSessions": self.except_sessions,
            "taskTypes": self.task_types,
            "agentIds": self.agent_ids,
            "runIds": self.run_ids,
            "anyTags": self.any_tags,
            "tags": self.tags,
        }.items():
            check_names(names or (), f"filter.{where}", limits)
        check_name(self.folder, "filter.folder", limits)
        check_name(self.under, "filter.under", limits)
        if self.metadata is not None and not isinstance(self.metadata, dict):
            raise InvalidInput("filter.metadata must be an object")
        check_metadata(self.metadata, "filter.metadata", limits)
        values = len(_metadata_facets(self.metadata))
        limits.check("list_items", values, "The number of values in filter.metadata")
        if self.since and self.before and self.since > self.before:
            raise InvalidInput("filter.since is later than filter.before")

    @property
    def groups(self) -> list[list[str]]:
        """The groups of facets, of each of which a memory must have one. Kinds go by shelves."""
        alternatives = {
            "type": _values(self.types),
            "role": _values(self.roles),
            "outcome": _values(self.outcomes),
            "task type": self.task_types,
            "folder": self.folder and [as_folder(normalised("NFC", self.folder))],
            "under": self.under and [as_folder(normalised("NFC", self.under))],
            "speaker": self.speakers,
            "session": self.sessions,
            "agent": self.agent_ids,
            "run": self.run_ids,
            "tag": self.any_tags,
        }
        required = [_facet("tag", tag) for tag in self.tags or ()]
        required += _metadata_facets(self.metadata) + _flags(self.archived, self.pinned)
        groups = [
            [_facet(field, value) for value in values]
            for field, values in alternatives.items()
            if values is not None
        ]
        if self.tiers is not None:
            groups.append([f"is:{tier.value}" for tier in set(self.tiers)])
        return groups + [[facet] for facet in required]

    @property
    def excluded(self) -> list[str]:
        return [_facet("session", name) for name in self.except_sessions or ()]

    @property
    def selects(self) -> bool:
        """Whether it says anything. An empty list of what to leave out or to require doesn't."""
        listed = self.groups or self.excluded or self.kinds is not None
        return bool(listed or self.since or self.before)

    @property
    def narrows(self) -> bool:
        """Whether it may turn down what the vector index finds, which knows kinds, and lacks the
        archive."""
        return replace(self, kinds=None) not in (MemoryFilter(), MemoryFilter(archived=False))


def facets_of(content: Content) -> list[str]:
    values = [
        ("type", content.effective_type.value),
        ("speaker", content.speaker),
        ("session", content.session),
        ("agent", content.agent_id),
        ("run", content.run_id),
        *(("tag", tag) for tag in content.tags),
        *(content.details.facets if content.details else ()),
    ]
    named = [_facet(field, value) for field, value in values if value is not None]
    return named + _metadata_facets(content.metadata)


def facets_of_state(vitals: RetentionState) -> list[str]:
    """The facets that change without a revision, which their prefix tells from the others."""
    return [f"is:{vitals.tier.value}", *_flags(vitals.archived_at is not None, vitals.pinned)]


def _values(members: Sequence[Enum] | None) -> list[str] | None:
    return None if members is None else [member.value for member in set(members)]


def _flags(archived: bool | None, pinned: bool | None) -> list[str]:
    flags = {"archived": archived, "pinned": pinned}
    return [f"is:{'' if on else 'un'}{name}" for name, on in flags.items() if on is not None]


def _facet(*parts: object) -> str:
    return digest(*parts)[:16]


def _metadata_facets(metadata: object) -> list[str]:
    leaves = _leaves(metadata, ()) if isinstance(metadata, dict) else ()
    return list({_facet("metadata", path, value): None for path, value in leaves})


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """A list's items share its path, so a filter finds a value anywhere in the list."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _leaves(child, (*path, key))
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, path)
    else:
        yield path, int(value) if isinstance(value, float) and value.is_integer() else value
