"""Reads the data, and splits it so that no group, scope or chat is on both sides."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from domain.memories.messages import Voice, voice_of
from extraction.changes.selection import split_statements

FOLDER = Path(__file__).with_name("data")
_ONE_HELD_OUT_IN = 16


class Later(BaseModel):
    text: str
    changed: bool
    kind: str


class Group(BaseModel):
    """An earlier statement, and later ones that do or don't make it out of date."""

    domain: str
    earlier: str
    later: list[Later]
    file: str = ""

    @property
    def changes(self) -> list[str]:
        return [each.text for each in self.later if each.changed]

    @property
    def scope(self) -> str | None:
        """Within one, nothing makes a statement of another group out of date."""
        return f"{self.file}/{self.domain}" if self.file.startswith("scopes/") else None


class Sentence(BaseModel):
    """One with a `number` is made out of date by each that `replaces` that number."""

    speaker: str
    text: str
    states: bool
    session: int = 0
    number: int | None = None
    replaces: int | None = None
    instructs: bool = False

    @property
    def voice(self) -> Voice:
        return Voice.DOCUMENT if self.speaker == "document" else voice_of(self.speaker)


class Chat(BaseModel):
    sentences: list[Sentence]
    file: str = ""

    @cached_property
    def statements(self) -> list[Sentence]:
        """Its turns, split as a server splits them."""
        turns = groupby(self.sentences, lambda each: (each.session, each.speaker))
        return [statement for _, turn in turns for statement in _split(list(turn))]


Row = TypeVar("Row", Group, Chat)


@dataclass(frozen=True)
class Data:
    groups: list[Group]
    chats: list[Chat]


def read_split() -> tuple[Data, Data]:
    """What is trained on, and what is held out."""
    groups, chats = _read(Group, "*.jsonl") + _read(Group, "scopes/*"), _read(Chat, "chats/*")

    def side(held_out: bool) -> Data:
        return Data(
            [each for each in groups if _is_held_out(each.scope or each.earlier) == held_out],
            [each for n, each in enumerate(chats) if (n % _ONE_HELD_OUT_IN == 0) == held_out],
        )

    return side(False), side(True)


def _read(kind: type[Row], pattern: str) -> list[Row]:
    files = {f.relative_to(FOLDER).with_suffix("").as_posix(): f for f in FOLDER.glob(pattern)}
    return [
        kind.model_validate_json(line).model_copy(update={"file": name})
        for name, file in sorted(files.items())
        for line in file.read_text(encoding="utf-8").splitlines()
    ]


def _is_held_out(name: str) -> bool:
    """A group goes by its earlier statement, since two files may have the same one."""
    return zlib.crc32(name.casefold().encode()) % _ONE_HELD_OUT_IN == 0


def _split(turn: list[Sentence]) -> Iterator[Sentence]:
    # A sentence with no final mark was a message of its own.
    pieces = [each.text + (" " if each.text[-1] in ".!?" else "\n") for each in turn]
    ends = [sum(map(len, pieces[: n + 1])) for n in range(len(turn))]
    for span in split_statements("".join(pieces)):
        inside = [
            each
            for each, end in zip(turn, ends, strict=True)
            if end - len(each.text) <= span.end and span.start < end - 1
        ]
        yield Sentence(
            speaker=turn[0].speaker,
            text=span.text,
            states=any(each.states for each in inside),
            number=max((each.number for each in inside if each.number), default=None),
            replaces=max((each.replaces for each in inside if each.replaces), default=None),
        )
