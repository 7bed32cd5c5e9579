"""What feedback on every second question does to recall@10.

Usage: python benchmarks/feedback.py locomo.jsonl
"""

import argparse
import asyncio
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, Question, read_conversations
from benchmarks.inside import SetClock, fresh_caller, store
from benchmarks.reporting import print_heading, print_row
from benchmarks.samples import LABELS
from domain.core.digests import digest
from domain.core.scopes import Reach
from domain.learning.feedback import Feedback, Verdict
from domain.recall.ranking import LearnedEffects, Ranking
from domain.recall.recall import RecallOptions
from graph.core.parameters import id_in
from services.learning.feedback import learn
from services.recall.candidates import find_candidates
from services.recall.search import features_of, parse_query
from services.resources import Caller

_REWORDED = json.loads((LABELS / "reworded-locomo.json").read_text())
_SCENARIOS = ("helpful", "a fifth wrong", "helpful and misleading")
_ALONE = {"momentum_weight": 0, "posterior_weight": 0, "velocity_weight": 0}
_VARIANTS: dict[str, Mapping[str, float]] = {
    "default": {},
    "cues alone": _ALONE,
    "cues and momentum": _ALONE | {"momentum_weight": 1},
    "cues and posteriors": _ALONE | {"posterior_weight": 2},
    "cues and velocity": _ALONE | {"velocity_weight": 6},
}
_GROUPS = ("taught", "reworded", "others")
_BLAMED = 3

Results = dict[tuple[str, str], dict[str, list[float]]]


@dataclass
class Trial:
    """One conversation in a scope of its own."""

    caller: Caller
    path: str
    questions: Sequence[Question]
    ids: Mapping[str, str]

    async def first_ten(self, text: str) -> dict[str, list[str]]:
        """By variant. The candidates are gathered once."""
        caller, options = self.caller, RecallOptions()
        request = parse_query(caller, caller.reading(self.path, Reach.SCOPE), text)
        resolved, candidates = await find_candidates(request)
        found, fit = {}, features_of(request, resolved, candidates)
        learned = LearnedEffects(candidates.taught, resolved.tally)
        for name, weights in _VARIANTS.items():
            tuning = replace(
                caller.tuning, feedback=caller.tuning.feedback.model_copy(update=weights)
            )
            ranked = Ranking(fit, learned, options, tuning, caller.now).order()
            found[name] = [id_in(each.match.memory) for each in ranked[:10]]
        return found

    def evidence(self, question: Question) -> list[str]:
        return [self.ids[turn] for turn in dict.fromkeys(question.evidence) if turn in self.ids]

    async def measure(self, scenario: str, results: Results) -> None:
        for index, question in enumerate(self.questions):
            asked = {"others" if index % 2 else "taught": question.text}
            if index % 2 == 0 and (other := _REWORDED.get(digest(question.text)[:12])):
                asked["reworded"] = other
            for group, text in asked.items():
                for variant, hits in (await self.first_ten(text)).items():
                    found = set(hits) & set(self.evidence(question))
                    results[scenario, variant][group].append(
                        len(found) / len(set(question.evidence))
                    )

    async def teach(self, scenario: str, chance: random.Random) -> None:
        for question in self.questions[::2]:
            right = self.evidence(question)
            verdicts = {Verdict.HELPFUL: right}
            if scenario != "helpful":
                hits = (await self.first_ten(question.text))["default"]
                wrong = [id for id in hits if id not in right]
                if scenario == "helpful and misleading":
                    verdicts[Verdict.MISLEADING] = wrong[:_BLAMED]
                elif chance.random() < 0.2:
                    mistakes = [{Verdict.HELPFUL: wrong[: len(right)]}, {Verdict.MISLEADING: right}]
                    verdicts = chance.choice(mistakes)
            for verdict, ids in verdicts.items():
                if ids:
                    given = Feedback(verdict=verdict, query=question.text, memory_ids=ids)
                    await learn(self.caller, self.path, given)


async def measure(conversations: Sequence[Conversation], scenarios: Sequence[str]) -> Results:
    results: Results = defaultdict(lambda: defaultdict(list))
    chance = random.Random(0)
    async with fresh_caller(SetClock()) as caller:
        for scenario in scenarios:
            for number, conversation in enumerate(conversations):
                path = f"{scenario}/{number}"
                stored = await store(caller, path, conversation.turns)
                ids = {memory.external_id or "": memory.id for memory in stored}
                trial = Trial(caller, path, conversation.answerable, ids)
                if scenario == scenarios[0]:
                    await trial.measure("none", results)
                await trial.teach(scenario, chance)
                await trial.measure(scenario, results)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scenario", choices=_SCENARIOS, action="append", help="default: all")
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    results = asyncio.run(measure(conversations, arguments.scenario or _SCENARIOS))
    counts = results["none", "default"]
    print_heading("Feedback", "Ranking", *(f"{g} ({len(counts[g])})" for g in _GROUPS))
    for (scenario, variant), groups in results.items():
        if scenario != "none" or variant == "default":
            means = (f"{np.mean(groups[g]):.3f}" if groups[g] else "" for g in _GROUPS)
            print_row(scenario, variant, *means)


if __name__ == "__main__":
    main()
