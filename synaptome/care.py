"""Backup, restore and vacuum, each on the database and the files that the settings lead to."""

import shutil
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from domain.clock import Clock
from domain.errors import InvalidInput, SetupError
from extraction.analyser import Analyser
from graph.database import Database
from graph.migrations import migrate
from services.backup import restoring, rewriting, taking
from services.installation import Installation
from services.vacuum import Purged, vacuum
from synaptome.backend import backend_for, database_beside
from synaptome.export import replacing
from synaptome.local.folder import DataFolder, write_private
from synaptome.settings import Settings

_LONGEST_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class Rewritten:
    purged: Purged
    bytes_before: int
    bytes_after: int


@dataclass(frozen=True)
class Care:
    given: Settings
    clock: Clock

    @property
    def settings(self) -> Settings:
        """One query reads a whole scope, so the servers' limit on transactions doesn't apply."""
        neo4j = self.given.neo4j.model_copy(update={"timeout_seconds": _LONGEST_SECONDS})
        return self.given.model_copy(update={"neo4j": neo4j})

    async def backup(self, file: Path, pause_seconds: float) -> taking.Taken:
        with _writing(file) as out:
            async with self._existing() as database:
                return await taking.take_backup(database, out, self.clock(), pause_seconds)

    async def list_erasures(self, file: Path) -> int:
        with _writing(file) as out:
            async with self._existing() as database:
                return await taking.write_erasures(database, out, self.clock())

    async def restore(self, file: Path, erasures: Path | None) -> Counter[str]:
        files = restoring.check_files(file, erasures)
        async with database_beside(self.settings, restoring=True) as database:
            with self._installation(database) as installation:
                return await restoring.restore(installation, *files)

    async def vacuum(self, *, archived: bool, dry_run: bool) -> Purged:
        async with self._existing() as database:
            return await self._purge(database, archived, dry_run)

    async def rewrite(self, *, archived: bool) -> Rewritten:
        """Purges, and copies the rest into a new Neo4j, since the old one's files keep all text."""
        folder = self._local_folder()
        with folder.claimed():
            before, fresh = _size(folder.neo4j_home), DataFolder(folder.rewrite)
            try:
                fresh.path.mkdir(mode=0o700)
                purged = await self._build(folder, fresh, archived)
                folder.adopt_rewrite()
            finally:
                folder.settle_rewrite()
            return Rewritten(purged, before, _size(folder.neo4j_home))

    async def _build(self, folder: DataFolder, fresh: DataFolder, archived: bool) -> Purged:
        file = fresh.path / "copy"
        async with backend_for(self.settings, folder) as old:
            await migrate(old.database)
            purged = await self._purge(old.database, archived, dry_run=False)
            with _writing(file) as out:
                expected = await rewriting.copy_out(old.database, out, self.clock())
        write_private(fresh.password_file, folder.neo4j_password())
        # It has the ports, which bookmarks of Neo4j Browser need.
        fresh.neo4j_home.mkdir(mode=0o700)
        shutil.copytree(folder.neo4j_home / "conf", fresh.neo4j_home / "conf")
        async with backend_for(self.settings, fresh) as new:
            await migrate(new.database)
            with self._installation(new.database) as installation:
                await restoring.restore(installation, *restoring.check_files(file, None))
            if await rewriting.fingerprint(new.database) != expected:
                raise SetupError("The new store differs from the old one, which stays in use.")
        return purged

    async def _purge(self, database: Database, archived: bool, dry_run: bool) -> Purged:
        with self._installation(database) as installation:
            return await vacuum(await installation.resources(), archived=archived, dry_run=dry_run)

    def _local_folder(self) -> DataFolder:
        folder = DataFolder(self.settings.data)
        if self.settings.neo4j.uri:
            raise InvalidInput(
                "--rewrite is for the local Neo4j. For your own, take a backup, restore it into "
                "a new Neo4j, and delete the old one's files"
            )
        self._check_exists(folder)
        if any(
            p.is_symlink() or p.is_mount() for p in (folder.neo4j_home, folder.neo4j_home / "data")
        ):
            raise InvalidInput(
                f"{folder.neo4j_home} has a link or a mount, which --rewrite can't replace. "
                "Take a backup, and restore it into a new data folder"
            )
        return folder

    @asynccontextmanager
    async def _existing(self) -> AsyncIterator[Database]:
        if not self.settings.neo4j.uri:
            self._check_exists(DataFolder(self.settings.data))
        async with database_beside(self.settings) as database:
            yield database

    @staticmethod
    def _check_exists(folder: DataFolder) -> None:
        """Or a mistyped folder would give an empty backup."""
        if not (folder.neo4j_home.exists() or folder.rewrite.exists() or folder.in_use()):
            raise InvalidInput(
                f"{folder.path} holds no database. Check --data, or pass --neo4j-uri"
            )

    @contextmanager
    def _installation(self, database: Database) -> Iterator[Installation]:
        settings = self.settings
        with ExitStack() as stack:
            load = partial(_load_analyser, settings, stack)
            yield Installation(database, settings.limits, settings.tuning, self.clock, load)


def _load_analyser(settings: Settings, stack: ExitStack) -> Analyser:
    from synaptome.local.models import load_analyser

    analyser = load_analyser(settings.embedder, settings.extraction, settings.fetch)
    return stack.enter_context(closing(analyser))


@contextmanager
def _writing(file: Path) -> Iterator[IO[bytes]]:
    if file.exists() and not file.is_file():
        raise InvalidInput(f"{file} is a folder, a pipe or a device. Name a file")
    if not file.resolve().parent.is_dir():
        raise InvalidInput(f"There is no folder {file.parent}")
    with replacing(file) as out:
        yield out


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
