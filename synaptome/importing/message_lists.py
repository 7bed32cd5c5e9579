"""OpenAI-style lists of messages, which seldom have ids or times."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby, islice
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from domain.core.digests import digest
from domain.memories.messages import MessagePart, PartType, Role
from synaptome.importing.messages import role_named, text_of_content
from synaptome.importing.options import ImportOptions
from synaptome.importing.records import (
    Json,
    JsonItem,
    MemoryToImport,
    Problem,
    ReadResult,
    SkippedLines,
    found_or_problem,
    is_random,
)
from synaptome.importing.times import parse_time

_TIME = AliasChoices("at", "timestamp", "created_at", "createdAt", "created", "time", "date")
_SESSION = AliasChoices("session", "session_id", "conversation_id", "thread_id", "id")
_OPENING = 3
"""Messages that name a conversation without an id. A system prompt may be the first."""


class _Function(BaseModel):
    name: str
    arguments: Any = None


class _Call(BaseModel):
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    role: str
    content: str | list[str | Json] | None = None
    name: str | None = None
    tool_calls: list[_Call] | None = None
    at: Any = Field(None, validation_alias=_TIME)

    @property
    def text(self) -> str:
        calls = [
            MessagePart(
                type=PartType.TOOL_CALL,
                name=call.function.name,
                text=str(call.function.arguments or ""),
            )
            for call in self.tool_calls or ()
        ]
        return text_of_content([text_of_content(self.content), *(call.rendered for call in calls)])


class _Conversation(BaseModel):
    messages: list[Any]
    session: str | int | None = Field(None, validation_alias=_SESSION)
    at: Any = Field(None, validation_alias=_TIME)


def is_message(value: object) -> bool:
    return isinstance(value, dict) and "role" in value and "messages" not in value


def read_message_lists(
    items: Iterable[JsonItem | Problem], options: ImportOptions
) -> Iterator[ReadResult]:
    """Reads conversations: one for each item, or one for the file if its items are messages."""
    openings: Counter[str] = Counter()

    def read(
        messages: Iterator[JsonItem], session: object = None, at: object = None
    ) -> Iterator[ReadResult]:
        first = list(islice(messages, _OPENING))
        name = f"chat:{session}"
        if session is None or str(session).isdigit():
            opening = digest(session, _opening(first))[:16]
            openings[opening] += 1
            name = f"chat:{opening}-{openings[opening]}"
        thread = _Thread(name, parse_time(at, options.date_order) if at else None, options)
        for item in chain(first, messages):
            yield from found_or_problem(item.line, thread.read, item.value)

    def read_whole(line: int, value: object) -> Iterator[ReadResult]:
        chat = _Conversation.model_validate(
            {"messages": value} if isinstance(value, list) else value
        )
        return read((JsonItem(line, each) for each in chat.messages), chat.session, chat.at)

    problems: list[Problem] = []
    for flat, run in groupby(
        _without_problems(items, problems), lambda item: not _is_whole(item.value)
    ):
        if flat:
            yield from read(run)
        else:
            for item in run:
                yield from found_or_problem(item.line, read_whole, item.value)
    yield from problems


def _is_whole(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and "messages" in value)


def _without_problems(
    items: Iterable[JsonItem | Problem], problems: list[Problem]
) -> Iterator[JsonItem]:
    """Sets broken lines aside in `problems`, so that they don't end a conversation."""
    for item in items:
        if isinstance(item, Problem):
            problems.append(item)
        else:
            yield item


def _opening(first: list[JsonItem]) -> list[str]:
    """The first exchange, which stays the same as the conversation grows."""
    said = [item.value for item in first if is_message(item.value)]
    spoken = [each for each in said if role_named(each["role"]) is not Role.SYSTEM]
    return [text_of_content(each.get("content")) for each in spoken[:2]]


class _Thread:
    """A message is known by its words, and by how often they came before in its conversation."""

    def __init__(self, session: str, began: datetime | None, options: ImportOptions) -> None:
        self._session, self._at, self._order = session, began, options.date_order
        self._equal: Counter[str] = Counter()

    def read(self, line: int, value: object) -> Iterator[ReadResult]:
        message = _Message.model_validate(value)
        if (role := role_named(message.role)) is None:
            raise ValueError(f"the role {message.role!r} is not user, assistant, system or tool")
        if message.at:
            self._at = parse_time(message.at, self._order)
        if not (text := message.text):
            yield SkippedLines("messages without text")
            return
        said = digest(role.value, text)
        self._equal[said] += 1
        identity = digest(said, self._equal[said])
        yield MemoryToImport(
            line=line,
            text=text,
            identity=identity,
            external_id=f"{self._session}:{identity}",
            at=self._at,
            speaker=message.name or None if role is Role.USER else None,
            role=role,
            session=self._session,
            local=not is_random(self._session),
        )
