"""A document: a memory that has a URI."""

from dataclasses import dataclass

from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.documents import uris
from domain.memories.analysis import AnalysisMode

_MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")


@dataclass(frozen=True, kw_only=True)
class Document:
    uri: str
    markdown: bool = False

    @property
    def handling(self) -> AnalysisMode:
        return AnalysisMode.MARKDOWN if self.markdown else AnalysisMode.DOCUMENT

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return [("folder", uris.parent_of(self.uri)), *uris.under_facets(self.uri)]

    def check(self, where: str, limits: Limits) -> None:
        if parse_uri(self.uri, limits) != self.uri:
            raise InvalidInput(f"{where}.details.uri is not in its normal form")


def parse_uri(uri: str, limits: Limits) -> str:
    """Refuses one at which no document can be."""
    uri = uris.parse(uri, limits)
    uris.check_writable(uri)
    if uris.is_folder(uri):
        raise InvalidInput(f"uri {uri!r} names a folder, not a document")
    return uri


def external_id(uri: str) -> str:
    """A document's external id, prefixed so that it never meets a caller's own ids for notes."""
    return f"document:{uri}"


def looks_like_markdown(uri: str) -> bool:
    """Whether a URI has a Markdown ending, or none."""
    name = uri.rpartition("/")[2].lower()
    return "." not in name or name.endswith(_MARKDOWN_ENDINGS)
