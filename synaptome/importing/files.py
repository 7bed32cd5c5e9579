"""The files in folders and archives, and their text."""

import codecs
import gzip
import hashlib
import io
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, TextIO, cast

import chardet

from domain.core.digests import digest

UNDECODED = re.compile(r"[\udc80-\udcff]")
"""What stands in a text for the bytes that its encoding lacks."""
SAMPLE_BYTES = 2**16
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
)
_LOOKALIKES = ("cp1250", "mac-roman")
_BYTES_TO_TELL = 20
"""Fewer accents than this can't tell cp1252 from its lookalikes."""

UNREADABLE = (OSError, EOFError, UnicodeError, zipfile.BadZipFile, zlib.error, RuntimeError)
"""A RuntimeError is how zipfile asks for a password."""

STANDARD_INPUT = Path("-")

_SUFFIXES_BY_START = {b"PK\x03": ".zip", b"\x1f\x8b\x08": ".gz"}
_ARCHIVES_DEEP = 2
_NOT_NOTES = ("__MACOSX", "node_modules")
_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json", re.IGNORECASE)
_SIGNS_OF_AN_EXPORT = {"chat.html", "user.json", "users.json", "export_manifest.json"}


def encoding_of(sample: bytes) -> str | None:
    """Detects the encoding. A few stray bytes don't rule out UTF-8, as the detector would."""
    text, _ = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < SAMPLE_BYTES)
    stray = len(UNDECODED.findall(text))
    fitting = len(text) - len(text.encode("ascii", "ignore")) - stray
    if stray <= fitting and text.count("\0") * 20 <= len(text):
        return "utf-8"
    among = _USUAL_ENCODINGS + (_LOOKALIKES if stray >= _BYTES_TO_TELL else ())
    found = chardet.detect(sample, prefer_superset=True, include_encodings=among)
    return found["encoding"] and codecs.lookup(found["encoding"]).name


@dataclass
class File:
    path: PurePosixPath
    """From the folder that was named, or that holds the file that was."""
    label: str
    """What messages call it."""
    size: int
    saved_at: datetime
    open_bytes: Callable[[], IO[bytes]]
    source: str
    """Stands for where it is, so that a namesake elsewhere is another file."""
    on_disk: Path | None = None
    named: bool = False
    """Whether the person named this very file."""
    _latest: IO[bytes] | None = field(default=None, init=False)

    @property
    def is_hidden(self) -> bool:
        inside = () if self.named else self.path.parts[1:]
        return any(part.startswith(".") or part in _NOT_NOTES for part in inside)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def _gzipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    @property
    def bytes_read(self) -> int:
        return self._latest.tell() if self._latest and not self._latest.closed else self.size

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self.open_bytes() as stream:
            self._latest = stream
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if self._gzipped else stream

    @contextmanager
    def text(self, encoding: str) -> Iterator[TextIO]:
        """Opens it as text. Undecodable bytes are kept, so that only their record is refused."""
        with self.binary() as stream:
            encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            yield io.TextIOWrapper(stream, encoding, errors="surrogateescape")

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        """Its own path, or that of a temporary copy if it is compressed."""
        if self.on_disk and not self._gzipped:
            yield self.on_disk
            return
        with TemporaryDirectory() as folder:
            with self.binary() as stream, (path := Path(folder, "copy")).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            yield path

    def detect_encoding(self) -> str | None:
        """Its encoding, or None if it is not text."""
        with self.binary() as stream:
            sample = stream.read(SAMPLE_BYTES)
            # JSON is UTF-8 by its standard, and may be too long to read twice.
            while sample.isascii() and b"\0" not in sample and self.suffix != ".json":
                if not (sample := stream.read(SAMPLE_BYTES)):
                    break
        return encoding_of(sample)


def files_at(path: Path, archives: ExitStack) -> list[File]:
    """Lists the files at a path. `archives` keeps zip files, and the copy of a pipe, open."""
    whole = path.resolve()
    if path == STANDARD_INPUT or not path.is_dir():
        if path != STANDARD_INPUT and path.is_file():
            file = _on_disk(path, PurePosixPath(whole.parent.name, path.name))
        else:
            file = _piped(path, Path(archives.enter_context(TemporaryDirectory()), "copy"))
        file.named = True
        return list(_unpacked(file, archives, _ARCHIVES_DEEP))
    places = {PurePosixPath(*each.relative_to(path).parts): each for each in path.rglob("*")}
    return [
        file
        for inside, each in sorted(places.items())
        if each.is_file()
        for file in _unpacked(_on_disk(each, whole.name / inside), archives, _ARCHIVES_DEEP)
    ]


def without_companions(files: Sequence[File]) -> list[File]:
    """Drops the account data and the uploads that come with a chat export."""
    homes = {file.path.parent for file in files if _CONVERSATIONS.fullmatch(file.path.name)}
    exports = homes & {file.path.parent for file in files if file.path.name in _SIGNS_OF_AN_EXPORT}
    return [
        file
        for file in files
        if exports.isdisjoint(file.path.parents) or _CONVERSATIONS.fullmatch(file.path.name)
    ]


def _on_disk(path: Path, name: PurePosixPath) -> File:
    status = path.stat()
    saved_at = datetime.fromtimestamp(int(status.st_mtime), UTC)
    return File(
        name,
        str(path),
        status.st_size,
        saved_at,
        lambda: path.open("rb"),
        digest(ascii(str(path.resolve()))),
        path,
    )


def _piped(pipe: Path, copy: Path) -> File:
    """Copies a pipe to a file, since readers go through their input several times."""
    is_standard = pipe == STANDARD_INPUT
    with copy.open("w+b") as kept:
        with nullcontext(sys.stdin.buffer) if is_standard else pipe.open("rb") as stream:
            shutil.copyfileobj(stream, kept)
        kept.seek(0)
        suffix = "".join(pipe.suffixes) or _SUFFIXES_BY_START.get(kept.read(3), "")
        kept.seek(0)
        # Named by its content, or the next pipe's rows would revise this one's.
        name = f"piped-{hashlib.file_digest(kept, 'sha256').hexdigest()[:12]}{suffix}"
    file = _on_disk(copy, PurePosixPath(name))
    file.label, file.source = "standard input" if is_standard else str(pipe), name
    return file


def _unpacked(file: File, archives: ExitStack, depth: int) -> Iterator[File]:
    """Yields the files in an archive. One that can't be opened comes back as it is."""
    if file.path.suffix.lower() != ".zip" or not depth or file.is_hidden:
        yield file
        return
    try:
        archive = zipfile.ZipFile(archives.enter_context(file.open_bytes()))
    except UNREADABLE:
        yield file
        return
    for member in sorted(archive.infolist(), key=lambda each: each.filename):
        inside = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        if not member.is_dir():
            packed = File(
                path=file.path.stem / inside,
                label=f"{file.label}/{inside}",
                size=member.file_size,
                saved_at=_zip_time(member) or file.saved_at,
                open_bytes=partial(archive.open, member),
                source=digest(file.source, ascii(str(inside))),
            )
            yield from _unpacked(packed, archives, depth - 1)


def _zip_time(member: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time)  # noqa: DTZ001 (a zip file has no zone)
    except ValueError:
        return None
