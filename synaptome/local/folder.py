"""The data folder: one server at a time, and secrets that only the owner can read."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from domain.core.errors import SetupError


@dataclass(frozen=True, kw_only=True)
class RunningServer:
    """What a running server tells the CLI beside it."""

    pid: int
    url: str
    neo4j_uri: str
    neo4j_user: str
    neo4j_password: str
    neo4j_database: str
    browser_url: str | None


class FolderInUse(SetupError):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.neo4j_home = self.path / "neo4j"
        self.rewrite = self.path / "neo4j-rewrite"
        """A data folder of its own, where a rewrite builds the next Neo4j home."""
        self.stop_file = self.path / "stop"
        """Asks the server to stop, where there are no signals."""
        self.key_file = self.path / "api-key"
        self.password_file = self.path / "neo4j-password"
        self._running_file = self.path / "server.json"
        self._lock_file = self.path / "server.lock"
        self._rewriting_file = self.path / "rewrite.lock"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The operating system frees the lock when its holder dies, however it dies."""
        lock = FileLock(self._lock_file)
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Long enough to outlast a look by `in_use`.
            lock.acquire(timeout=0.5)
        except Timeout:
            running = self.running()
            where = f" (process {running.pid}, at {running.url})" if running else ""
            raise FolderInUse(
                f"Another Synaptome is using {self.path}{where}. Stop it, or pass another --data."
            ) from None
        except OSError as error:
            raise SetupError(f"Can't use {self.path} as the data folder: {error}") from error
        try:
            self._running_file.unlink(missing_ok=True)
            self.stop_file.unlink(missing_ok=True)
            self.settle_rewrite()
            yield
        finally:
            self._running_file.unlink(missing_ok=True)
            lock.release()

    def adopt_rewrite(self) -> None:
        """The first rename decides: `settle_rewrite` goes back before it, and on after it."""
        try:
            self.neo4j_home.rename(self.rewrite / "replaced")
            _sync(self.rewrite, self.path)
        finally:
            self.settle_rewrite()

    def settle_rewrite(self) -> None:
        """Leaves one Neo4j home, wherever a rewrite stopped."""
        if (self.rewrite / "replaced").exists() and not self.neo4j_home.exists():
            DataFolder(self.rewrite).neo4j_home.rename(self.neo4j_home)
            _sync(self.path, self.rewrite)
        if self.rewrite.exists():
            shutil.rmtree(self.rewrite)

    def in_use(self) -> bool:
        return _is_locked(self._lock_file)

    def announce(self, running: RunningServer) -> None:
        write_private(self._running_file, json.dumps(asdict(running), indent=2))

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """Marks the store as being rewritten. Commands that write straight to Neo4j wait."""
        with FileLock(self._rewriting_file):
            yield

    def is_rewriting(self) -> bool:
        return _is_locked(self._rewriting_file)

    def running(self) -> RunningServer | None:
        try:
            announced = self._running_file.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return RunningServer(**json.loads(announced)) if self.in_use() else None

    def neo4j_password(self) -> str:
        if not self.password_file.exists():
            write_private(self.password_file, secrets.token_hex(24))
        return self.password_file.read_text().strip()


def _is_locked(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with FileLock(file, timeout=0):
            return False
    except Timeout:
        return True


def write_private(path: Path, text: str) -> None:
    """Writes a file whole or not at all, and never readable by others."""
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(f"{text}\n")
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _sync(*folders: Path) -> None:
    """Makes renames in them outlast a power cut."""
    for folder in folders if os.name == "posix" else ():
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
