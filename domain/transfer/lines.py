"""An export as lines: a header, records, and a last line with the checksum of the others."""

import hashlib
import json
from typing import Any

FORMAT = "synaptome"
VERSION = 2
MEDIA_TYPE = "application/jsonl"

# JSON allows these in a string, but many readers take them for the end of a line.
_BREAKS = {mark: f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


def line_of(value: dict[str, Any]) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for mark, escape in _BREAKS.items():
        text = text.replace(mark, escape)
    return text.encode() + b"\n"


def trimmed(line: bytes) -> bytes:
    """A line without what an editor or git may add: a byte order mark, or another ending."""
    return line.removeprefix(b"\xef\xbb\xbf").strip()


class Checksum:
    """The count and the checksum of the lines so far. Blank ones don't count."""

    def __init__(self) -> None:
        self._lines, self._hash = 0, hashlib.sha256()

    def add(self, line: bytes) -> None:
        if content := trimmed(line):
            self._lines += 1
            self._hash.update(content + b"\n")

    @property
    def end(self) -> dict[str, Any]:
        return {"record": "end", "lines": self._lines, "sha256": self._hash.hexdigest()}

    def agrees_with(self, end: dict[str, Any]) -> bool:
        """Whether the end line fits.

        One that someone wrote may leave out the count and checksum.
        """
        return all(end.get(name, value) == value for name, value in self.end.items())
