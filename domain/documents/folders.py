"""What a URI names."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from domain.core.scopes import Scope
from domain.documents.documents import Document
from domain.documents.layers import Layers
from domain.documents.uris import PROFILES, SESSIONS, last_segment, name_in, uri_in
from domain.memories.memories import Content


class EntryType(Enum):
    FOLDER = "folder"
    DOCUMENT = "document"
    SESSION = "session"
    PROFILE = "profile"


@dataclass(frozen=True)
class Entry:
    scope: Scope
    uri: str
    type: EntryType
    settled: bool = False
    """Nothing has changed since its layers were stored."""
    archived: bool = False
    updated_at: datetime | None = None
    memory_id: str | None = None
    revision: int | None = None
    size: int | None = None

    @property
    def name(self) -> str:
        return name_in(SESSIONS, self.uri) or name_in(PROFILES, self.uri) or last_segment(self.uri)


def uri_of(content: Content) -> str | None:
    """The URI of the document that it is, of what it is the abstract of, or of its session."""
    if isinstance(content.details, Document | Layers):
        return content.details.uri
    return content.conversation and uri_in(SESSIONS, content.conversation)
