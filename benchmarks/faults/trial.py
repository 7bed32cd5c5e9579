"""One run: clients work, faults come evenly among their writes, and the store is checked."""

import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

from benchmarks.faults.checker import Finding, check
from benchmarks.faults.clients import DISCONNECTED, Client
from benchmarks.faults.history import Call, History
from benchmarks.faults.injection import Fault, Injector
from benchmarks.faults.servers import Pair, eventually
from benchmarks.faults.survey import survey
from benchmarks.harness import Api

_CLIENTS = 6


@dataclass(frozen=True)
class Trial:
    history: History
    faults: list[Fault]
    findings: list[Finding]

    def failed_during(self, fault: Fault) -> list[Call]:
        return [
            call
            for call in self.history.calls
            if call.error and call.ended >= fault.began and call.started <= fault.recovered
        ]

    @property
    def wrong_errors(self) -> list[Call]:
        """Any error without a fault, and any but UNAVAILABLE from a server that wasn't killed."""
        excused = {
            call
            for fault in self.faults
            for call in self.failed_during(fault)
            if call.error == "UNAVAILABLE"
            or (call.error == DISCONNECTED and fault.kind in ("kill_owner", "kill_guest"))
        }
        return [call for call in self.history.calls if call.error and call not in excused]

    @property
    def false_greens(self) -> int:
        return sum(fault.false_greens for fault in self.faults)


def run_trial(pair: Pair, kinds: Sequence[str], writes: int, seed: int) -> Trial:
    history, faults, done = History(), [], threading.Event()
    servers, key = (pair.owner, pair.guest), pair.owner.key
    clients = [Client(servers[n % 2], key, history, f"{seed}/{n}") for n in range(2 + _CLIENTS)]
    injector = Injector(pair, clients[:2], seed)

    def await_writes(count: float) -> None:
        eventually(lambda: history.acknowledged >= count, 3600)

    with ExitStack() as stack:
        for client in clients:
            stack.enter_context(closing(client))
        pool = stack.enter_context(ThreadPoolExecutor(_CLIENTS))
        stack.callback(done.set)
        working = [pool.submit(client.work, done) for client in clients[2:]]
        for number, kind in enumerate(kinds, 1):
            await_writes(writes * number / (len(kinds) + 1))
            faults.append(fault := injector.inject(kind))
            print(f"{number}. {kind}: {fault.recovered - fault.began:.1f} s", file=sys.stderr)
        await_writes(writes)
    for each in working:
        each.result()
    stored = survey(Api(pair.owner.running.url, key), history.writes)
    return Trial(history, faults, check(history.writes, stored))
