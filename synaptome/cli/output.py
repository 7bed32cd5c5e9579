"""What commands read and print. Results go to standard output, and remarks to standard error.

Stored text may hold anything, so none of it reaches a terminal as a control or as markup.
"""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from domain.core.errors import InvalidInput, SynaptomeError

if TYPE_CHECKING:
    from rich.console import RenderableType


FAILED = 1
UNSOUND = 12
PIPE_CLOSED = 141
STATUSES = {
    "INVALID_INPUT": 2,  # As Typer's own, for a wrong flag.
    "LIMIT_EXCEEDED": 3,
    "UNAUTHENTICATED": 4,
    "FORBIDDEN": 5,
    "NOT_FOUND": 6,
    "CONFLICT": 7,
    "CURSOR_EXPIRED": 8,
    "UNAVAILABLE": 9,
    "RATE_LIMITED": 10,
    "OVERLOADED": 11,
}

_MOST_INPUT_BYTES = 64 * 2**20

_UNUSUAL = re.compile(r"[^\n -~]")
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # Emoji and some scripts need them.
_LONGEST_CELL = 1_000
_UNWRAPPED = 100_000


def status_of(error: SynaptomeError) -> int:
    return STATUSES.get(error.code, FAILED)


def text_of(words: list[str] | None) -> str:
    """The words as one text. With none, or only `-`, standard input."""
    if words and words != ["-"]:
        return " ".join(words)
    if sys.stdin is None:
        raise InvalidInput("Give the text as arguments, or on standard input")
    if sys.stdin.isatty():
        note("Type the text, and end it with Ctrl-D.")
    read = sys.stdin.buffer.read(_MOST_INPUT_BYTES + 1)
    if len(read) > _MOST_INPUT_BYTES:
        raise InvalidInput("Standard input is over 64 MB. For files, use: synaptome import")
    # Windows PowerShell writes files as UTF-16.
    encoding = "utf-16" if read.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    try:
        return read.decode(encoding).rstrip("\r\n")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"Standard input is not UTF-8 text, at byte {error.start}") from None


def confirm_erasure(preview: str) -> None:
    """Ends the command unless the answer is yes."""
    note(preview)
    print("Erase for good? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.buffer.readline() if sys.stdin else b""
    if answer.strip().lower() not in (b"y", b"yes"):
        note("Nothing was erased." if answer else "\nNothing was erased. In a script, pass --yes.")
        raise typer.Exit(FAILED)


def inert(text: str) -> str:
    """Escapes whatever in a text would move the cursor, reorder a line or hide."""

    def shown(found: re.Match[str]) -> str:
        unseen = unicodedata.category(found[0]) in _UNSEEN and found[0] not in _JOINERS
        return found[0].encode("unicode_escape").decode() if unseen else found[0]

    return _UNUSUAL.sub(shown, text)


def one_line(text: str, most: int = _LONGEST_CELL) -> str:
    line = " ".join(text.split())
    return inert(line if len(line) <= most else f"{line[: most - 1]}…")


def words_of(name: str) -> str:
    """Turns a name into words: `edgesPruned` and `EDGES_PRUNED` are "edges pruned"."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def scope_name(path: str) -> str:
    return path or "(root)"


def note(remark: str) -> None:
    print(inert(remark), file=sys.stderr)


def write(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        discard_output()
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(PIPE_CLOSED) from None
        raise


def discard_output() -> None:
    """Drops buffered output after a failed write, or Python would fail on it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_json(value: object) -> None:
    """Prints JSON on one line, or indented if a person is reading."""
    write(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def write_rich(shown: "RenderableType") -> None:
    """Prints rich text. Lines are wrapped only for a terminal, so that grep can match them."""
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED, highlight=False)
    with console.capture() as captured:
        console.print(shown)
    write("\n".join(line.rstrip() for line in captured.get().splitlines()))


def write_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], folding: Collection[str] = ()
) -> None:
    """The columns in `folding` give way in a narrow terminal. One that is all empty is left out."""
    from rich.table import Table
    from rich.text import Text

    cells = [[one_line(cell) for cell in row] for row in rows]
    used = [n for n in range(len(headings)) if not cells or any(row[n] for row in cells)]
    table = Table(box=None, pad_edge=False, show_header=any(headings))
    for n in used:
        table.add_column(headings[n], overflow="fold", no_wrap=headings[n] not in folding)
    for row in cells:
        table.add_row(*(Text(row[n]) for n in used))
    write_rich(table)


def write_list(
    what: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    more: bool,
    folding: Collection[str],
) -> None:
    """Prints a table of `what`, with a remark if it is empty or `--limit` cut it short."""
    if not rows:
        note(f"No {what} were found.")
        return
    write_table(headings, rows, folding)
    if more:
        note(f"There are more {what}. Narrow the list, or raise --limit.")
