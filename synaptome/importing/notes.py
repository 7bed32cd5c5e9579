"""Markdown and text. A file is a document, unless it is a journal with dates for headings."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import count, pairwise
from typing import TextIO

import yaml
from markdown_it import MarkdownIt

from domain.core.calendars import DateOrder
from domain.core.digests import digest
from synaptome.importing import columns, times
from synaptome.importing.files import File
from synaptome.importing.records import (
    Json,
    MemoryToImport,
    Problem,
    ReadResult,
    SkippedLines,
    found_or_problem,
)
from synaptome.importing.rows import tags_of

_PART = 400_000
"""Characters, twice of which fit in a memory. A longer file becomes several documents."""
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_DATE_IN_NAME = re.compile(r"(?<!\d)\d{4}[-.]\d\d[-.]\d\d(?!\d)")
_AFTER_A_DATE = re.compile(r"\s[-–—|]\s|:\s|\s(?=\()|(?<=\d{4}-\d\d-\d\d)\s(?!\d)")


def read_note(
    file: File, stream: TextIO, markdown: bool, order: DateOrder | None
) -> Iterator[ReadResult]:
    lines = 0
    for part in count(1):
        text = stream.read(_PART) + stream.readline(_PART)
        if not text:
            return
        if part == 1:
            front, body = _front_matter(text) if markdown else ({}, text)
            lines, text = text.count("\n") - body.count("\n"), body
        yield from found_or_problem(lines + 1, _Note(file, front, part, order).read, text, markdown)
        lines += text.count("\n")


def _front_matter(text: str) -> tuple[Json, str]:
    """What only looks like it stays part of the text."""
    if block := _FRONT_MATTER.match(text):
        try:
            # This loader leaves every value a text, so that dates are read as all others are.
            front = yaml.load(block[1], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            return {}, text
        if isinstance(front, dict) and not re.search(r"[\s\[,]\*\w", block[1]):  # No aliases.
            return front, text[block.end() :]
    return {}, text


class _Note:
    def __init__(self, file: File, front: Json, part: int, order: DateOrder | None) -> None:
        self._file, self._order = file, order
        self._path = file.path if part == 1 else file.path.with_stem(f"{file.path.stem} ({part})")
        names = columns.assign(front, {})
        self._fields = {field: front[name] for field, name in names.items()}
        metadata = {name: value for name, value in front.items() if name != names.get("tags")}
        self._more: Json = {"tags": tags_of(self._fields.get("tags")), "metadata": metadata}
        author = self._fields.get("speaker")
        self._speaker = author if isinstance(author, str) and author.strip() else None

    def read(self, line: int, text: str, markdown: bool) -> Iterator[ReadResult]:
        lines = text.split("\n")
        headings = _headings(text) if markdown else {}
        order = self._order
        if not order:
            order, _, doubtful = times.survey(headings.items())
            if doubtful and not order:
                error = times.AmbiguousDate(str(doubtful[1]))
                yield Problem(line + doubtful[0], f"{error}. Nothing of this file was imported")
                return
        days: dict[int, datetime] = {}
        for index, heading in headings.items():
            try:
                if day := _time(heading, order):
                    days[index] = day
            except times.AmbiguousDate as error:
                yield Problem(line + index, f"{error}. Nothing of this file was imported")
                return
        if len(days) < 2:
            yield self._document(line, text, next(iter(days.values()), None))
            return
        preamble = lines[: min(days)]
        if any(each.strip() and not each.startswith("#") for each in preamble):
            yield self._document(line, "\n".join(preamble), None)
        else:
            yield SkippedLines(
                "headings above a journal's entries", sum(map(bool, map(str.strip, preamble)))
            )
        yield from self._journal(line, lines, days)

    def _document(self, line: int, text: str, headed: datetime | None) -> ReadResult:
        if not (text := text.strip() or str(self._more["metadata"].get("title", ""))):
            return SkippedLines("empty files")
        named = _DATE_IN_NAME.search(self._path.name)
        at = _time(self._fields.get("at"), self._order) or _time(named and named[0], None) or headed
        return MemoryToImport(
            line=line,
            text=text,
            identity=digest(self._path.name, self._more),
            at=at,
            saved_at=self._file.saved_at,
            speaker=self._speaker,
            uri=f"resources/{self._path}",
            more=self._more,
            local=True,
        )

    def _journal(
        self, line: int, lines: list[str], days: dict[int, datetime]
    ) -> Iterator[ReadResult]:
        equal: Counter[datetime] = Counter()
        for start, end in pairwise([*days, len(lines)]):
            heading, body = lines[start], "\n".join(lines[start + 1 : end]).strip()
            title = "".join(_AFTER_A_DATE.split(heading, maxsplit=1)[1:]).strip()
            if text := f"{title}\n\n{body}".strip():
                equal[at := days[start]] += 1
                place = digest(at.isoformat(), equal[at])
                yield MemoryToImport(
                    line=line + start,
                    text=text,
                    identity=digest(place, self._more),
                    external_id=f"journal:{digest(str(self._path), place)}",
                    at=at,
                    speaker=self._speaker,
                    more=self._more | {"kind": "NOTE"},
                    local=True,
                )
            else:
                yield SkippedLines("journal entries without a text")


def _time(value: object, order: DateOrder | None) -> datetime | None:
    """Reads a date, or gives None for something else, such as a recipe's "time: 30 min"."""
    try:
        return times.parse_time(value, order)
    except times.AmbiguousDate:
        raise
    except ValueError:
        return None


def _headings(text: str) -> dict[int, str]:
    """The start of each heading that might be a date, by the index of its line."""
    tokens = MarkdownIt().disable("inline").parse(text)
    starts = {
        opening.map[0]: _AFTER_A_DATE.split(words.content)[0].strip("*_[] ")
        for opening, words in pairwise(tokens)
        if opening.type == "heading_open" and opening.map and opening.markup.startswith("#")
    }
    # A number alone, or a version such as 1.2.10, is no date.
    dated = re.compile(r"(?=.*\d{4})(?!\d+$)|\d\d?/\d\d?/\d\d")
    return {index: start for index, start in starts.items() if dated.match(start)}
