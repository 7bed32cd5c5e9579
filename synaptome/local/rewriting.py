"""Copying the local Neo4j into a new one, since the old one's files keep all that was erased."""

import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from domain.core.errors import InvalidInput, SetupError
from graph.core.database import Database
from graph.operations.migrations import migrate
from services.operations.installation import Installation
from services.transfer import backup, restore
from synaptome.export import replacing
from synaptome.local.folder import DataFolder, write_private
from synaptome.operations.backend import backend_for
from synaptome.settings import Settings

_LONGEST_SECONDS = 7 * 86_400


def patient(settings: Settings) -> Settings:
    """The settings without the limit on transactions, since one query reads a whole scope."""
    neo4j = settings.neo4j.model_copy(update={"timeout_seconds": _LONGEST_SECONDS})
    return settings.model_copy(update={"neo4j": neo4j})


def check_replaceable(folder: DataFolder) -> None:
    home = folder.neo4j_home
    if any(path.is_symlink() or path.is_mount() for path in (home, home / "data")):
        raise InvalidInput(
            f"{home} has a link or a mount, which a rewrite can't replace. "
            "Take a backup, and restore it into a new data folder"
        )


async def copy_out(database: Database, folder: DataFolder, now: datetime) -> int:
    """Returns the copy's fingerprint."""
    folder.rewrite.mkdir(mode=0o700)
    with replacing(folder.rewrite / "copy") as out:
        return await backup.copy_out(database, out, now)


async def build(
    settings: Settings,
    folder: DataFolder,
    expected: int,
    copied_at: datetime,
    installation: Callable[[Database], Installation],
) -> None:
    """Makes the copy into a Neo4j home that `adopt_rewrite` can put in the old one's place."""
    fresh = DataFolder(folder.rewrite)
    write_private(fresh.password_file, folder.neo4j_password())
    async with backend_for(patient(settings), fresh) as new:
        await migrate(new.database)
        files = restore.check_files(folder.rewrite / "copy", None)
        await restore.restore(installation(new.database), *files)
        if await backup.fingerprint(new.database) != expected:
            raise SetupError("The new store differs from the old one, which stays in use.")
    # It has the ports, which a server and bookmarks of Neo4j Browser need.
    shutil.copytree(folder.neo4j_home / "conf", fresh.neo4j_home / "conf", dirs_exist_ok=True)
    write_private(_stamp(fresh), copied_at.isoformat())


def last_rewritten(folder: DataFolder) -> datetime | None:
    """When the store was last rewritten. Nothing erased before then is in its files."""
    try:
        return datetime.fromisoformat(_stamp(folder).read_text().strip())
    except (OSError, ValueError):
        return None


def size_of(folder: DataFolder) -> int:
    return sum(file.stat().st_size for file in folder.neo4j_home.rglob("*") if file.is_file())


def _stamp(folder: DataFolder) -> Path:
    return folder.neo4j_home / "rewritten"
