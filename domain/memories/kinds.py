"""The kinds of memory, and the structured details that some have beside their text."""

from collections.abc import Collection
from enum import Enum
from typing import Any

from pydantic import TypeAdapter

from domain.documents.documents import Document
from domain.documents.layers import Layers
from domain.documents.summaries import Summary
from domain.memories.messages import Message
from domain.tasks.episodes import Episode, Procedure


class MemoryKind(Enum):
    NOTE = "note"
    MESSAGE = "message"
    DOCUMENT = "document"
    CORRECTION = "correction"
    INSTRUCTION = "instruction"
    EPISODE = "episode"
    PROCEDURE = "procedure"
    SUMMARY = "summary"
    ABSTRACT = "abstract"


class Author(Enum):
    CALLER = "caller"
    RULES = "rules"
    LLM = "llm"


Details = Message | Document | Episode | Procedure | Summary | Layers

_DETAILS: dict[MemoryKind, TypeAdapter[Any]] = {
    MemoryKind.MESSAGE: TypeAdapter(Message),
    MemoryKind.CORRECTION: TypeAdapter(Message),
    MemoryKind.DOCUMENT: TypeAdapter(Document),
    MemoryKind.EPISODE: TypeAdapter(Episode),
    MemoryKind.PROCEDURE: TypeAdapter(Procedure),
    MemoryKind.SUMMARY: TypeAdapter(Summary),
    MemoryKind.ABSTRACT: TypeAdapter(Layers),
}

_DIGEST = "digest"
HIDDEN_SHELVES = (_DIGEST, MemoryKind.ABSTRACT.value)
"""What is listed, counted and recalled only when its kind is asked for."""
_SHOWN = [kind.value for kind in MemoryKind if kind.value not in HIDDEN_SHELVES]


def shelf_of(kind: MemoryKind, author: Author) -> str:
    """What the indexes filter by: the kind, with generated summaries set apart."""
    return _DIGEST if kind is MemoryKind.SUMMARY and author is not Author.CALLER else kind.value


def shelves_of(kinds: Collection[MemoryKind] | None) -> list[str]:
    if kinds is None:
        return list(_SHOWN)
    return sorted({shelf_of(kind, author) for kind in kinds for author in Author})


def details_to_json(kind: MemoryKind, details: Details | None) -> Any:
    return details and _DETAILS[kind].dump_python(details, mode="json")


def details_from_json(kind: MemoryKind, value: Any) -> Details | None:
    return None if value is None else _DETAILS[kind].validate_python(value)
