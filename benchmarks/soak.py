"""Mixed clients on one scope, with jobs running and subscribers listening.

Usage: python benchmarks/soak.py DATA
It exits with status 1 after any error, or if a subscriber missed an event.
"""

import argparse
import asyncio
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
from websockets import Subprotocol, WebSocketException
from websockets.asyncio.client import connect

from benchmarks.conversations import read_conversations
from benchmarks.fairness import endless
from benchmarks.harness import serving
from benchmarks.write_speed import unseen_turns
from synaptome.local.folder import DataFolder, RunningServer

_JOBS = {"SYNAPTOME_JOBS_LIGHT_MINUTES": "0.25", "SYNAPTOME_JOBS_PENDING_SECONDS": "1"}
_CATCH_UP_SECONDS = 120
_MIX = {
    "recall": 35,
    "remember": 25,
    "remember later": 5,
    "context": 5,
    "memories": 5,
    "facts": 5,
    "feedback": 5,
    "updateMemory": 5,
    "setSlot": 5,
    "erase": 5,
}
_REMEMBER = """mutation ($memory: MemoryInput!, $wait: Boolean!) {
    remember(scope: "soak", memories: [$memory], wait: $wait) { memories { id } } }"""
_DOCUMENTS = {
    "remember": _REMEMBER,
    "remember later": _REMEMBER,
    "recall": """query ($query: String!) {
        recall(scope: "soak", query: $query) { hits { score excerpt memory { id } } } }""",
    "context": 'query ($query: String!) { context(scope: "soak", query: $query) { text } }',
    "memories": '{ memories(scope: "soak") { nodes { id text } } }',
    "facts": '{ facts(scope: "soak") { nodes { subject predicate object } } }',
    "feedback": """mutation ($query: String!, $id: ID!) { feedback(
        scope: "soak", query: $query, memoryIds: [$id], verdict: HELPFUL) { strengthened } }""",
    "updateMemory": """mutation ($id: ID!, $query: String!) {
        updateMemory(id: $id, patch: {text: $query}) { revision } }""",
    "setSlot": """mutation ($id: String!, $value: JSON!) {
        setSlot(scope: "soak", key: $id, value: $value) { key } }""",
    "erase": 'mutation ($id: ID!) { erase(scope: "soak", ids: [$id]) { erased } }',
}
_ON_A_MEMORY = ("feedback", "updateMemory", "erase")
_EVENTS = """subscription ($after: String) {
    events(scope: "soak", after: $after, filter: {types: [REMEMBERED]}) { subjectId } }"""
_RUNS = "{ jobs { name runs { error } } }"


