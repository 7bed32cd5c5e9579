"""Searching episodes, facts and procedures in a large scope, and consolidating, through HTTP.

Usage: python benchmarks/experience.py [--episodes 10000]
The scope also gets five facts for each episode, and a procedure for every twenty. It is filled
without the models: a text's vector is the sum of its words' real vectors, with noise.
"""

import argparse
import asyncio
import random
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Api, serving
from benchmarks.inside import RememberingAnalyser, caller_beside
from domain.analysis import Analysis, Handling, Passage, Said, Vector
from domain.claims import Claim, FactType
from domain.entities import Mention
from domain.episodes import Action, Episode, Outcome
from domain.kinds import MemoryKind
from domain.memories import Content, Draft
from domain.procedures import Procedure
from domain.readings import Reading
from extraction.names import key_of
from services import remember
from services.resources import Caller

_VERBS = ("deploy", "refund", "migrate", "review", "restart", "index", "export", "audit")
_THINGS = ("invoice", "cluster", "database", "order", "report", "gateway", "queue", "ledger")
_PLACES = ("staging", "production", "Lisbon", "Osaka", "Denver", "Nairobi", "Quito", "Tromso")
_TOOLS = ("read_logs", "run_tests", "ask_user", "search", "edit_file", "roll_back", "notify")
_CLAIMS_PER_NOTE = 100
_FACTS_PER_SUBJECT = 50
_NOISE = 0.02
_WARM_UP = 100
_BATCH = 500

_SEARCHES = {
    "Episode search": "searchEpisodes(scope: $scope, query: $q) { score episode { task outcome } }",
    "Episode search, among failures": "searchEpisodes(scope: $scope, query: $q, "
    "filter: {outcomes: [FAILURE]}) { score episode { task outcome } }",
    "Fact search, by common words": "facts(scope: $scope, query: $q) { nodes { subject object } }",
    "The same with its count": "facts(scope: $scope, query: $q) { totalCount nodes { object } }",
    "Fact search, by subject": "facts(scope: $scope, subject: $q) { totalCount nodes { object } }",
    "Procedure match": "searchProcedures(scope: $scope, query: $q) "
    "{ score procedure { name steps outcomes { successRate } } }",
}
_COUNT = "query ($scope: String) { memories(scope: $scope) { totalCount } }"
_RECORD = """mutation ($scope: String, $episodes: [EpisodeInput!]!) {
  recordEpisodes(scope: $scope, episodes: $episodes) { memories { id } } }"""
_CONSOLIDATE = """mutation ($scope: String) {
  maintain(scope: $scope, cycle: HEAVY) { lessonsLearned proceduresLearned } }"""


class Synthesiser(RememberingAnalyser):
    """Reads a note as claims, one to a line, and embeds only each word."""

    _chance = np.random.default_rng(0)
    words: dict[str, Vector]

    async def analyse(self, said: Sequence[Said], known: object = None) -> list[Analysis]:
        return [self._analysis(*both) for both in zip(said, await self.outline(said), strict=True)]

    def _analysis(self, said: Said, outline: Analysis) -> Analysis:
        lines = said.text.splitlines() if said.handling is Handling.PROSE else ()
        reading = Reading(claims=tuple(_claim(*line.split(" handles ")) for line in lines))
        passages = list(map(self._embedded, outline.passages[:1]))
        return replace(outline, passages=passages, reading=reading, complete=True)

    def _embedded(self, passage: Passage) -> Passage:
        vector = np.mean([self.words[w] for w in passage.text.split() if w in self.words], axis=0)
        vector = vector + self._chance.normal(0, _NOISE, len(vector))
        return replace(passage, vector=(vector / np.linalg.norm(vector)).astype(np.float32))


def _claim(subject: str, thing: str) -> Claim:
    one, other = (Mention(key_of(name), name, "THING") for name in (subject, thing))
    return Claim(subject=one, predicate="handles", object=other, type=FactType.RELATIONSHIP)


def task(chance: random.Random) -> str:
    verb, thing, place = map(chance.choice, (_VERBS, _THINGS, _PLACES))
    return f"{verb} the {thing} {chance.randrange(10_000)} in {place}"


