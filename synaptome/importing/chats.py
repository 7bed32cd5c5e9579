"""ChatGPT's and Claude's exports: of each conversation, what its owner last saw."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from domain.core.digests import digest
from domain.memories.messages import Role
from synaptome.importing.messages import text_of_content
from synaptome.importing.records import Json, MemoryToImport, ReadResult, SkippedLines, is_random
from synaptome.importing.times import Time, localised

_ABANDONED = "messages on abandoned branches"
_UNSEEN = "hidden, system, tool or empty messages"
_SHOWN_ROLES = {"user": Role.USER, "human": Role.USER, "assistant": Role.ASSISTANT}
_CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"
_HIDDEN_BLOCKS = ("thinking", "tool_use", "tool_result")
_SPOKEN = ("text", "multimodal_text")
_CITATION = re.compile(
    r" ?(?:\ue200(?!entity)[^\ue200\ue201]*\ue201|【\d+(?::\d+)?†[^【】]*】)|[\ue203-\ue206]"
)
_LINK = re.compile(
    r"\ue200(?:url|link_title|video)\ue202([^\ue200-\ue202]*)"
    r"(?:\ue202(https?://[^\ue200-\ue202]*))?[^\ue200\ue201]*\ue201"
)
_NAMED = re.compile(
    r'\ue200(?:entity|product|product_entity)\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201'
)


@dataclass(frozen=True)
class _Turn:
    id: str
    role: Role | None
    text: str
    at: datetime | None


class _GptMessage(BaseModel):
    author: Json
    create_time: Time = None
    content: Json | None = None
    metadata: Json | None = None
    recipient: str | None = None
    channel: str | None = None

    @property
    def shown_text(self) -> str:
        content, metadata = self.content or {}, self.metadata or {}
        if (
            metadata.get("is_visually_hidden_from_conversation")
            or metadata.get("is_user_system_message")
            or self.recipient not in (None, "all")
            or self.channel not in (None, "final")
            or content.get("content_type", "text") not in _SPOKEN
        ):
            return ""
        # A part that is an object is an image, or speech with its transcript.
        text = text_of_content(content.get("parts") or content.get("text"))
        text = _LINK.sub(lambda link: f"{link[1]} ({link[2]})" if link[2] else link[1], text)
        return _CITATION.sub("", _NAMED.sub(r"\1", text)).strip()


class _GptNode(BaseModel):
    message: _GptMessage | None = None
    parent: str | None = None


class _GptConversation(BaseModel):
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Time = None
    current_node: str | None = None
    mapping: dict[str, _GptNode]


class _ClaudeMessage(BaseModel):
    uuid: str | None = None
    sender: str
    text: str | None = None
    content: list[Json] | str | None = None
    created_at: Time = None
    parent_message_uuid: str | None = None

    @property
    def shown_text(self) -> str:
        """The text that the user saw. `text` also holds the thinking and notices of tools."""
        if not isinstance(self.content, list):
            return text_of_content(self.text or self.content)
        said = [block for block in self.content if block.get("type") in ("text", "voice_note")]
        mixed = any(block.get("type") in _HIDDEN_BLOCKS for block in self.content)
        return text_of_content(said) or ("" if mixed else text_of_content(self.text))


class _ClaudeConversation(BaseModel):
    uuid: str | None = None
    name: str | None = None
    created_at: Time = None
    current_leaf_message_uuid: str | None = None
    chat_messages: list[_ClaudeMessage]


def read_chatgpt(line: int, value: object) -> Iterator[ReadResult]:
    chat = _GptConversation.model_validate(value)
    turns = {
        id: _Turn(id, _SHOWN_ROLES.get(str(m.author.get("role"))), m.shown_text, m.create_time)
        for id, node in chat.mapping.items()
        if (m := node.message)
    }
    parents = {id: node.parent for id, node in chat.mapping.items()}
    branch = _branch(turns, parents, chat.current_node)
    name = chat.conversation_id or chat.id or digest(chat.title, next(iter(parents), None))
    yield SkippedLines(_ABANDONED, len(turns) - len(branch))
    yield from _memories(line, f"chatgpt:{name}", chat.title, chat.create_time, branch)


def read_claude(line: int, value: object) -> Iterator[ReadResult]:
    chat = _ClaudeConversation.model_validate(value)
    turns: dict[str, _Turn] = {}
    parents: dict[str, str | None] = {}
    ids = {m.uuid for m in chat.chat_messages if m.uuid}
    for number, m in enumerate(chat.chat_messages):
        id = m.uuid or str(number)
        # Older exports have no parents, and one branch.
        linked = m.parent_message_uuid in ids or m.parent_message_uuid == _CLAUDE_ROOT
        parents[id] = m.parent_message_uuid if linked else next(reversed(turns), None)
        turns[id] = _Turn(id, _SHOWN_ROLES.get(m.sender.casefold()), m.shown_text, m.created_at)
    branch = _branch(turns, parents, chat.current_leaf_message_uuid)
    name = chat.uuid or digest(chat.name, str(chat.created_at))
    yield SkippedLines(_ABANDONED, len(turns) - len(branch))
    yield from _memories(line, f"claude:{name}", chat.name, chat.created_at, branch)


def _branch(
    turns: Mapping[str, _Turn], parents: Mapping[str, str | None], leaf: str | None
) -> list[_Turn]:
    """The turns from the root to `leaf`, or else to the last message that has no reply."""
    if leaf not in parents:
        answered = set(parents.values())
        ends = [turn for turn in reversed(list(turns.values())) if turn.id not in answered]
        leaf = max(ends, key=lambda turn: _seconds(turn.at)).id if ends else None
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return [turns[id] for id in reversed(path) if id in turns]


def _seconds(at: datetime | None) -> float:
    return localised(at, None).timestamp() if at else 0


def _memories(
    line: int, session: str, title: str | None, began: datetime | None, turns: Iterable[_Turn]
) -> Iterator[ReadResult]:
    latest = None
    for turn in turns:
        if not (turn.role and turn.text):
            yield SkippedLines(_UNSEEN)
            continue
        # A session is ordered by time, so a reply is never dated before what it answers.
        latest = max(turn.at, latest, key=_seconds) or began
        yield MemoryToImport(
            line=line,
            text=turn.text,
            identity=turn.id,
            external_id=f"{session}:{turn.id}",
            at=latest,
            role=turn.role,
            session=session,
            more={"metadata": {"title": title} if title else None},
            local=not (is_random(session) or is_random(turn.id)),
        )
