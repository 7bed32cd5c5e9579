"""Importing an export: the file is checked whole, here and by the server, and then sent again."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from domain.core.errors import InvalidInput, Unavailable
from domain.transfer.lines import Checksum, trimmed
from synaptome.export import refusal_in
from synaptome.remote import Remote

_PIECE_LINES = 250
_PIECE_BYTES = 2**20
_LONGEST_LINE = 2**27


class _Piece(NamedTuple):
    body: bytes
    first: int
    bytes_read: int


def send_export(
    remote: Remote,
    scope: str | None,
    file: Path,
    *,
    import_id: str,
    dry_run: bool,
    restore_erased: bool = False,
    progress: Callable[[int], None],
) -> dict[str, int]:
    """Returns counts by name. `progress` is told how many of the file's bytes are done."""
    intact = _is_intact(file)
    given = {"import_id": import_id, "restore_erased": restore_erased}
    given |= {} if scope is None else {"scope": scope}

    def send(checking: bool) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for piece in _pieces(file):
            counts += _post(
                remote, piece.body, {**given, "first": piece.first, "dry_run": checking}
            )
            if checking == dry_run:
                progress(piece.bytes_read)
        return dict(counts)

    # Even for a damaged file, since the server may be able to name the line.
    counts = send(checking=True)
    if not intact:
        raise InvalidInput(
            "The file is damaged: its lines don't match the count and checksum in its last. "
            'If you edited it on purpose, make that line {"record":"end"}'
        )
    counts = counts if dry_run else send(checking=False)
    progress(file.stat().st_size)
    return counts


def _is_intact(file: Path) -> bool:
    """Whether it matches the checksum in its end line. Raises if it has none."""
    checksum, end, number = Checksum(), None, 0
    for number, line, value in _lines(file):
        if end and value is not None:
            raise InvalidInput(f"Line {number:,}: it comes after the end of the export")
        if value and value.get("record") == "end":
            end = value
        else:
            checksum.add(line)
    if end is None:
        raise InvalidInput(f"The file is cut off: it stops at line {number:,}, with no end line")
    return checksum.agrees_with(end)


def _lines(file: Path) -> Iterator[tuple[int, bytes, dict[str, Any] | None]]:
    """Yields each line with its number and its value, which a blank line lacks."""
    with file.open("rb") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), b""), 1):
            try:
                value = json.loads(content) if (content := trimmed(line)) else None
            except (ValueError, RecursionError):
                value = False
            if content and not isinstance(value, dict):
                state = "damaged" if stream.read(1) else "cut off"
                raise InvalidInput(f"The file is {state}: line {number:,} is not a JSON object")
            yield number, line, value


def _pieces(file: Path) -> Iterator[_Piece]:
    """Splits an export into requests. Each repeats the header and scope, so it stands alone."""
    lines, header, heading, read = _lines(file), b"", b"", 0
    for _, line, value in lines:
        read += len(line)
        if value is not None:
            header = trimmed(line)
            break
    piece, first, size = [header, heading], 0, 0
    for number, line, value in lines:
        record = value.get("record") if value else None
        full = len(piece) - 2 == _PIECE_LINES or size + len(line) > _PIECE_BYTES
        if record == "end" or (first and full):
            yield _Piece(b"\n".join(piece), first or number, read)
            piece, first, size = [header, heading], 0, 0
        if record == "end":
            return
        heading = trimmed(line) if record == "scope" else heading
        piece.append(trimmed(line))
        first, size, read = first or number, size + len(line), read + len(line)


def _post(remote: Remote, body: bytes, parameters: dict[str, Any]) -> Counter[str]:
    try:
        response = remote.http.post("/import", content=body, params=parameters)
    except httpx.TransportError as error:
        raise Unavailable(
            f"No Synaptome answers at {remote.url}. Run the import again to finish it"
        ) from error
    if response.status_code != httpx.codes.OK:
        raise refusal_in(response)
    return Counter(response.json()["counts"])
