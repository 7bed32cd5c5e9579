"""The faults. Each is over when its method returns, and the servers must mend the rest."""

import itertools
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.faults.clients import Client
from benchmarks.faults.servers import Pair, eventually

KINDS = (
    "cut_commits",
    "freeze_neo4j",
    "kill_guest",
    "kill_neo4j",
    "fill_disk",
    "kill_owner",
    "hang_neo4j",
)
# These come more often, since a restarted Neo4j takes long to plan its queries again.
_QUICK = ("cut_commits", "freeze_neo4j", "cut_commits", "kill_guest", "cut_commits")


@dataclass(frozen=True)
class Fault:
    kind: str
    began: float
    ended: float
    recovered: float
    """When both servers were ready and had stored a write."""
    false_greens: int
    """How often /readyz said yes between two writes that failed."""


def schedule(count: int, seed: int) -> list[str]:
    """Every kind is dealt before any is repeated."""
    features = itertools.cycle((*KINDS, *_QUICK, *_QUICK))
    return random.Random(seed).sample(list(itertools.islice(features, count)), count)


class Injector:
    def __init__(self, pair: Pair, witnesses: Sequence[Client], seed: int) -> None:
        self._owner, self._guest, self._proxy = pair.owner, pair.guest, pair.proxy
        self._witnesses, self._random = witnesses, random.Random(seed)
        self._orphaning = itertools.cycle((True, False))
        self._staying_full = itertools.cycle((True, False, False))
        self._shares_of_log = itertools.cycle((1, 0))
        self._false_greens = 0

    def inject(self, kind: str) -> Fault:
        began, self._false_greens = time.monotonic(), 0
        getattr(self, kind)()
        ended = time.monotonic()
        for server in (self._owner, self._guest):
            if not server.url:
                server.start()
                self._proxy.target = self._owner.running.neo4j_uri
        for witness in self._witnesses:
            eventually(witness.server.ready)
            eventually(witness.can_write)
        return Fault(kind, began, ended, time.monotonic(), self._false_greens)

    def cut_commits(self) -> None:
        self._proxy.cuts += self._random.sample([True, True, True, False], 4)
        eventually(lambda: not self._proxy.cuts)

    def kill_guest(self) -> None:
        self._guest.kill()

    def kill_owner(self) -> None:
        """Its Neo4j stops with it, or every other time is frozen and so left behind."""
        if next(self._orphaning):
            self._owner.neo4j.suspend()
        self._owner.kill()

    def kill_neo4j(self) -> None:
        self._owner.neo4j.kill()
        self._watch_writes_fail()

    def freeze_neo4j(self) -> None:
        neo4j = self._owner.neo4j
        neo4j.suspend()
        try:
            self._watch_writes_fail()
        finally:
            with suppress(psutil.NoSuchProcess):
                neo4j.resume()

    def hang_neo4j(self) -> None:
        """Frozen for good."""
        self._owner.neo4j.suspend()
        self._watch_writes_fail()

    def fill_disk(self) -> None:
        """No file may grow past a point in the next commits, which tears the log; or none at all.

        The owner gets the limit too, so that a Neo4j that it starts meanwhile inherits it.
        """
        logs = (self._owner.folder.neo4j_home / "data/transactions/neo4j").glob("*.db.*")
        newest = max(logs, key=lambda log: log.stat().st_mtime)
        seen = set(self._owner.process.children())

        def restarted_in_vain() -> bool:
            seen.update(self._owner.process.children())
            return len(seen) > 2 or self._witnesses[0].can_write()

        self._limit_files(next(self._shares_of_log) * (newest.stat().st_size + 20_000))
        try:
            eventually(lambda: not self._witnesses[0].can_write())
            self._watch_writes_fail()
            if next(self._staying_full):
                eventually(restarted_in_vain)
        finally:
            self._limit_files(psutil.RLIM_INFINITY)

    def _limit_files(self, size: int) -> None:
        def limit(process: psutil.Process) -> None:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

        limit(self._owner.process)
        for child in self._owner.process.children():
            limit(child)

    def _watch_writes_fail(self) -> None:
        for witness in self._witnesses:
            if not witness.can_write() and witness.server.ready() and not witness.can_write():
                self._false_greens += 1
