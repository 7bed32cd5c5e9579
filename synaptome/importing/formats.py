"""Tells a file's format, and reads it with the reader for that."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from synaptome.importing import columns, json_stream, tables
from synaptome.importing.chats import read_chatgpt, read_claude
from synaptome.importing.files import UNREADABLE, File
from synaptome.importing.memory_servers import read_mcp, read_mem0
from synaptome.importing.message_lists import is_message, read_message_lists
from synaptome.importing.mif import read_mif
from synaptome.importing.notes import read_note
from synaptome.importing.options import Format, ImportOptions
from synaptome.importing.records import (
    OUTSIDE_LISTS,
    JsonItem,
    Problem,
    ReadResult,
    Remark,
    SkippedLines,
    found_or_problem,
)
from synaptome.importing.rows import RowIds, read_rows

_HEAD = 2**16
_ITEMS_SAMPLED = 5
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), Format.CSV),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".mif"), Format.JSONL),
    **dict.fromkeys((".md", ".markdown", ".mdx"), Format.MARKDOWN),
    **dict.fromkeys((".txt", ".text"), Format.TEXT),
}
_REFUSED = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "save the spreadsheet as CSV first"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".pdf", ".rtf"), "save it as text or Markdown first"),
    ".zip": "the archive is damaged or cut off, or lies too deep in others",
}
_OUR_OWN = re.compile(r'\s*\{[^\n]*?"format"\s*:\s*"synaptome"')
_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)*\{\s*"')
_ONE_BY_ONE = {Format.CHATGPT: read_chatgpt, Format.CLAUDE: read_claude, Format.MCP: read_mcp}


class FormatReader:
    """Of one file. `format` is None if `refusal` says why it can't be read."""

    def __init__(self, file: File, options: ImportOptions) -> None:
        self.file, self._options = file, options
        self.format: Format | None = None
        self._beside: list[ReadResult] = []
        self._refusal: ReadResult = SkippedLines("files of other types")
        try:
            if file.suffix in _REFUSED and (file.named or file.suffix == ".zip"):
                self._refusal = Problem(0, _REFUSED[file.suffix])
            elif file.named or file.suffix in _BY_SUFFIX:
                self._inspect()
        except UNREADABLE as error:
            self._refusal = _unreadable(error)

    def read(self, ids: RowIds) -> Iterator[ReadResult]:
        if self.format is None:
            yield self._refusal
            return
        if not self._options.encoding and not self._encoding.startswith("utf"):
            yield Remark(f"read as {self._encoding}; if accents look wrong, give --encoding")
        try:
            ids.begin_file()
            yield from self._read(self.format, ids)
            if self.format in (Format.JSONL, Format.MEM0, Format.OPENAI, *_ONE_BY_ONE):
                yield from self._beside
        except UNREADABLE as error:
            yield _unreadable(error)

    def _read(self, format: Format, ids: RowIds) -> Iterator[ReadResult]:
        name, options = self.file.path.stem, self._options
        if format in (Format.MARKDOWN, Format.TEXT):
            with self.file.text(self._encoding) as text:
                yield from read_note(self.file, text, format is Format.MARKDOWN, options.date_order)
        elif format is Format.CSV:
            yield from self._read_table(ids)
        elif format is Format.MIF:
            yield from read_mif(self._items)
        elif format is Format.OPENAI:
            yield from read_message_lists(self._records(), options)
        elif read := _ONE_BY_ONE.get(format):
            for item in self._records():
                yield from (
                    found_or_problem(item.line, read, item.value)
                    if isinstance(item, JsonItem)
                    else [item]
                )
        else:
            read_all = read_mem0 if format is Format.MEM0 else read_rows
            yield from read_all(self._records, name, options, ids)

    def _read_table(self, ids: RowIds) -> Iterator[ReadResult]:
        chosen = self._options.columns
        if not (header := tables.find_header(self._head, chosen)):
            first = self._head.strip().partition("\n")[0][:100]
            advice = "Name it with --column text=NAME, or add a header such as: text,speaker,at"
            yield Problem(1, f"no header names a column of texts in {first!r}. {advice}")
            return
        if missing := [name for field, name in chosen.items() if field not in header.fields]:
            yield Problem(header.line, f"--column names {missing[0]!r}, which is not in the header")
            return

        def rows() -> Iterator[JsonItem | Problem | SkippedLines]:
            with self.file.text(self._encoding) as text:
                yield from tables.read_table(text, header)

        used = ", ".join(f"{field}={name}" for field, name in header.fields.items())
        yield Remark(f"the header is line {header.line}, with {used}")
        yield from read_rows(rows, self.file.path.stem, self._options, ids)

    def _inspect(self) -> None:
        if not (encoding := self._options.encoding or self.file.detect_encoding()):
            self._refusal = Problem(0, "it is not text, or --encoding must name its encoding")
            return
        self._encoding = encoding
        if self._head.strip():
            self.format = self._options.format or self._detect()
        else:
            self._refusal = (
                Problem(0, "it is empty") if self.file.named else SkippedLines("empty files")
            )

    @cached_property
    def _head(self) -> str:
        with self.file.text(self._encoding) as text:
            return text.read(_HEAD)

    def _detect(self) -> Format:
        head, format = self._head, _BY_SUFFIX.get(self.file.suffix)
        if _OUR_OWN.match(head):
            return Format.SYNAPTOME
        if format is Format.JSONL or (
            format is not Format.MARKDOWN and _STARTS_AS_JSON.match(head)
        ):
            if re.search(r'(?<!\\)"mif_version"\s*:', head):
                return Format.MIF
            sample = (item for item in self._items() if isinstance(item, JsonItem))
            shapes = map(_format_of, islice(sample, _ITEMS_SAMPLED))
            return next(filter(None, shapes), Format.JSONL)
        if format in (None, Format.TEXT):
            # Excel's "Unicode Text" is a table in a .txt file.
            header = tables.find_header(head, self._options.columns)
            return Format.CSV if header and tables.is_table(head, header) else Format.TEXT
        return format or Format.TEXT

    def _items(self) -> Iterator[JsonItem | Problem]:
        by_lines = json_stream.is_line_by_line(self._head)
        with self.file.text(self._encoding) as text:
            read = json_stream.by_lines if by_lines else json_stream.by_structure
            yield from json_stream.unpaged(read(text))

    def _records(self) -> Iterator[JsonItem | Problem]:
        """The JSON records, without what a document says about itself."""
        self._beside, records = [], 0
        for item in self._items():
            if isinstance(item, JsonItem) and item.under == OUTSIDE_LISTS:
                self._beside += json_stream.account_of(item, records)
                records = 0
            else:
                records += isinstance(item, JsonItem) and item.under != "relations"
                yield item


def _format_of(item: JsonItem) -> Format | None:
    value = item.value
    if isinstance(value, list):
        return Format.OPENAI if any(map(is_message, value)) else None
    if not isinstance(value, dict):
        return None
    if "mapping" in value:
        return Format.CHATGPT
    if "chat_messages" in value:
        return Format.CLAUDE
    if "entityType" in value or "relationType" in value:
        return Format.MCP
    if value.keys() & {"mif_version", "source_entity_id", "last_seen_at"} and item.under:
        return Format.MIF
    if item.under == "memories" and value.keys() >= {"memory_type", "content"}:
        return Format.MIF
    if "memory" in value and value.keys() & {
        "hash",
        "user_id",
        "agent_id",
        "run_id",
        "userId",
        "agentId",
        "runId",
    }:
        return Format.MEM0
    flat = is_message(value) and "content" in value and "session" not in columns.assign(value, {})
    return Format.OPENAI if flat or isinstance(value.get("messages"), list) else None


def _unreadable(error: Exception) -> Problem:
    return Problem(0, f"it can't be read: {getattr(error, 'strerror', None) or error}")
