"""Which of the things that an export names are stored already, and under which ids."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from domain.core.digests import digest
from domain.core.scopes import Scope
from graph.core.database import Runner
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.memories.records import scoped_uid


@dataclass(frozen=True)
class ExistingMemories:
    """What a tenant has under some of an export's ids."""

    scopes: dict[str, Scope]
    """By a memory's id."""
    revisions: dict[str, int]
    external_ids: set[tuple[Scope, str]]

    def id_in(self, scope: Scope, id: str) -> str | None:
        """The id under which the scope has the export's memory, if it does."""
        return next(
            (each for each in (id, other_id(scope, id)) if self.scopes.get(each) == scope), None
        )


def other_id(scope: Scope, id: str) -> str:
    """The id for a memory whose own is taken in another scope."""
    return str(uuid.UUID(digest("restored", scope.path, id)))


async def memories(
    runner: Runner, scope: Scope, ids: Iterable[tuple[Scope, str]], external_ids: Iterable[str] = ()
) -> ExistingMemories:
    """Finds memories by id, each with the scope that it is meant for, and by external id."""
    wanted = {each for home, id in set(ids) for each in (id, other_id(home, id))}
    (row,) = await runner.run(
        "existing_memories",
        uids=[uid(scope.tenant, id) for id in wanted],
        externalUids=[scoped_uid(scope, id) for id in external_ids],
    )
    found = [(id, Scope.from_key(key), name, revision) for id, key, name, revision in row["found"]]
    return ExistingMemories(
        {id: home for id, home, _, _ in found},
        {id: revision for id, _, _, revision in found},
        {(home, name) for _, home, name, _ in found if name},
    )


async def assertion_uids(locked: LockedScope, ids: Iterable[str]) -> dict[str, str]:
    """The uids of those assertions that the scope has, whether it made or imported them."""
    meant = {each: id for id in ids for each in (id, loaded_assertion_uid(locked, id))}
    if not meant:
        return {}
    (row,) = await locked.run("existing_assertions", uids=list(meant))
    return {meant[found]: found for found in row["found"]}


async def session_uids(locked: LockedScope, uids: Sequence[str]) -> set[str]:
    """Those of these sessions' uids that exist."""
    return set((await locked.run("existing_sessions", uids=uids))[0]["found"])


async def entity_ids(locked: LockedScope, keys: Iterable[str]) -> dict[str, str]:
    names = {key: locked.hash("name", key) for key in keys}
    return dict((await locked.run("existing_entities", names=names))[0]["found"])


def loaded_assertion_uid(locked: LockedScope, id: str) -> str:
    """Uids span tenants, so a file never chooses one."""
    return locked.hash("restored assertion", id)
