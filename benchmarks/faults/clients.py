"""A client that writes, revises, erases and recalls at random, and records it all."""

import random
import threading
import time
from dataclasses import replace
from typing import Any

import httpx

from benchmarks.faults.history import Action, Call, History, Write
from benchmarks.faults.servers import Server

DISCONNECTED = "no reply"
_PAUSE_SECONDS = 0.3
_BATCH_SIZES = (1, 1, 1, 1, 1, 3, 8, 24)
_REMEMBER = """mutation ($scope: String, $memories: [MemoryInput!]!, $wait: Boolean!) {
  remember(scope: $scope, memories: $memories, wait: $wait) { memories { id } } }"""
_UPDATE = (
    "mutation ($id: ID!, $text: String!) { updateMemory(id: $id, patch: {text: $text}) { id } }"
)
_ERASE = "mutation ($scope: String, $ids: [ID!]) { erase(scope: $scope, ids: $ids) { erased } }"
_RECALL = """query ($scope: String, $query: String!) {
  recall(scope: $scope, query: $query) { hits { excerpt } } }"""


class Client:
    """It changes only its own memories, and only those whose state it knows."""

    def __init__(self, server: Server, key: str, history: History, seed: str) -> None:
        self.server, self._history, self._random = server, history, random.Random(seed)
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx.Client(headers=headers, timeout=300, trust_env=False)
        self._known: list[Write] = []

    def close(self) -> None:
        self._http.close()

    def work(self, until: threading.Event) -> None:
        steps = (self._remember, self._update, self._erase, self._recall)
        while not until.is_set():
            (step,) = self._random.choices(steps, (5, 2, 1, 2)) if self._known else steps[:1]
            step()

    def can_write(self) -> bool:
        return self._remember(size=1, tries=1)

    def _remember(self, size: int = 0, tries: int = 0) -> bool:
        scope, notes = self._history.new_notes(size or self._random.choice(_BATCH_SIZES))
        naming = self._random.choice(("id", "externalId", None))
        # Of one length, since `memory(id:)` would take an erased id for the start of another.
        memories = [
            {"text": note.text} | ({naming: f"note-{note.number:08}"} if naming else {})
            for note in notes
        ]
        write = Write(Action.REMEMBER, scope, notes, repeatable=bool(naming))
        wait = self._random.random() < 0.8
        if reply := self._send(write, _REMEMBER, tries, scope=scope, memories=memories, wait=wait):
            write.ids = [memory["id"] for memory in reply["memories"]]
            if write.repeatable or write.tries == 1:
                self._known.append(write)
        return write.acknowledged

    def _update(self) -> None:
        known = self._take()
        note = replace(known.notes[0], revision=known.notes[0].revision + 1)
        write = Write(Action.UPDATE, known.scope, [note], ids=known.ids[:1])
        if self._send(write, _UPDATE, id=known.ids[0], text=note.text):
            self._known.append(replace(known, notes=[note, *known.notes[1:]]))

    def _erase(self) -> None:
        known = self._take()
        write = Write(Action.ERASE, known.scope, known.notes[:3], ids=known.ids[:3])
        self._send(write, _ERASE, scope=write.scope, ids=write.ids)

    def _recall(self) -> None:
        known = self._random.choice(self._known)
        self._call(self.server.url, _RECALL, scope=known.scope, query=known.notes[0].text)

    def _take(self) -> Write:
        return self._known.pop(self._random.randrange(len(self._known)))

    def _send(self, write: Write, document: str, tries: int = 0, /, **variables: object) -> Any:
        """Some writes are given up at once, and some are tried until a short fault has passed."""
        self._history.writes.append(write)
        for _ in range(tries or self._random.choice((1, 2, 50))):
            if url := self.server.url:
                write.tries += 1
            if reply := self._call(url, document, **variables):
                write.acknowledged = True
                return reply
        return None

    def _call(self, url: str | None, document: str, /, **variables: object) -> Any:
        started, reply = time.monotonic(), {}
        try:
            if url:
                body = {"query": document, "variables": variables}
                reply = self._http.post(f"{url}/graphql", json=body).json()
        except httpx.TransportError:
            pass
        except ValueError:
            reply = {"errors": [{"extensions": {"code": "not JSON"}}]}
        errors = reply.get("errors") if reply else [{"extensions": {"code": DISCONNECTED}}]
        error = errors[0]["extensions"]["code"] if errors else None
        self._history.calls.append(Call(started, time.monotonic(), error))
        if error:
            time.sleep(_PAUSE_SECONDS)
            return None
        return next(iter(reply["data"].values()))
