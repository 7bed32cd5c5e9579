"""Rows with named fields: those of a table, and JSON objects."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, time
from typing import Any

from domain.core.digests import digest
from domain.core.unicode_forms import normalised
from synaptome.importing import columns, times
from synaptome.importing.messages import role_named
from synaptome.importing.options import ImportOptions
from synaptome.importing.records import (
    Items,
    Json,
    JsonItem,
    MemoryToImport,
    Problem,
    ReadResult,
    Remark,
    found_or_problem,
    is_random,
)

_NO_VALUE = {"", "-", "n/a", "#n/a", "na", "nan", "nat", "null", "none"}
_CLOCK = re.compile(r"\d\d?(:\d\d.*| ?[ap]m)", re.IGNORECASE)


class RowIds:
    """Keeps apart the rows of one import that have the same id and other content."""

    def __init__(self) -> None:
        self._random: dict[str, str] = {}
        self._local: dict[str, str] = {}

    def unique(self, id: str, content: str) -> str:
        first = self._random if is_random(id) else self._local
        return id if first.setdefault(id, content) == content else f"{id}#{content[:12]}"

    def begin_file(self) -> None:
        """Starts a new file. The server keeps the ids of two files apart."""
        self._local = {}


def read_rows(items: Items, name: str, options: ImportOptions, ids: RowIds) -> Iterator[ReadResult]:
    """Turns rows into records. Nothing is imported while one of the dates is ambiguous."""
    reader = _Reader(name, options, ids)
    if not options.date_order:
        reader.order, shown_at, doubtful = times.survey(reader.times(items()))
        if doubtful and not reader.order:
            error = times.AmbiguousDate(str(doubtful[1]))
            yield Problem(doubtful[0], f"{error}. Nothing of this file was imported")
            return
        if doubtful:
            yield Remark(f"dates are read in the order {reader.order}, as line {shown_at} shows")
    for item in items():
        if not isinstance(item, JsonItem):
            yield item
        else:
            yield from found_or_problem(item.line, reader.read, item.value)


class _Reader:
    def __init__(self, name: str, options: ImportOptions, ids: RowIds) -> None:
        self.order = options.date_order
        self._name, self._chosen, self._ids = name, options.columns, ids
        self._equal: Counter[str] = Counter()
        self._layout: tuple[tuple[str, ...], dict[str, str]] = ((), {})

    def times(self, items: Iterable[object]) -> Iterator[tuple[int, object]]:
        for item in items:
            if isinstance(item, JsonItem) and isinstance(item.value, dict):
                names = self._names(item.value)
                yield from (
                    (item.line, item.value[names[f]]) for f in ("at", "expiresAt") if f in names
                )

    def read(self, line: int, row: object) -> Iterator[MemoryToImport]:
        row = {"text": row} if isinstance(row, str) else row
        if not isinstance(row, dict):
            raise ValueError("expected a JSON object")
        names = self._names(row)
        fields = {field: row[name] for field, name in names.items() if _has_value(row[name])}
        text, role = _text_of(row, names), role_named(fields.get("role"))
        at = self._moment(fields)
        speaker, session = _name(fields, "speaker"), _name(fields, "session")
        unused = {"role": role is None, "time": "time" in fields, "title": True}
        used = {name for field, name in names.items() if not unused.get(field)}
        more = self._more(fields, {k: v for k, v in row.items() if k not in used})
        said = digest(normalised("NFC", text), at and _instant(at), speaker, session)
        external_id, identity = self._identify(fields, said)
        yield MemoryToImport(
            line=line,
            text=_titled(text, fields.get("title")),
            identity=digest(identity, more),
            external_id=external_id,
            at=at,
            speaker=speaker,
            role=role,
            session=session,
            more=more,
            local=not (at if external_id.startswith("row:") else is_random(identity)),
        )

    def _names(self, row: Mapping[str, Any]) -> dict[str, str]:
        if (keys := tuple(row)) != self._layout[0]:
            self._layout = keys, columns.assign(keys, self._chosen)
        return self._layout[1]

    def _moment(self, fields: Json) -> datetime | None:
        """Takes the time of day out of `fields` if it uses it."""
        if "at" not in fields:
            return None
        day = times.parse_time(fields["at"], self.order)
        if not _CLOCK.fullmatch(str(fields.get("time")).strip()) or day.time() != time.min:
            return day
        return times.parse_time(f"{day.date()} {fields.pop('time')}")

    def _more(self, fields: Json, others: Json) -> Json:
        given = _decoded(fields.get("metadata", {}))
        metadata = {name.strip(): value for name, value in others.items() if _has_value(value)}
        metadata |= given if isinstance(given, dict) else {"metadata": given}
        importance = _fraction(fields.get("importance"))
        if importance is None and "importance" in fields:
            metadata["importance"] = fields["importance"]
        expiry = fields.get("expiresAt") and times.parse_time(fields["expiresAt"], self.order)
        return {
            "tags": tags_of(fields.get("tags")),
            "importance": importance,
            "metadata": metadata,
            "agentId": _name(fields, "agentId"),
            "runId": _name(fields, "runId"),
            "expiresAt": expiry.isoformat() if expiry else None,
        }

    def _identify(self, fields: Json, said: str) -> tuple[str, str]:
        """Its external id, and the same without the file's name."""
        id = _name(fields, "externalId") or _name(fields, "id")
        if id is None:
            self._equal[said] += 1
            id = f"row:{digest(said, self._equal[said])}"
            return id, id
        # Every table counts its rows from 1.
        local = id.isdigit() and "externalId" not in fields
        return self._ids.unique(f"{self._name}:{id}" if local else id, said), id


def tags_of(value: object) -> list[str]:
    value = _decoded(value)
    if not isinstance(value, list):
        value = re.split(r"[,;|]|\s(?=#)", str(value or "").strip("[]"))
    tags = (str(tag).strip(" '\"").removeprefix("#") for tag in value if tag is not None)
    return list(dict.fromkeys(filter(None, tags)))


def _text_of(row: Json, names: Mapping[str, str]) -> str:
    if "text" not in names:
        keys = ", ".join(map(repr, list(row)[:12])) or "none"
        raise ValueError(f"no key holds a text (it has {keys}); name it with --column text=KEY")
    text = row[names["text"]]
    if isinstance(text, dict | list | bool):
        raise ValueError(f"{names['text']!r} is not a text")
    if text is None or not str(text).strip():
        raise ValueError(f"{names['text'].strip()!r} is empty")
    return str(text).strip()


def _titled(text: str, title: object) -> str:
    """A row's title opens its text, so that it is found. It stays in the metadata too."""
    title = title.strip() if isinstance(title, str) else ""
    return text if title.casefold() in text.casefold() else f"{title}\n{text}"


def _has_value(value: object) -> bool:
    if isinstance(value, str):
        # Na and Nan are also names.
        return value.strip().casefold() not in _NO_VALUE or value.strip() in ("Na", "Nan", "Nat")
    return value not in (None, [], {})


def _name(fields: Json, field: str) -> str | None:
    value = fields.get(field)
    if isinstance(value, dict):
        value = value.get("name") or value.get("role") or value.get("id")
    # A spreadsheet turns the id 7 into 7.0.
    return None if value is None else re.sub(r"^(\d+)[.,]0+$", r"\1", str(value).strip())


def _decoded(value: object) -> object:
    """Decodes a cell that holds a list or an object as JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value, parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            return value
    return value


def _fraction(value: object) -> float | None:
    text = normalised("NFKC", str(value)).replace(",", ".").strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


def _instant(moment: datetime) -> str:
    return times.localised(moment, None).astimezone(UTC).isoformat()
