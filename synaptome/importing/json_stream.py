"""The items of a JSON file of any size, or of an API's pages, each with its line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from synaptome.importing.records import (
    OUTSIDE_LISTS,
    ExportPage,
    JsonItem,
    Problem,
    ReadResult,
    SkippedLines,
)

_CHUNK = 2**18
_LONGEST_LITERAL = 12
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|(?://|#|```).*\n|```\Z)*")
_NO_DATA = re.compile(r"[\s,\[\]]*$|\s*(//|#|```)")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_LISTS = {
    *("conversations", "memories", "results", "data", "items", "records", "notes", "entries"),
    *("knowledge_graph", "entities", "relations", "relationships", "episodes"),
    *("todos", "projects", "reminders", "chats", "history"),
}
"""The keys under which a document keeps its records."""
_TEXTS = {"text", "content", "memory"}
"""An object with one of these is a record itself."""

_PAGE_LISTS = ("results", "memories", "relations")
_LISTS_OF_ANY_API = ("data", "items", "records")
_TOTALS = ("count", "total", "total_count", "totalCount")
_ONWARDS = ("next", "has_more", "hasMore", "next_page", "nextPage", "next_cursor")
_PAGING = {*_TOTALS, *_ONWARDS, "previous", "page", "page_size", "pageSize"}
_OF_A_RECORD = {"text", "content", "memory", "messages"}


def is_line_by_line(head: str) -> bool:
    """Whether a file that starts so has a value on each line."""
    lines = [line.strip() for line in head.split("\n") if not _NO_DATA.match(line)][:2]
    if len(lines) < 2 or re.match(r"\s*\[\s*\n", head):
        return False
    first, second = (line[0] in "{[" and isinstance(_line(0, line), JsonItem) for line in lines)
    # A first line that is broken opens no list.
    return first or (second and "[" not in lines[0])


def by_lines(stream: TextIO) -> Iterator[JsonItem | Problem]:
    for number, line in enumerate(stream, 1):
        if not _NO_DATA.match(line):
            yield _line(number, line)


def _line(number: int, text: str) -> JsonItem | Problem:
    try:
        return JsonItem(number, _DECODER.decode(text.strip().strip(",\ufeff")))
    except json.JSONDecodeError as error:
        return Problem(number, f"not valid JSON: {error.msg} (column {error.colno})")
    except (ValueError, RecursionError):
        return Problem(number, "the JSON is nested too deeply, or has too long a number")


def by_structure(stream: TextIO) -> Iterator[JsonItem | Problem]:
    """The elements of a list, or of a document's lists. Any other value is one item."""
    scanner = _Scanner(stream)
    try:
        while mark := scanner.peek():
            if mark == "[":
                yield from scanner.elements("")
            elif mark == "{":
                yield from scanner.document()
            else:
                yield JsonItem(scanner.line, scanner.value())
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError):
            line, cause = scanner.line_at(error.pos), error.msg.removesuffix(" starting at")
        else:
            line, cause = scanner.line, "nested too deeply, or too long a number"
        yield Problem(line, f"not valid JSON ({cause}), so the rest of the file was not read")


class _Scanner:
    """Steps over the outer brackets itself, and has the standard decoder read what is inside."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text, self._at = stream, "", 0
        self.line = 1

    def line_at(self, position: int) -> int:
        return self.line + self._text.count("\n", self._at, position)

    def peek(self) -> str:
        """The next character that matters. Empty at the end."""
        while True:
            between = _BETWEEN.match(self._text, self._at)
            self._move(between.end() if between else self._at)
            if len(self._text) - self._at > _LONGEST_LITERAL or not self._fill():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_the_end = error.pos > len(self._text) - _LONGEST_LITERAL
                if not (at_the_end or error.msg.startswith("Unterminated")):
                    raise
                if not self._fill():
                    raise self._error("the file is cut off") from None
            else:
                if end < len(self._text) - _LONGEST_LITERAL or not self._fill():
                    self._move(end)
                    return value

    def elements(self, under: str) -> Iterator[JsonItem]:
        self._expect("[")
        while self.peek() != "]":
            yield JsonItem(self.line, self.value(), under)
        self._expect("]")

    def document(self) -> Iterator[JsonItem]:
        """Yields the items of a document's lists, and then its other keys as one item."""
        line, rest, listed = self.line, dict[str, Any](), False
        self._expect("{")
        while self.peek() != "}":
            key = str(self.value())
            self._expect(":")
            if (mark := self.peek()) == "[" and key in _LISTS and _TEXTS.isdisjoint(rest):
                listed = True
                yield from self.elements(key)
            elif mark == "{" and key == "knowledge_graph":
                yield from (item for item in self.document() if item.under in _LISTS)
            else:
                rest[key] = self.value()
        self._expect("}")
        yield JsonItem(line, rest, OUTSIDE_LISTS if listed else "")

    def _expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._error(f"expected {mark!r}")
        self._move(self._at + 1)

    def _error(self, message: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self._text, self._at)

    def _move(self, position: int) -> None:
        self.line, self._at = self.line_at(position), position

    def _fill(self) -> bool:
        """Reads more text. It doubles the buffer, so that decoding a long value stays linear."""
        if more := self._stream.read(max(_CHUNK, len(self._text) - self._at)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def unpaged(items: Iterable[JsonItem | Problem]) -> Iterator[JsonItem | Problem]:
    """Flattens a list of pages: each page's records, and then the rest of it as one item."""
    for item in items:
        if isinstance(item, Problem) or item.under:
            yield item
        elif lists := _lists_in(item.value):
            yield from (JsonItem(item.line, each, key) for key in lists for each in item.value[key])
            rest = {key: value for key, value in item.value.items() if key not in lists}
            yield JsonItem(item.line, rest, OUTSIDE_LISTS)
        elif isinstance(item.value, list) and item.value and all(map(_is_memory, item.value)):
            yield from (JsonItem(item.line, each, "results") for each in item.value)
        else:
            yield item


def account_of(rest: JsonItem, records: int) -> Iterator[ReadResult]:
    """Reports on what a page or a document holds besides its records."""
    given = rest.value
    total = next((given[key] for key in _TOTALS if type(given.get(key)) is int), None)
    if total is not None or given.keys() & _ONWARDS:
        yield ExportPage(rest.line, records, total, any(map(given.get, _ONWARDS)))
    yield SkippedLines("keys beside the lists of records", len(given.keys() - _PAGING))


def _lists_in(value: object) -> list[str]:
    if not isinstance(value, dict) or value.keys() & _OF_A_RECORD:
        return []
    keys = _PAGE_LISTS + _LISTS_OF_ANY_API * bool(value.keys() & _PAGING)
    return [key for key in keys if isinstance(value.get(key), list)]


def _is_memory(value: object) -> bool:
    return isinstance(value, dict) and "memory" in value
