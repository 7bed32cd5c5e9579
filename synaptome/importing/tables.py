"""CSV and its kin, as spreadsheets and people save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import attrgetter

from synaptome.importing import columns
from synaptome.importing.records import JsonItem, Problem, SkippedLines

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_FENCE = re.compile(r"```\w*\s*")
_ROWS_ABOVE_HEADER = 30
_ROWS_SAMPLED = 20
_TITLE_LINES = 3
_NAME_WORDS = 3
_LONGEST_CELL = 2**24


@dataclass(frozen=True)
class TableHeader:
    line: int
    separator: str
    names: list[str]
    fields: dict[str, str]


def find_header(head: str, chosen: Mapping[str, str]) -> TableHeader | None:
    """Finds the header: the first row that names a text column and the most other fields."""
    lines = head.split("\n")
    declared = re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)
    candidates = [
        TableHeader(row.line, separator, names, fields)
        for separator in (declared[1] if declared else _SEPARATORS)
        for row in islice(_rows((f"{line}\n" for line in lines), separator), _ROWS_ABOVE_HEADER)
        if isinstance(row, JsonItem)
        and "text" in (fields := columns.assign(names := _distinct(row.value), chosen))
    ]
    if not candidates:
        return None
    best = reduce(_likelier, sorted(candidates, key=attrgetter("line")))
    # In a single column, a comma is part of the text.
    alone = best.separator not in lines[best.line - 1]
    return replace(best, separator=_NO_SEPARATOR) if alone else best


def is_table(head: str, header: TableHeader) -> bool:
    """Whether a file is a table, if its name doesn't say. A sentence may look like a header."""
    lines = (f"{line}\n" for line in head.split("\n"))
    below = (row for row in _rows(lines, header.separator) if row.line > header.line)
    rows = [row for row in islice(below, _ROWS_SAMPLED) if not _is_fence(row)]
    least = 2 if header.separator == "\t" else len(header.names)
    fitting = [
        row
        for row in rows
        if isinstance(row, JsonItem)
        and len(row.value) >= least
        and not any(map(str.strip, row.value[len(header.names) :]))
    ]
    terse = header.separator == "\t" or all(len(n.split()) <= _NAME_WORDS for n in header.names)
    enough = 2 * len(fitting) > len(rows) and len(fitting) >= header.line - 1 - _TITLE_LINES
    return len(header.fields) > 1 and terse and enough


def read_table(
    lines: Iterable[str], header: TableHeader
) -> Iterator[JsonItem | Problem | SkippedLines]:
    width = len(header.names)
    for row in _rows(lines, header.separator):
        if row.line == header.line:
            continue
        if _is_fence(row):
            yield SkippedLines("lines that open or close a code block")
        elif row.line < header.line:
            yield SkippedLines("lines above a table's header")
        elif isinstance(row, Problem):
            yield row
        elif any(map(str.strip, row.value[width:])):
            advice = f"put quotes around a text that holds {header.separator!r}"
            yield Problem(row.line, f"it has more cells than the header's {width}; {advice}")
        elif _distinct(row.value) != header.names:
            cells = [*row.value, *[""] * width]
            yield JsonItem(row.line, dict(zip(header.names, cells, strict=False)))
        else:
            yield SkippedLines("repeated headers")


def _is_fence(row: JsonItem | Problem) -> bool:
    return (
        isinstance(row, JsonItem) and len(row.value) == 1 and bool(_FENCE.fullmatch(row.value[0]))
    )


def _likelier(earlier: TableHeader, later: TableHeader) -> TableHeader:
    """Picks the likelier header. A title may look like one, as may a row with a cell "note"."""

    def merit(header: TableHeader) -> tuple[int, int, int]:
        return len(header.fields), len(header.names), -columns.text_rank(header.fields["text"])

    no_data = len(later.names) > len(earlier.names) or len(later.names) == len(later.fields)
    return later if no_data and merit(later) > merit(earlier) else earlier


def _distinct(cells: list[str]) -> list[str]:
    """A name in lower case for each column, up to the last that has one."""
    names: dict[str, None] = {}
    last = max(index for index, cell in enumerate(cells) if cell.strip())
    for number, cell in enumerate(cells[: last + 1], 1):
        name = cell.strip().lstrip("\ufeff").lower()
        names[name if name and name not in names else f"{name or 'column'} {number}"] = None
    return list(names)


def _rows(lines: Iterable[str], separator: str) -> Iterator[JsonItem | Problem]:
    """Yields the rows that aren't empty. A quote that is never closed costs only its own line."""
    csv.field_size_limit(_LONGEST_CELL)
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    failed_at = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(numbered, None):
            taken.append(line)
            if len(taken) > 1 and line[0] <= failed_at:
                return  # A quote that was open at this line has already failed to close.
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            failed_at = max(failed_at, taken[-1][0])
            if len(taken) > 1 or taken[0][1].count('"') % 2:
                yield Problem(taken[0][0], "a quote is not closed, or one in a text is not doubled")
                continue
            cells = _loosely(taken[0][1], separator)
        if any(map(str.strip, cells)):
            yield JsonItem(taken[0][0], cells)


def _loosely(line: str, separator: str) -> list[str]:
    """Splits a line whose quotes are partly text, as in: "Hello" she said."""
    mark = re.escape(separator)
    cell = re.compile(rf'(?:^|{mark}) *(?:"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))')
    return [bare or quoted.replace('""', '"') for quoted, bare in cell.findall(line.rstrip("\n"))]
