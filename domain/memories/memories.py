"""Memories: what a caller gives, what is stored, and how one changes."""

import re
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from enum import Enum
from typing import Any, NamedTuple

from domain.core.calendars import Calendar, DateOrder
from domain.core.checks import check_fraction, check_metadata, check_name, check_names, check_text
from domain.core.digests import digest
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.scopes import Scope
from domain.documents.documents import Document
from domain.knowledge.dates import DateSpan
from domain.knowledge.lineage import MemoryType, cued_type
from domain.memories.analysis import AnalysisInput, AnalysisMode
from domain.memories.kinds import (
    HIDDEN_SHELVES,
    Author,
    Details,
    MemoryKind,
    details_to_json,
    shelf_of,
)
from domain.memories.messages import Message, Role, Voice, voice_of
from domain.memories.vitals import InitialScores, MemorySettings, RetentionState, initial_scores

SHORTEST_PREFIX = 8
"""Characters of an id that may stand for it."""
GENERATED_PREFIX = "synaptome:"
"""Of the external ids of the memories that the jobs make."""
SPOKEN = frozenset({MemoryKind.MESSAGE, MemoryKind.CORRECTION})
_RECORDS = (MemoryKind.EPISODE, MemoryKind.PROCEDURE)
_ABOUT_SESSIONS = (*_RECORDS, MemoryKind.SUMMARY, MemoryKind.ABSTRACT)


class Order(Enum):
    NEWEST_FIRST = "newest"
    OLDEST_FIRST = "oldest"
    STRONGEST_FIRST = "strongest"
    WEAKEST_FIRST = "weakest"


class ChangeType(Enum):
    UPDATE = "update"
    CORRECTION = "correction"
    ENRICHMENT = "enrichment"


class GivenEntity(NamedTuple):
    name: str
    type: str


@dataclass(frozen=True, kw_only=True)
class Content:
    """All that a caller says about a memory. A change to any of it is a new revision."""

    text: str
    kind: MemoryKind
    at: datetime
    speaker: str | None = None
    session: str | None = None
    tags: tuple[str, ...] = ()
    metadata: Any = None
    importance: float | None = None
    salience: float | None = None
    decay_rate: float | None = None
    expires_at: datetime | None = None
    agent_id: str | None = None
    run_id: str | None = None
    type: MemoryType | None = None
    entities: tuple[GivenEntity, ...] = ()
    details: Details | None = None
    indexed: bool = True
    author: Author = Author.CALLER
    date_order: DateOrder | None = None
    """In which its dates in figures are written, if that is known."""

    @property
    def analysis_input(self) -> AnalysisInput:
        at = self.at.isoformat()
        return AnalysisInput(
            self.speaker, self.text, at, self.handling, self.voice, self.date_order
        )

    @property
    def voice(self) -> Voice:
        if isinstance(self.details, Message) and self.details.role:
            return Voice.PERSON if self.details.role is Role.USER else Voice.MACHINE
        if self.kind is MemoryKind.DOCUMENT and not self.speaker:
            return Voice.DOCUMENT
        return voice_of(self.speaker)

    @property
    def handling(self) -> AnalysisMode:
        if not self.indexed:
            return AnalysisMode.UNINDEXED
        if self.hidden:
            return AnalysisMode.DIGEST
        if isinstance(self.details, Document):
            return self.details.handling
        return AnalysisMode.RECORD if self.details and self.kind in _RECORDS else AnalysisMode.PROSE

    @property
    def shelf(self) -> str:
        return shelf_of(self.kind, self.author)

    @property
    def hidden(self) -> bool:
        return self.shelf in HIDDEN_SHELVES

    @property
    def conversation(self) -> str | None:
        """Its session, if it is a turn of it, and not just about it."""
        return None if self.kind in _ABOUT_SESSIONS else self.session

    @property
    def effective_type(self) -> MemoryType:
        if self.type:
            return self.type
        if self.hidden:
            return MemoryType.CONTEXT
        if self.details and self.kind in _RECORDS:
            # Its labels would pass for cues, and every attempt would be linked to the last.
            return MemoryType.OBSERVATION
        plain = (
            MemoryType.CONVERSATION if self.kind is MemoryKind.MESSAGE else MemoryType.OBSERVATION
        )
        return cued_type(self.text) or plain

    def endowment(self, settings: MemorySettings) -> InitialScores:
        scored = initial_scores(self.text, self.kind.value, self.effective_type.value, settings)
        given = (self.importance, self.salience, self.decay_rate)
        return InitialScores(*(s if g is None else g for g, s in zip(given, scored, strict=True)))

    def check(self, where: str, limits: Limits) -> None:
        if self.hidden:
            raise InvalidInput(f"{where}: abstracts and generated summaries follow their sources")
        if isinstance(self.details, Message) and self.kind not in SPOKEN:
            raise InvalidInput(f"{where}: only a MESSAGE or a CORRECTION has a role or parts")
        # Before the text, which may have been made from them.
        if self.details:
            self.details.check(where, limits)
        check_text(self.text, f"{where}.text", limits, "text_characters")
        check_name(self.speaker, f"{where}.speaker", limits)
        check_name(self.session, f"{where}.session", limits)
        check_name(self.agent_id, f"{where}.agentId", limits)
        check_name(self.run_id, f"{where}.runId", limits)
        check_names(self.tags, f"{where}.tags", limits)
        check_metadata(self.metadata, f"{where}.metadata", limits)
        check_fraction(self.importance, f"{where}.importance")
        check_fraction(self.salience, f"{where}.salience")
        check_fraction(self.decay_rate, f"{where}.decayRate")
        check_names([each.name for each in self.entities], f"{where}.entities", limits)
        check_names([each.type for each in self.entities], f"{where}.entities' types", limits)

    def differences(self, other: "Content") -> list[str]:
        """The names of the fields that differ."""
        return [f.name for f in fields(self) if self._exact(f.name) != other._exact(f.name)]

    def _exact(self, name: str) -> object:
        # Python holds 1 equal to true, and an instant equal to itself in another offset.
        if name == "metadata":
            return digest(self.metadata)
        if name == "details":
            return digest(details_to_json(self.kind, self.details))
        return self.at.isoformat() if name == "at" else getattr(self, name)


