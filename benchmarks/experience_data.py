"""Invented episodes, facts and procedures, stored without the models.

A text's vector is the sum of its words' real vectors, with noise.
"""

import random
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.inside import RememberingAnalyser, caller_beside
from domain.knowledge.claims import Claim, FactType
from domain.knowledge.entities import Mention
from domain.knowledge.readings import Extraction
from domain.memories.analysis import Analysis, AnalysisInput, AnalysisMode, Passage, Vector
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft
from domain.tasks.episodes import Action, Episode, Outcome, Procedure
from extraction.text.names import key_of
from services.memories import remember
from services.resources import Caller

_VERBS = ("deploy", "refund", "migrate", "review", "restart", "index", "export", "audit")
_THINGS = ("invoice", "cluster", "database", "order", "report", "gateway", "queue", "ledger")
_PLACES = ("staging", "production", "Lisbon", "Osaka", "Denver", "Nairobi", "Quito", "Tromso")
_TOOLS = ("read_logs", "run_tests", "ask_user", "search", "edit_file", "roll_back", "notify")
_CLAIMS_PER_NOTE = 100
FACTS_PER_SUBJECT = 50
FACTS_PER_EPISODE = 5
_NOISE = 0.02
_BATCH = 500


class Synthesiser(RememberingAnalyser):
    """Reads a note as claims, one to a line, and embeds only each word."""

    _chance = np.random.default_rng(0)
    words: dict[str, Vector]

    async def analyse(self, said: Sequence[AnalysisInput], known: object = None) -> list[Analysis]:
        return [self._analysis(*both) for both in zip(said, await self.outline(said), strict=True)]

    def _analysis(self, said: AnalysisInput, outline: Analysis) -> Analysis:
        lines = said.text.splitlines() if said.handling is AnalysisMode.PROSE else ()
        reading = Extraction(claims=tuple(_claim(*line.split(" handles ")) for line in lines))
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
    lines = [
        f"team{n // FACTS_PER_SUBJECT} handles {task(chance)}"
        for n in range(FACTS_PER_EPISODE * episodes)
    ]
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
