"""What commands read from standard input: a text, or the answer to a question."""

import sys
from typing import TYPE_CHECKING

import typer

from domain.errors import InvalidInput
from synaptome.cli.exits import FAILED
from synaptome.cli.output import note

if TYPE_CHECKING:
    pass

_MOST_INPUT_BYTES = 64 * 2**20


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
