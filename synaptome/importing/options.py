"""What a user can say about an import. `--help` loads this, and none of the readers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from enum import StrEnum

from domain.core.calendars import DateOrder


class Format(StrEnum):
    CHATGPT = "chatgpt"
    CLAUDE = "claude"
    OPENAI = "openai"
    MEM0 = "mem0"
    MIF = "mif"
    MCP = "mcp"
    CSV = "csv"
    JSONL = "jsonl"
    MARKDOWN = "markdown"
    TEXT = "text"
    SYNAPTOME = "synaptome"


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    format: Format | None = None
    me: str | None = None
    zone: tzinfo | None = None
    usual_zone: tzinfo | None = None
    """The scope's or this machine's. Unlike `zone`, it is no part of what a record is known by."""
    restore_erased: bool = False
    date_order: DateOrder | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Names in the file, by the field that each holds."""
