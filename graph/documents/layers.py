"""What layers are made from, and which are due."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.documents.folders import Entry, EntryType
from domain.documents.uris import SESSIONS, uri_in
from domain.memories.memories import Memory
from graph.core.database import Database, Row, Runner
from graph.core.parameters import LAST, seen_by, uids_in
from graph.core.transactions import LockedScope
from graph.documents.folders import FolderTree, by_type
from graph.knowledge.changes import standing_memory
from graph.memories.records import scoped_uid

_ALL = 2**31
_FOR_EVER = datetime.max.replace(tzinfo=UTC)


class EntryPlace(NamedTuple):
    """`uri` is a document's or a turn's, and `generated_id` an abstract's external id."""

    scope: Scope
    uri: str | None
    generated_id: str | None


async def mark(locked: LockedScope, uris: Collection[str], at: datetime | None) -> None:
    """Marks entries as changed `at` that time, or with None as up to date."""
    if uris:
        documents, sessions, folders = by_type(locked.scope, uris)
        await locked.run(
            "mark_layers", documents=documents, sessions=sessions, folders=folders, at=at
        )


async def due(database: Database, scope: Scope, until: datetime) -> list[str]:
    (row,) = await database.run("due_layers", scope=scope.key, until=until, limit=_ALL)
    return [uri or uri_in(SESSIONS, session) for _, uri, session in row["due"]]


async def first_change(locked: LockedScope) -> datetime | None:
    (row,) = await locked.run("due_layers", until=_FOR_EVER, limit=1)
    return min((datetime.fromtimestamp(each[0] / 1000, UTC) for each in row["due"]), default=None)


async def sampled_turns(
    tree: FolderTree, session: str, limit: int, characters: int
) -> list[Memory]:
    """A sample of a session's turns, with only what its layers need."""
    (row,) = await tree.runner.run(
        "sampled_turns",
        session=scoped_uid(tree.scope, session),
        limit=limit,
        characters=characters,
        now=tree.now,
    )
    return list(map(standing_memory, row["turns"]))


async def openings(
    tree: FolderTree, entries: Sequence[Entry], limit: int, characters: int
) -> dict[str, str]:
    """The start of up to `limit` texts of each entry, by URI."""

    def bounds(entry: Entry) -> Row:
        if entry.type is EntryType.SESSION:
            return {"session": scoped_uid(tree.scope, entry.name)}
        return {"low": entry.uri, "high": entry.uri + LAST * (entry.type is EntryType.FOLDER)}

    if not entries:
        return {}
    (row,) = await tree.runner.run(
        "entry_openings",
        scope=tree.scope.key,
        entries=list(map(bounds, entries)),
        limit=limit,
        characters=characters,
        now=tree.now,
    )
    with mapping_rows():
        return {e.uri: "\n".join(texts) for e, texts in zip(entries, row["openings"], strict=True)}


async def turn_lengths(tree: FolderTree, session: str, limit: int) -> dict[str, int]:
    """The lengths of a session's turns, by id, in order."""
    (row,) = await tree.runner.run(
        "transcript_lengths", session=scoped_uid(tree.scope, session), limit=limit, now=tree.now
    )
    return dict(row["turns"])


async def texts(
    runner: Runner, scope: Scope, ids: Sequence[str]
) -> list[tuple[str | None, str | None, str]]:
    """Each memory's URI, speaker and text."""
    (row,) = await runner.run("labelled_texts", uids=uids_in(View(scope), ids))
    return [(uri, speaker, text) for uri, speaker, text in row["texts"]]


async def places(database: Database, view: View, uids: Sequence[str]) -> dict[str, EntryPlace]:
    (row,) = await database.run("places_of", **seen_by(view), uids=uids)
    with mapping_rows():
        return {
            uid: EntryPlace(
                Scope.from_key(scope), uri or (session and uri_in(SESSIONS, session)), generated
            )
            for uid, scope, uri, session, generated in row["places"]
        }