class Soak:
    def __init__(
        self, running: RunningServer, key: str, turns: Iterator[object], questions: Sequence[str]
    ) -> None:
        self._running, self._turns, self._questions = running, turns, questions
        self._authorization = {"authorization": f"Bearer {key}"}
        self.errors: Counter[str] = Counter()
        self.times: dict[str, list[float]] = defaultdict(list)
        self.remembered: set[str] = set()
        self.heard: list[list[str]] = []

    async def run(self, clients: int, subscribers: int, minutes: float) -> None:
        async with self._connection() as http:
            cursor = await self._call(http, "{ eventCursor }", {})
            listening = [asyncio.create_task(self._listen(cursor)) for _ in range(subscribers)]
            end = time.monotonic() + minutes * 60
            await asyncio.gather(self._watch(end), *(self._work(n, end) for n in range(clients)))
            with suppress(TimeoutError):
                async with asyncio.timeout(_CATCH_UP_SECONDS):
                    while any(len(each) < len(self.remembered) for each in self.heard):  # noqa: ASYNC110 (it only ends the run)
                        await asyncio.sleep(0.2)
            for task in listening:
                task.cancel()
            await asyncio.gather(*listening, return_exceptions=True)
            for job in await self._call(http, _RUNS, {}) or ():
                self.errors.update(
                    f"{job['name']}: {r['error']}" for r in job["runs"] if r["error"]
                )

    def _connection(self) -> httpx.AsyncClient:
        url, headers = self._running.url, self._authorization
        return httpx.AsyncClient(
            base_url=url, headers=headers, timeout=900, trust_env=False, verify=False
        )

    async def _call(self, http: httpx.AsyncClient, document: str, variables: object) -> Any:
        """None after an error, which is counted and never retried."""
        try:
            response = await http.post("/graphql", json={"query": document, "variables": variables})
            reply = response.json()
        except (httpx.HTTPError, ValueError) as error:
            self.errors[type(error).__name__] += 1
            return None
        self._count(reply.get("errors", ()))
        return None if reply.get("errors") else next(iter(reply["data"].values()))

    def _count(self, errors: Sequence[Any]) -> None:
        for error in errors:
            code = error["extensions"]["code"]
            self.errors[code] += 1
            if self.errors[code] == 1:
                print(f"{code}: {error['message']}", file=sys.stderr)

    async def _work(self, number: int, end: float) -> None:
        chance, own = random.Random(number), list[str]()
        async with self._connection() as http:
            while time.monotonic() < end:
                (name,) = chance.choices(list(_MIX), list(_MIX.values()))
                name = "remember" if name in _ON_A_MEMORY and not own else name
                given: dict[str, object] = {"query": chance.choice(self._questions)}
                if name in _ON_A_MEMORY:
                    given["id"] = own.pop(0) if name == "erase" else chance.choice(own)
                elif name == "setSlot":
                    given = {"id": f"client-{number}", "value": given}
                elif name.startswith("remember"):
                    given = {"memory": next(self._turns), "wait": name == "remember"}
                started = time.perf_counter()
                result = await self._call(http, _DOCUMENTS[name], given)
                self.times[name].append((time.perf_counter() - started) * 1000)
                if result and name.startswith("remember"):
                    own.append(sys.intern(result["memories"][0]["id"]))
                    self.remembered.add(own[-1])

    async def _listen(self, cursor: str) -> None:
        self.heard.append(heard := list[str]())
        url = f"ws{self._running.url.removeprefix('http')}/graphql"
        protocols = [Subprotocol("graphql-transport-ws")]
        operation = {"query": _EVENTS, "variables": {"after": cursor}}
        try:
            async with connect(url, subprotocols=protocols, proxy=None, open_timeout=60) as socket:
                hello = {"type": "connection_init", "payload": self._authorization}
                await socket.send(json.dumps(hello))
                await socket.recv()
                await socket.send(
                    json.dumps({"type": "subscribe", "id": "1", "payload": operation})
                )
                async for text in socket:
                    match json.loads(text).get("payload"):
                        case list(errors) | {"errors": errors}:
                            self._count(errors)
                        case {"data": {"events": event}}:
                            heard.append(sys.intern(event["subjectId"]))
        except (OSError, WebSocketException) as error:
            self.errors[type(error).__name__] += 1

    async def _watch(self, end: float) -> None:
        api, began, before = psutil.Process(self._running.pid), time.monotonic(), 0
        print("| Minute | Calls a second | API MB | Neo4j MB |\n|---|---|---|---|")
        while (left := end - (since := time.monotonic())) > 0.1:
            await asyncio.sleep(min(60, left))
            now, calls = time.monotonic(), sum(map(len, self.times.values()))
            neo4j = sum(child.memory_info().rss for child in api.children(recursive=True))
            print(
                f"| {(now - began) / 60:.1f} | {(calls - before) / (now - since):.1f} "
                f"| {api.memory_info().rss / 1e6:.0f} | {neo4j / 1e6:.0f} |",
                flush=True,
            )
            before = calls


def report(soak: Soak, minutes: float) -> bool:
    """Whether it passed."""
    print("\n| Call | Count | p50 ms | p95 ms | p99 ms |\n|---|---|---|---|---|")
    for name, times in sorted(soak.times.items()):
        p50, p95, p99 = np.percentile(times, [50, 95, 99])
        print(f"| {name} | {len(times):,} | {p50:.0f} | {p95:.0f} | {p99:.0f} |")
    calls, written = sum(map(len, soak.times.values())), sorted(soak.remembered)
    whole = sum(sorted(each) == written for each in soak.heard)
    print(f"\nCalls: {calls:,}, or {calls / minutes / 60:.1f} a second")
    print(f"Events: {sum(map(len, soak.heard)):,} of {len(written) * len(soak.heard):,}")
    print(f"Subscribers that got each once: {whole} of {len(soak.heard)}")
    print(f"Errors: {dict(soak.errors) or 'none'}")
    return not soak.errors and whole == len(soak.heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--subscribers", type=int, default=200)
    arguments = parser.parse_args()
    questions = [q.text for each in read_conversations(arguments.data) for q in each.questions]
    turns = endless(unseen_turns(arguments.data))
    os.environ.pop("SYNAPTOME_URL", None)  # It sets the jobs' schedule, and reads processes' sizes.
    os.environ.update(_JOBS)
    with tempfile.TemporaryDirectory() as name, serving(Path(name)):
        folder = DataFolder(Path(name))
        running = folder.running()
        assert running
        soak = Soak(running, folder.key_file.read_text().strip(), turns, questions)
        asyncio.run(soak.run(arguments.clients, arguments.subscribers, arguments.minutes))
    sys.exit(0 if report(soak, arguments.minutes) else 1)


if __name__ == "__main__":
    main()
