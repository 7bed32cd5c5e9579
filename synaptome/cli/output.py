"""What commands print. Results go to standard output and remarks to standard error.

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

from synaptome.cli.exits import PIPE_CLOSED

if TYPE_CHECKING:
    from rich.console import RenderableType

_UNUSUAL = re.compile(r"[^\n -~]")
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # Emoji and some scripts need them.
_LONGEST_CELL = 1_000
_UNWRAPPED = 100_000


def inert(text: str) -> str:
    """With escapes in place of whatever would move the cursor, reorder a line or hide."""

    def shown(found: re.Match[str]) -> str:
        unseen = unicodedata.category(found[0]) in _UNSEEN and found[0] not in _JOINERS
        return found[0].encode("unicode_escape").decode() if unseen else found[0]

    return _UNUSUAL.sub(shown, text)


def one_line(text: str, most: int = _LONGEST_CELL) -> str:
    line = " ".join(text.split())
    return inert(line if len(line) <= most else f"{line[: most - 1]}…")


def words_of(name: str) -> str:
    """`edgesPruned` and `EDGES_PRUNED` are "edges pruned"."""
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
    """After a failed write, or Python would fail on what is left in the buffer as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_json(value: object) -> None:
    """One line, unless a person is reading."""
    write(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def write_rich(shown: "RenderableType") -> None:
    """Lines are wrapped only for a terminal, so that grep finds what is in them."""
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
    """A table of `what`, with a remark if it is empty or `--limit` cut it short."""
    if not rows:
        note(f"No {what} were found.")
        return
    write_table(headings, rows, folding)
    if more:
        note(f"There are more {what}. Narrow the list, or raise --limit.")
