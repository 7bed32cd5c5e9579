"""Who is speaking, and a message's role and structured parts."""

import json
from dataclasses import dataclass
from enum import Enum
from typing import Any

from domain.core.checks import check_metadata, check_name, check_text, check_unicode
from domain.core.errors import InvalidInput
from domain.core.limits import Limits

DEFAULT_SPEAKER = "user"
"""Whose a memory without a speaker is."""
USERS = frozenset({"user", "human"})
MACHINES = frozenset(
    {
        "assistant",
        "ai",
        "bot",
        "chatbot",
        "model",
        "system",
        "agent",
        "tool",
    }
) | {"chatgpt", "claude", "copilot"}
BYSTANDERS = frozenset({"system", "tool"})
"""They have turns in a conversation, but "you" never means them."""

_RENDERED_DATA = 2_000


class Voice(Enum):
    """Whose words a text is. Only a person can tell what is true of people."""

    PERSON = "person"
    MACHINE = "machine"
    DOCUMENT = "document"
    """One with no speaker, whose "I" is an unknown author."""


def voice_of(speaker: str | None) -> Voice:
    return Voice.MACHINE if (speaker or "").strip().lower() in MACHINES else Voice.PERSON


class Role(Enum):
    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"
    TOOL = "tool"


class PartType(Enum):
    TEXT = "text"
    REASONING = "reasoning"
    TOOL_CALL = "tool call"
    TOOL_RESULT = "tool result"
    ATTACHMENT = "attachment"
    DATA = "data"


_NEEDS = {
    PartType.TEXT: "text",
    PartType.REASONING: "text",
    PartType.TOOL_CALL: "name",
    PartType.ATTACHMENT: "uri",
    PartType.DATA: "data",
}


@dataclass(frozen=True, kw_only=True)
class MessagePart:
    type: PartType
    text: str | None = None
    name: str | None = None
    call_id: str | None = None
    data: Any = None
    uri: str | None = None
    media_type: str | None = None
    failed: bool = False

    def check(self, where: str, limits: Limits) -> None:
        needed = _NEEDS.get(self.type)
        if needed and getattr(self, needed) is None:
            raise InvalidInput(f"{where} is of type {self.type.name}, which needs `{needed}`")
        check_unicode(self.text or "", f"{where}.text")
        check_name(self.name, f"{where}.name", limits)
        check_name(self.call_id, f"{where}.callId", limits)
        check_name(self.media_type, f"{where}.mediaType", limits)
        check_metadata(self.data, f"{where}.data", limits, "details_bytes")
        if self.uri is not None:
            check_text(self.uri, f"{where}.uri", limits, "query_characters")

    @property
    def rendered(self) -> str:
        if self.type is PartType.TEXT:
            return self.text or ""
        if self.type is PartType.REASONING:
            return "[reasoning]"
        data = "" if self.data is None else json.dumps(self.data, ensure_ascii=False)
        words = [f"[{self.type.value}]", self.name, self.failed and "failed", self.uri, self.text]
        # Cut at a space, since redaction may not know half of a credential.
        shown = data if len(data) <= _RENDERED_DATA else data[:_RENDERED_DATA].rpartition(" ")[0]
        return " ".join(word for word in [*words, shown] if word)


@dataclass(frozen=True, kw_only=True)
class Message:
    role: Role | None = None
    parts: tuple[MessagePart, ...] = ()

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return [("role", self.role.value)] if self.role else []

    @property
    def speaker(self) -> str | None:
        """The speaker of a message that names none.

        Extraction knows these names for what they are.
        """
        return self.role.value if self.role else None

    @property
    def text(self) -> str:
        """The text of a message that has only parts."""
        return "\n".join(part.rendered for part in self.parts)

    def check(self, where: str, limits: Limits) -> None:
        limits.check("list_items", len(self.parts), f"The number of {where}.parts")
        for index, part in enumerate(self.parts):
            part.check(f"{where}.parts[{index}]", limits)
        values = [[part.text, part.uri, part.data] for part in self.parts]
        size = len(json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode())
        limits.check("details_bytes", size, f"The size of {where}.parts")