def episode(chance: random.Random) -> Episode:
    text = task(chance)
    kind, _, thing, *_ = text.split()
    return Episode(
        task=text,
        task_type=kind,
        outcome=chance.choices(list(Outcome), [8, 1, 2])[0],
        actions=tuple(map(Action, [*chance.sample(_TOOLS[:4], 2), chance.choice(_TOOLS[4:])])),
        lessons=(f"Check the {thing} before you {chance.choice(_VERBS)} it",),
    )


def contents(episodes: int, caller: Caller) -> list[Content]:
    chance, at = random.Random(0), caller.now
    lines = [f"team{n // _FACTS_PER_SUBJECT} handles {task(chance)}" for n in range(5 * episodes)]
    notes = (lines[n : n + _CLAIMS_PER_NOTE] for n in range(0, len(lines), _CLAIMS_PER_NOTE))
    attempts = (episode(chance) for _ in range(episodes))
    procedures = (
        Procedure(name=f"Runbook {n}", trigger=task(chance), steps=tuple(chance.sample(_TOOLS, 4)))
        for n in range(episodes // 20)
    )
    return [
        *(Content(text="\n".join(note), kind=MemoryKind.NOTE, at=at) for note in notes),
        *(Content(text=e.text, kind=MemoryKind.EPISODE, details=e, at=at) for e in attempts),
        *(Content(text=p.text, kind=MemoryKind.PROCEDURE, details=p, at=at) for p in procedures),
    ]


async def fill(store: Path, scope: str, episodes: int, stored: int) -> None:
    async with caller_beside(store) as real:
        with closing(Synthesiser(real.resources.analyser)) as analyser:
            words = [*_VERBS, *_THINGS, *_PLACES]
            analyser.words = dict(zip(words, analyser.embedder.embed_passages(words), strict=True))
            caller = Caller(replace(real.resources, analyser=analyser), real.key)
            drafts = [Draft(content=each, dated=True) for each in contents(episodes, caller)]
            while stored < len(drafts):
                size = 20 if drafts[stored].content.kind is MemoryKind.NOTE else _BATCH
                stored += len(await remember.remember(caller, scope, drafts[stored:][:size]))
                print(f"\r{stored:,} of {len(drafts):,}", end="", file=sys.stderr)


def timed(work: Callable[..., Any], *arguments: object, **variables: object) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(*arguments, **variables)
    return time.perf_counter() - started, result


def search(api: Api, scope: str, episodes: int, queries: int) -> None:
    chance, subjects = random.Random(1), max(1, 5 * episodes // _FACTS_PER_SUBJECT)
    print("\n| Measure | p50 ms | p95 ms |\n|---|---|---|")
    for name, field in _SEARCHES.items():
        document, times = f"query ($scope: String, $q: String!) {{ {field} }}", []
        for _ in range(min(_WARM_UP, queries) + queries):
            asked = f"team{chance.randrange(subjects)}" if "subject:" in field else task(chance)
            times.append(1000 * timed(api, document, scope=scope, q=asked)[0])
        p50, p95 = np.percentile(times[-queries:], [50, 95])
        print(f"| {name} | {p50:.1f} | {p95:.1f} |", flush=True)


def consolidate(api: Api, count: int) -> None:
    """In a scope of their own, read by the real models, so that every run has the same work."""
    chance, scope = random.Random(2), f"consolidation/{uuid.uuid4()}"
    inputs = [
        {"task": e.task, "taskType": e.task_type, "outcome": e.outcome.name, "lessons": e.lessons}
        | {"actions": [{"name": name} for name in e.steps]}
        for e in (episode(chance) for _ in range(count))
    ]
    seconds, _ = timed(api, _RECORD, scope=scope, episodes=inputs)
    print(f"\nRecording {count:,} episodes: {seconds:.1f} s")
    seconds, report = timed(api, _CONSOLIDATE, scope=scope)
    print(f"The heavy cycle over them: {seconds:.1f} s, {report}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=200)
    kept = Path(__file__).parent.parent / ".benchmarks" / "experience"
    parser.add_argument("--store", type=Path, default=kept, help="a data folder of its own")
    arguments = parser.parse_args()
    size, scope = arguments.episodes, f"experience/{arguments.episodes}"
    with serving(arguments.store) as api:
        stored = api(_COUNT, scope=scope)["totalCount"]
        asyncio.run(fill(arguments.store, scope, size, stored))
        search(api, scope, size, arguments.queries)
        consolidate(api, min(size, 1_000))


if __name__ == "__main__":
    main()
