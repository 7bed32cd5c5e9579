"""Documents' places, and what the models made of their passages."""

from collections.abc import Collection, Sequence

import numpy as np

from domain.analysis import NOTHING_KNOWN, Analysis, Known
from domain.digests import digest
from domain.memories import Memory
from domain.uris import as_folder, folders_above, parent_of
from graph.database import Database
from graph.records import memory_uid
from graph.scopes import LockedScope
from graph.sources import READING
from graph.store import Slot


async def place(locked: LockedScope, placed: Sequence[tuple[Memory, str | None]]) -> None:
    """Each comes with its URI, or with None if it is a document no more."""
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
    """A document that would make one of these, or one of their folders, both file and folder."""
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
    database: Database, slot: Slot, extractor: str, memories: Sequence[Memory]
) -> Known:
    if not memories:
        return NOTHING_KNOWN
    uids = list(map(memory_uid, memories))
    rows = await database.run("known_passages", slot.number, extractor=extractor, uids=uids)
    return Known(
        {
            (r["speaker"], r["text"]): np.asarray(r["vector"], np.float32)
            for r in rows
            if r["vector"]
        },
        {row["key"]: READING.validate_json(row["reading"]) for row in rows if row["key"]},
    )
