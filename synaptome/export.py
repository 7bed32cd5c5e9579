"""Fetching an export, and writing it so that no file looks whole unless it is."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import httpx

from domain.core.errors import Unavailable
from domain.transfer.lines import Checksum
from synaptome.remote import Remote, RequestRefused


def export(
    remote: Remote, scope: str | None, out: IO[bytes], *, subtree: bool, vectors: bool
) -> Counter[str]:
    """Returns the number of each record. The end line is written only if all arrived intact."""
    parameters: dict[str, Any] = {"reach": "subtree" if subtree else "scope", "vectors": vectors}
    if scope is not None:
        parameters["scope"] = scope
    checksum, counts = Checksum(), Counter[str]()
    for line in _lines(remote, parameters):
        value = json.loads(line)
        record = value.get("record", "header")
        if record == "error":
            raise RequestRefused(value)
        if record == "end" and value != checksum.end:
            break
        out.write(line)
        if record == "end":
            return counts
        checksum.add(line)
        counts[record] += 1
    raise Unavailable("The export didn't arrive whole; try again")


@contextmanager
def replacing(file: Path) -> Iterator[IO[bytes]]:
    """Opens a private temporary file, which replaces `file` once it is complete."""
    if file.exists() and not file.is_file():
        with file.open("wb") as stream:
            yield stream
        return
    file = file.resolve()
    handle, name = tempfile.mkstemp(".partial", f".{file.name[:40]}.", file.parent)
    try:
        with os.fdopen(handle, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)


def refusal_in(response: httpx.Response) -> RequestRefused | Unavailable:
    try:
        return RequestRefused(json.loads(response.read())["errors"][0])
    except (ValueError, LookupError, TypeError):
        return Unavailable(f"The server answered {response.status_code}; its log may say why")


def _lines(remote: Remote, parameters: dict[str, Any]) -> Iterator[bytes]:
    try:
        with remote.http.stream("GET", "/export", params=parameters) as response:
            if response.status_code != httpx.codes.OK:
                raise refusal_in(response)
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from (line + b"\n" for line in lines)
    except httpx.TransportError as error:
        raise Unavailable(f"No Synaptome answers at {remote.url}, or it broke off") from error
