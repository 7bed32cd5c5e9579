"""The tree of a scope's folders, documents and sessions, and what is known of their passages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from domain.core.digests import digest
from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.documents.folders import Entry, EntryType
from domain.documents.uris import (
    SESSIONS,
    as_folder,
    folders_above,
    is_folder,
    last_segment,
    name_in,
    parent_of,
    uri_in,
)
from domain.memories.analysis import NOTHING_KNOWN, Analysis, EarlierAnalysis
from domain.memories.memories import Memory
from graph.core.database import Database, Runner
from graph.core.parameters import LAST, native
from graph.core.transactions import LockedScope
from graph.knowledge.sources import READING
from graph.memories.records import memory_uid, scoped_uid
from graph.memories.store import VectorIndex

_QUERIES = {
    EntryType.FOLDER: "find_folders",
    EntryType.DOCUMENT: "find_documents",
    EntryType.SESSION: "find_sessions",
}
_NO_PAGE: dict[str, object] = {
    "uris": [],
    "uids": [],
    "parent": None,
    "after": None,
    "before": None,
    "limit": 1,
}


@dataclass(frozen=True)
class FolderTree:
    """One scope's entries, as they are `now`."""

    runner: Runner
    scope: Scope
    now: datetime

    @repeated_if_torn
    async def find(self, uris: Collection[str]) -> dict[str, Entry]:
        documents, sessions, folders = by_type(self.scope, uris)
        found = await self._read(EntryType.DOCUMENT, uris=documents) if documents else []
        found += await self._read(EntryType.SESSION, uids=sessions) if sessions else []
        found += await self._read(EntryType.FOLDER, uris=folders) if folders else []
        if SESSIONS in uris and await self.children(SESSIONS, "", 1):
            # Never settled: a turn marks only its session, which costs a write no statement.
            found.append(Entry(self.scope, SESSIONS, EntryType.FOLDER))
        return {entry.uri: entry for entry in found}

    async def children(self, folder: str, after: str, limit: int) -> list[Entry]:
        """A folder's folders and then its documents, each by name, after the URI `after`."""
        found = []
        if is_folder(after):
            found = await self._read(EntryType.FOLDER, parent=folder, after=after, limit=limit)
            after = ""
        if (left := limit - len(found)) and folder == SESSIONS:
            name = name_in(SESSIONS, after) or ""
            found += await self._read(EntryType.SESSION, after=name, limit=left)
        elif left:
            found += await self._read(EntryType.DOCUMENT, parent=folder, after=after, limit=left)
        return found

    async def documents_below(self, folder: str, after: str, limit: int) -> list[Entry]:
        # "0" follows "/", so every URI that starts with the folder's is less.
        before = f"{folder[:-1]}0" if folder else LAST
        return await self._read(
            EntryType.DOCUMENT, after=max(after, folder), before=before, limit=limit
        )

    async def _read(self, type: EntryType, **where: object) -> list[Entry]:
        (row,) = await self.runner.run(
            _QUERIES[type], 0, **_NO_PAGE | where, scope=self.scope.key, now=self.now
        )
        with mapping_rows():
            return [
                Entry(
                    self.scope,
                    uri_in(SESSIONS, name) if type is EntryType.SESSION else name,
                    type,
                    settled,
                    archived,
                    native(updated_at),
                    *rest,
                )
                for name, settled, archived, updated_at, *rest in row["entries"]
            ]


def by_type(scope: Scope, uris: Collection[str]) -> tuple[list[str], list[str], list[str]]:
    """Documents' URIs, sessions' uids and folders' URIs."""
    return (
        [uri for uri in uris if not is_folder(uri) and parent_of(uri) != SESSIONS],
        [scoped_uid(scope, name) for uri in uris if (name := name_in(SESSIONS, uri))],
        [uri for uri in uris if is_folder(uri)],
    )


async def touch(locked: LockedScope, folders: Collection[str], at: datetime) -> None:
    """Makes each due for its layers, creating it if it is new and deleting it if it is empty."""
    rows = [
        {
            "uri": uri,
            "parent": parent_of(uri),
            "name": last_segment(uri),
            "holdsSessions": uri == SESSIONS,
        }
        for uri in folders
    ]
    if rows:
        await locked.run("touch_folders", folders=rows, at=at)


async def abstracts_quoting(locked: LockedScope, memories: Sequence[Memory]) -> list[str]:
    (row,) = await locked.run("abstracts_quoting", uids=list(map(memory_uid, memories)))
    return list(row["ids"])


async def place(locked: LockedScope, placed: Sequence[tuple[Memory, str | None]]) -> None:
    """Files each memory at its URI, or takes it out of its folder if that is None."""
    rows = [
        {
            "uid": memory_uid(memory),
            "uri": uri,
            "folder": uri and parent_of(uri),
            "layersAt": uri and locked.now,
        }
        for memory, uri in placed
    ]
    await locked.run("place_documents", documents=rows)


async def clash(locked: LockedScope, uris: Collection[str]) -> str | None:
    """Finds a document that would make one of these, or their folders, both file and folder."""
    files = {folder.removesuffix("/") for uri in uris for folder in folders_above(uri)}
    rows = await locked.run(
        "clashing_documents", files=list(files), folders=list(map(as_folder, uris)), now=locked.now
    )
    return rows[0]["uri"] if rows else None


async def keep_readings(locked: LockedScope, analysed: Sequence[tuple[Memory, Analysis]]) -> None:
    rows = [
        [
            digest(memory_uid(memory), memory.revision, start),
            key,
            READING.dump_json(reading, exclude_defaults=True).decode(),
        ]
        for memory, analysis in analysed
        for start, (key, reading) in analysis.reusable.items()
    ]
    if rows:
        await locked.run("keep_readings", readings=rows)


async def known_passages(
    database: Database, slot: VectorIndex, extractor: str, memories: Sequence[Memory]
) -> EarlierAnalysis:
    if not memories:
        return NOTHING_KNOWN
    uids = list(map(memory_uid, memories))
    rows = await database.run("known_passages", slot.number, extractor=extractor, uids=uids)
    return EarlierAnalysis(
        {
            (r["speaker"], r["text"]): np.asarray(r["vector"], np.float32)
            for r in rows
            if r["vector"]
        },
        {row["key"]: READING.validate_json(row["reading"]) for row in rows if row["key"]},
    )
