"""What readers are told about a file, what they find in it, and the same as the API takes it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from pydantic import ValidationError

from domain.core.digests import digest
from domain.core.unicode_forms import normalised
from domain.knowledge.entities import UNKNOWN_TYPE
from domain.memories.messages import USERS, Role
from synaptome.importing.files import UNDECODED
from synaptome.importing.options import ImportOptions
from synaptome.importing.times import localised

Json = dict[str, Any]

OUTSIDE_LISTS = "."
"""What is left of a JSON document without its lists of records is an item under this."""

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_RANDOM = re.compile(
    r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?<![a-z0-9])(?=(?:[a-z]*[0-9]+[a-z]){2})[a-z0-9]{16}"
)
_ENTITY_TYPES = {"LOCATION": "PLACE", "UNKNOWN": UNKNOWN_TYPE, "": UNKNOWN_TYPE}


class JsonItem(NamedTuple):
    """A row or a JSON value, before it is understood."""

    line: int
    value: Any
    under: str = ""
    """The key of the list that it is in."""


@dataclass(frozen=True, kw_only=True)
class MemoryToImport:
    """`identity` tells it from any other record with the same words and time."""

    line: int
    text: str
    identity: str
    external_id: str | None = None
    at: datetime | None = None
    saved_at: datetime | None = None
    """Stands in for `at`, but a change of it alone is none."""
    speaker: str | None = None
    role: Role | None = None
    session: str | None = None
    uri: str | None = None
    more: Json = field(default_factory=dict)
    """Other fields of MemoryInput."""
    local: bool = False
    """Whether another file may use its external id or its URI for something else."""

    def as_input(self, options: ImportOptions) -> Json:
        speaker = self.speaker
        mine = speaker.casefold() in {*USERS, "me"} if speaker else self.role in (None, Role.USER)
        zone = options.zone or options.usual_zone
        memory = _given(
            text=self.text,
            at=_stamp(self.at or self.saved_at, zone),
            kind=None if speaker or self.role or self.session else "NOTE",
            speaker=options.me if mine and options.me else speaker,
            role=self.role and self.role.name,
            session=self.session,
            externalId=self.external_id,
        ) | _given(**self.more)
        said = (memory.get(name) for name in ("text", "speaker", "session"))
        fingerprint = digest(self.identity, _stamp(self.at, options.zone), *said)
        return _given(memory=memory, fingerprint=fingerprint, uri=self.uri)


@dataclass(frozen=True)
class FactToImport:
    line: int
    subject: str
    predicate: str
    object: str
    confidence: float | None = None
    since: datetime | None = None
    until: datetime | None = None

    def as_input(self, options: ImportOptions) -> Json:
        return _given(
            subject=self.subject,
            predicate=self.predicate,
            object=self.object,
            confidence=self.confidence,
            validFrom=_stamp(self.since, options.zone),
            validTo=_stamp(self.until, options.zone),
        )


@dataclass(frozen=True)
class Problem:
    """Something that should have been imported, and wasn't. Line 0 is the whole file."""

    line: int
    message: str


@dataclass(frozen=True)
class SkippedLines:
    """What is not imported on purpose. It is counted by `what`."""

    what: str
    count: int = 1


@dataclass(frozen=True)
class Remark:
    """How the file was understood."""

    message: str


@dataclass(frozen=True)
class ExportPage:
    """One of an API's, with so many records out of a `total`."""

    line: int
    records: int
    total: int | None
    has_next: bool


ReadResult = MemoryToImport | FactToImport | Problem | SkippedLines | Remark | ExportPage
Items = Callable[[], Iterable[JsonItem | Problem | SkippedLines]]
"""Reads the file from its start at each call."""


def found_or_problem(
    line: int, read: Callable[..., Iterable[ReadResult]], *given: object
) -> Iterator[ReadResult]:
    """What `read(line, *given)` finds, and a problem in place of its ValueError."""
    try:
        yield from read(line, *given)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        yield Problem(line, f"{where}: {first['msg']}" if where else "expected a JSON object")
    except ValueError as error:
        yield Problem(line, str(error))


def is_random(id: object) -> bool:
    """Whether no other program or table would make the same id, as with a UUID."""
    return bool(_RANDOM.search(str(id)))


def entity(name: str, type: str) -> Json:
    type = type.strip().upper()
    return {"name": name, "type": _ENTITY_TYPES.get(type, type)}


def predicate_words(identifier: str) -> str:
    """Turns an identifier into words: 'works_at' and 'worksAt' are 'works at'."""
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", identifier).strip().lower()


def _stamp(moment: datetime | None, zone: tzinfo | None) -> str | None:
    return localised(moment, zone).isoformat() if moment else None


def _given(**fields: object) -> Json:
    return {name: _clean(value) for name, value in fields.items() if value not in (None, [], {})}


def _clean(value: object) -> object:
    if isinstance(value, dict):
        return {_clean(name): _clean(child) for name, child in value.items()}
    if isinstance(value, list):
        return list(map(_clean, value))
    if not isinstance(value, str) or value.isascii():
        return value
    if UNDECODED.search(value):
        raise ValueError("it has bytes in another encoding; name the file's with --encoding")
    # Chat programs cut texts off in the middle of an emoji.
    return normalised("NFC", _HALF_A_PAIR.sub("\ufffd", value))
