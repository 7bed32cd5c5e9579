"""A server for a benchmark to talk to, and loading conversations into it."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from benchmarks.conversations import Conversation, Turn
from domain.core.digests import digest
from synaptome.local.folder import DataFolder

BATCH = 100
REMEMBER = """mutation ($scope: String, $memories: [MemoryInput!]!) {
  remember(scope: $scope, memories: $memories) { memories { id } } }"""


class Api:
    def __init__(self, url: str, key: str) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=900, trust_env=False)

    def __call__(self, document: str, /, **variables: object) -> Any:
        reply = self._http.post("/graphql", json={"query": document, "variables": variables}).json()
        if reply.get("errors"):
            raise RuntimeError(reply["errors"])
        return next(iter(reply["data"].values()))


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--store",
        type=Path,
        default=Path(__file__).parent.parent / ".benchmarks",
        help="the data folder, kept between runs; SYNAPTOME_URL and SYNAPTOME_API_KEY outrank it",
    )


@contextmanager
def serving(store: Path, **settings: object) -> Iterator[Api]:
    """The server that the environment names, or that runs on `store`, or else a new one.

    A new one gets `settings`, such as `jobs_enabled=False`.
    """
    if url := os.environ.get("SYNAPTOME_URL"):
        yield Api(url, os.environ.get("SYNAPTOME_API_KEY", ""))
        return
    folder = DataFolder(store)
    with ExitStack() as stack:
        server = None
        if not folder.in_use():
            command = [sys.executable, "-m", "synaptome", "serve", f"--data={store}", "--port=0"]
            given = {f"SYNAPTOME_{name.upper()}": str(value) for name, value in settings.items()}
            server = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | given)
            )
            stack.callback(server.terminate)
        while (running := folder.running()) is None:
            if server and server.poll() is not None:
                sys.exit("The server didn't start.")
            time.sleep(0.05)
        yield Api(running.url, folder.key_file.read_text().strip())


def scope_of(conversation: Conversation) -> str:
    """Named after its turns, so that a kept store never answers for other data."""
    return f"benchmarks/{digest([turn.model_dump(mode='json') for turn in conversation.turns])}"


def remember(api: Api, scope: str, turns: Sequence[Turn]) -> None:
    memories = [t.model_dump(mode="json", exclude={"id"}) | {"externalId": t.id} for t in turns]
    api(REMEMBER, scope=scope, memories=memories)


def await_models(api: Api, scope: str) -> None:
    """Until nothing in the scope is pending."""
    while api("query ($scope: String) { stats(scope: $scope) { pending } }", scope=scope)[
        "pending"
    ]:
        time.sleep(0.2)


def load(api: Api, conversations: Sequence[Conversation]) -> None:
    """Turns that the store already has cost next to nothing."""
    for conversation in conversations:
        started = time.perf_counter()
        turns = [turn for turn in conversation.turns if turn.text.strip()]
        for start in range(0, len(turns), BATCH):
            remember(api, scope_of(conversation), turns[start : start + BATCH])
        await_models(api, scope_of(conversation))
        seconds = time.perf_counter() - started
        print(f"{conversation.id}: {len(turns)} turns in {seconds:.1f} s", file=sys.stderr)
