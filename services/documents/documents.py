"""Writing and erasing documents by URI."""

from dataclasses import dataclass, replace
from functools import partial

from domain.core.errors import Conflict, InvalidInput
from domain.core.scopes import Reach, Scope
from domain.documents import uris
from domain.documents.documents import Document, external_id, looks_like_markdown, parse_uri
from domain.documents.folders import Entry, EntryType
from domain.erasure.erasure import ErasureCounts, Selection
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Draft, Memory
from domain.memories.writes import Write
from graph.core.transactions import LockedScope
from graph.documents.folders import FolderTree
from graph.memories import memories
from services.erasure import erasure
from services.erasure.removal import erase_asked, erase_expired
from services.memories.remember import NewMemories, admitted, submit
from services.resources import Caller


@dataclass(frozen=True)
class _DocumentWrite(NewMemories):
    if_revision: int | None

    def plan(self, write: Write) -> None:
        super().plan(write)
        # A retry of a write that has landed changes nothing, and is no conflict.
        if write.changed:
            stored = (m.revision for m in write.before.values() if m.content.details)
            _check_revision(self.if_revision, next(stored, 0))


async def write(
    caller: Caller,
    path: str | None,
    uri: str,
    draft: Draft,
    *,
    markdown: bool | None = None,
    if_revision: int | None = None,
    wait: bool = True,
) -> Entry:
    scope, uri = caller.writing(path), _document_uri(caller, uri, if_revision)
    draft = draft.under(await caller.calendar_in(scope))
    draft, name = as_document(caller, uri, draft, markdown), external_id(uri)
    known = await memories.preview(caller.database, scope, [], [name])
    if known and known[0].expired(caller.now):
        await caller.write(scope, partial(erase_expired, caller.resources, [known[0].id]))
        known = []
    request = _DocumentWrite([draft], "document", if_revision)
    (stored,) = (await submit(caller, scope, request, known, wait=wait)).memories or []
    return _entry(scope, uri, stored)


async def erase(
    caller: Caller, path: str | None, uri: str, if_revision: int | None
) -> ErasureCounts:
    scope, uri = caller.writing(path), _document_uri(caller, uri, if_revision)

    async def apply(locked: LockedScope) -> ErasureCounts:
        entry = (await FolderTree(locked.transaction, scope, locked.now).find([uri])).get(uri)
        if not (entry and entry.memory_id and entry.revision):
            return ErasureCounts()
        _check_revision(if_revision, entry.revision)
        await erase_asked(caller.resources, [entry.memory_id], locked)
        return ErasureCounts(memories=1, revisions=entry.revision - 1)

    found = await FolderTree(caller.database, scope, caller.now).find([uri, uris.as_folder(uri)])
    if uris.as_folder(uri) in found:
        raise InvalidInput(f"uri {uri!r} names a folder; eraseFolder erases one")
    return await caller.write(scope, apply) if found else ErasureCounts()


async def erase_folder(caller: Caller, path: str | None, uri: str, dry_run: bool) -> ErasureCounts:
    """Erases a folder and all in it. If it is cut short, a repeat finishes it."""
    scope, uri = caller.writing(path), uris.parse(uri, caller.limits)
    folder = uris.as_folder(uri)
    uris.check_writable(folder)
    if folder == uris.ROOT:
        raise InvalidInput(f"uri must name a folder, such as {uris.TOP_FOLDERS[1]!r}")
    name = folder.removesuffix("/")
    namesake = (await FolderTree(caller.database, scope, caller.now).find([name])).get(name)
    if namesake and namesake.type is EntryType.DOCUMENT:
        raise InvalidInput(f"uri {name!r} names a document; eraseDocument erases one")
    selection = Selection(filter=MemoryFilter(kinds=[MemoryKind.DOCUMENT], under=folder))
    return await erasure.erase(
        caller, path, Reach.SCOPE, selection, everything=False, dry_run=dry_run
    )


def as_document(caller: Caller, uri: str, draft: Draft, markdown: bool | None = None) -> Draft:
    """Checks a draft, removes its credentials, and names it after its URI."""
    uri = parse_uri(caller.redactor.name(uri), caller.limits)
    details = Document(uri=uri, markdown=looks_like_markdown(uri) if markdown is None else markdown)
    content = replace(draft.content, kind=MemoryKind.DOCUMENT, details=details)
    draft = admitted(caller, replace(draft, content=content, external_id=None), "document")
    return replace(draft, external_id=external_id(uri))


def _document_uri(caller: Caller, uri: str, if_revision: int | None) -> str:
    if (if_revision or 0) < 0:
        raise InvalidInput("ifRevision can't be negative")
    return parse_uri(uri, caller.limits)


def _check_revision(expected: int | None, actual: int | None) -> None:
    if expected not in (None, actual):
        state = f"is at revision {actual}" if actual else "doesn't exist"
        raise Conflict(f"The document {state}, and ifRevision is {expected}")


def _entry(scope: Scope, uri: str, memory: Memory) -> Entry:
    return Entry(
        scope,
        uri,
        EntryType.DOCUMENT,
        archived=memory.vitals.archived_at is not None,
        updated_at=memory.updated_at,
        memory_id=memory.id,
        revision=memory.revision,
        size=len(memory.content.text),
    )
