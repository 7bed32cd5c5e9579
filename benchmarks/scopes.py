"""Reads files of small scopes, each with its memories and the queries that are put to it.

    # a title
    @ 2025-03-04                        optional: a conversation begins, on this day
    1. Ana: a memory, with its speaker if it is in a conversation
    ? kind | a query | 1 4 ; 7          the memories that it needs, and those that may be shown

All of them are invented, model-written and model-labelled.
"""

import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path


@dataclass(frozen=True)
class Note:
    number: int
    text: str
    speaker: str | None = None
    session: int | None = None
    day: date | None = None


@dataclass(frozen=True)
class Query:
    kind: str
    text: str
    needed: list[int]
    allowed: list[int]


@dataclass(frozen=True)
class LabelledScope:
    title: str
    notes: list[Note] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)


def read_scopes(path: Path) -> list[LabelledScope]:
    scopes: list[LabelledScope] = []
    days: list[date] = []
    for line in filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n")):
        mark, _, rest = line.strip().partition(" ")
        rest = rest.replace("\\n", "\n")
        if mark == "#":
            scopes.append(LabelledScope(rest))
            days = []
        elif mark == "@":
            days.append(date.fromisoformat(rest))
        elif mark == "?":
            kind, text, numbers = (each.strip() for each in rest.split("|"))
            needed, _, allowed = numbers.partition(";")
            scopes[-1].queries.append(Query(kind, text, _numbers(needed), _numbers(allowed)))
        elif days:
            speaker, _, text = rest.partition(": ")
            scopes[-1].notes.append(Note(int(mark[:-1]), text, speaker, len(days), days[-1]))
        else:
            scopes[-1].notes.append(Note(int(mark[:-1]), rest))
    return scopes


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))
