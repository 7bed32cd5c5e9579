"""`synaptome serve` as a user runs it, and two of them on one Neo4j."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import httpx
import psutil

from benchmarks.faults.proxy import BoltProxy
from synaptome.local.folder import DataFolder, RunningServer

T = TypeVar("T")

PROGRAM = (sys.executable, "-m", "synaptome")
_FROZEN_SECONDS = 5


def eventually(condition: Callable[[], T | None], seconds: float = 600) -> T:
    """For another process, whose clock can't be set."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} didn't hold within {seconds} s")
        time.sleep(0.1)
    return result


class Server:
    def __init__(
        self, data: Path, *flags: str, program: Sequence[str] = PROGRAM, **variables: str
    ) -> None:
        self.folder, self.variables = DataFolder(data), variables
        self._command = [*program, "serve", "--data", str(data), "--port", "0", *flags]
        self._log = data.with_name(f"{data.name}.log")
        self._http = httpx.Client(trust_env=False, timeout=300)
        self.url: str | None = None
        """None while it is down, since its port may then be anybody's."""

    def __enter__(self) -> Self:
        try:
            self.start()
            eventually(self.ready)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._http.close()

    @property
    def output(self) -> str:
        return self._log.read_text()

    @property
    def key(self) -> str:
        return self.folder.key_file.read_text().strip()

    @property
    def neo4j(self) -> psutil.Process:
        (child,) = (child for child in self.process.children() if child.name() == "java")
        return child

    def start(self) -> None:
        with self._log.open("a") as log:
            self.process = psutil.Popen(
                self._command,
                cwd=self._log.parent,
                env=os.environ | self.variables,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self.running = eventually(self._announced)
        self.url = self.running.url

    def ready(self) -> bool:
        return self._http.get(f"{self.url}/readyz").is_success

    def kill(self) -> None:
        self.url = None
        self.process.kill()
        self.process.wait()

    def stop(self) -> int | None:
        self.url = None
        if self.process.poll() is None:
            self.process.terminate()
        return self.process.wait(180)

    def _announced(self) -> RunningServer | None:
        if self.process.poll() is not None:
            raise RuntimeError(f"The server ended:\n{self.output}")
        running = self.folder.running()
        return running if running and running.pid == self.process.pid else None


@dataclass(frozen=True)
class Pair:
    """The owner runs Neo4j. To the guest it is an external one, behind the proxy."""

    owner: Server
    guest: Server
    proxy: BoltProxy


@contextmanager
def pair_in(folder: Path) -> Iterator[Pair]:
    with Server(folder / "owner", SYNAPTOME_NEO4J_FROZEN_SECONDS=str(_FROZEN_SECONDS)) as owner:
        if not owner.running.browser_url:
            sys.exit("This run harms its Neo4j, so it needs a local one: unset neo4j.uri.")
        with (
            BoltProxy(owner.running.neo4j_uri) as proxy,
            Server(
                folder / "guest",
                SYNAPTOME_NEO4J_URI=proxy.url,
                SYNAPTOME_NEO4J_PASSWORD=owner.running.neo4j_password,
            ) as guest,
        ):
            yield Pair(owner, guest, proxy)