@dataclass(frozen=True)
class Change:
    """Who changed a memory, and why."""

    type: ChangeType = ChangeType.UPDATE
    by: str | None = None
    reason: str | None = None

    def check(self, where: str, limits: Limits) -> None:
        check_name(self.by, f"{where}.by", limits)
        if self.reason is not None:
            check_text(self.reason, f"{where}.reason", limits, "query_characters")


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A memory to store. Unless `dated`, `content.at` is only the time of the call."""

    content: Content
    dated: bool
    localised: bool = False
    """Whether the offset of `content.at` is a calendar's, and not what the caller gave."""
    id: str | None = None
    external_id: str | None = None
    parent_id: str | None = None
    replaces: tuple[str, ...] = ()
    pinned: bool = False
    change: Change = Change()

    def check(self, where: str, limits: Limits) -> None:
        self.content.check(where, limits)
        self.change.check(f"{where}.change", limits)
        check_name(self.id, f"{where}.id", limits)
        check_name(self.external_id, f"{where}.externalId", limits)
        if (self.external_id or "").startswith(GENERATED_PREFIX):
            raise InvalidInput(f"{where}.externalId can't start with {GENERATED_PREFIX!r}")
        check_name(self.parent_id, f"{where}.parentId", limits)
        check_names(self.replaces, f"{where}.replaces", limits)

    def over(self, stored: Content) -> Content:
        """This draft as the successor of `stored`.

        The same words keep their time and date order.
        """
        content = self.content
        if content.text != stored.text:
            return content
        same_time = not self.dated or (self.localised and content.at == stored.at)
        at = stored.at if same_time else content.at
        return replace(content, at=at, date_order=stored.date_order)

    def under(self, calendar: Calendar) -> "Draft":
        given = self.content.at
        at = calendar.meant_by(given) if self.dated else calendar.local(given)
        content = replace(self.content, at=at, date_order=calendar.order_in(self.content.text))
        return replace(self, content=content, localised=at is not given)


@dataclass(frozen=True, kw_only=True)
class Memory:
    id: str
    scope: Scope
    content: Content
    vitals: RetentionState
    external_id: str | None
    arrival: int
    stored_at: datetime
    updated_at: datetime
    revision: int = 1
    pending: bool = False
    dates: tuple[DateSpan, ...] = ()

    @property
    def position(self) -> str:
        """A sort key, unique in the tenant: when it was said, then its arrival in its scope."""
        return f"{position_at(self.content.at)} {self.arrival:012d} {digest(self.id)[:8]}"

    def expired(self, now: datetime) -> bool:
        return self.content.expires_at is not None and self.content.expires_at <= now


@dataclass(frozen=True)
class Revision:
    """An earlier content of a memory, and the change that replaced it."""

    memory_id: str
    number: int
    content: Content
    change: Change
    changed: list[str]
    replaced_at: datetime
    key_id: str


def ends_in_a_number(prefix: str) -> bool:
    """Whether a prefix ends in a number, so that note-162 doesn't stand for note-1620."""
    return "0" <= prefix[-1] <= "9" and not re.fullmatch(r"[0-9a-f-]+", prefix)


def default_kind(speaker: str | None, session: str | None) -> MemoryKind:
    return MemoryKind.MESSAGE if speaker or session else MemoryKind.NOTE


def position_at(moment: datetime) -> str:
    """Sorts just before the position of every memory said at `moment`."""
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds")


def moment_of(position: str) -> datetime:
    return datetime.fromisoformat(position.partition(" ")[0]).replace(tzinfo=UTC)
