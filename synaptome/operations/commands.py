"""Backup, restore and vacuum, each on the database and the files that the settings lead to."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from domain.core.clock import Clock
from domain.core.errors import InvalidInput
from extraction.analyser import Analyser
from graph.core.database import Database
from graph.operations.migrations import migrate
from services.erasure.vacuum import VacuumCounts, vacuum
from services.operations import credentials
from services.operations.credentials import CredentialFinding
from services.operations.installation import Installation
from services.transfer import backup, restore
from synaptome.export import replacing
from synaptome.local import rewriting
from synaptome.local.folder import DataFolder
from synaptome.operations.backend import backend_for, database_beside
from synaptome.settings import Settings


@dataclass(frozen=True)
class RewriteResult:
    purged: VacuumCounts
    bytes_before: int
    bytes_after: int


@dataclass(frozen=True)
class StoreCommands:
    given: Settings
    clock: Clock

    @property
    def settings(self) -> Settings:
        return rewriting.patient(self.given)

    async def backup(self, file: Path, pause_seconds: float) -> backup.BackupResult:
        with _writing(file) as out:
            async with self._existing() as database:
                return await backup.take_backup(database, out, self.clock(), pause_seconds)

    async def list_erasures(self, file: Path) -> int:
        with _writing(file) as out:
            async with self._existing() as database:
                return await backup.write_erasures(database, out, self.clock())

    async def restore(self, file: Path, erasures: Path | None) -> Counter[str]:
        files = restore.check_files(file, erasures)
        async with database_beside(self.settings, restoring=True) as database:
            with self._installation(database) as installation:
                return await restore.restore(installation, *files)

    async def vacuum(self, *, archived: bool, dry_run: bool) -> VacuumCounts:
        async with self._existing() as database:
            return await self._purge(database, archived, dry_run)

    async def credentials(self, *, redact: bool) -> list[CredentialFinding]:
        async with self._existing() as database:
            found = await credentials.find(database)
            if found and redact:
                with self._installation(database) as installation:
                    await credentials.redact(await installation.resources(), found)
            return found

    async def rewrite(self, *, archived: bool) -> RewriteResult:
        """Purges, and copies the rest into a new Neo4j, since the old one's files keep all text."""
        folder = self._local_folder()
        with folder.claimed():
            before = rewriting.size_of(folder)
            try:
                purged = await self._build(folder, archived)
                folder.adopt_rewrite()
            finally:
                folder.settle_rewrite()
            return RewriteResult(purged, before, rewriting.size_of(folder))

    async def _build(self, folder: DataFolder, archived: bool) -> VacuumCounts:
        async with backend_for(self.settings, folder) as old:
            await migrate(old.database)
            purged = await self._purge(old.database, archived, dry_run=False)
            now = self.clock()
            expected = await rewriting.copy_out(old.database, folder, now)
        with ExitStack() as stack:

            def installation(database: Database) -> Installation:
                return stack.enter_context(self._installation(database))

            await rewriting.build(self.given, folder, expected, now, installation)
        return purged

    async def _purge(self, database: Database, archived: bool, dry_run: bool) -> VacuumCounts:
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
        rewriting.check_replaceable(folder)
        return folder

    @asynccontextmanager
    async def _existing(self) -> AsyncIterator[Database]:
        if not self.settings.neo4j.uri:
            self._check_exists(DataFolder(self.settings.data))
        async with database_beside(self.settings) as database:
            yield database

    @staticmethod
    def _check_exists(folder: DataFolder) -> None:
        """Refuses a folder with no store, so that a typo can't give an empty backup."""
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
