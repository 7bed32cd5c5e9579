"""Precision and recall of extracted facts, on the judged sample of each file. Model-labelled.

A file's labels, in `labels/facts-NAME.json`, hold the `seed` of its sample, which was kept out of
sight while the rules were tuned, and for each of its `turns`:

- `stated`: the hash of each extracted fact, and whether the turn really states it.
- `lasting`: the hash of each lasting fact about a person that the turn states, and the hashes of
  the extracted facts that express it. These were listed before the extractor's output was seen.

A lasting fact is one that should still hold in some weeks: a tie, a possession, a job, a taste, a
habit, a skill, a long project or a standing instruction. Single events, moods, plans and the task
at hand are not.
"""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from benchmarks.reporting import print_heading, print_row
from benchmarks.samples import LABELS, load_parser, read_turn, split_turns
from domain.core.digests import digest
from domain.knowledge.claims import Claim
from extraction.parser import Parser


class TurnLabels(BaseModel):
    stated: dict[str, bool] = {}
    lasting: dict[str, list[str]] = {}


class Labels(BaseModel):
    seed: int = 0
    turns: dict[str, TurnLabels] = {}


@dataclass
class Tally:
    right: int = 0
    judged: int = 0
    found: int = 0
    lasting: int = 0
    unlabelled: list[str] = field(default_factory=list)


def wording_of(claim: Claim) -> str:
    predicate = f"{'not ' * claim.negated}{'once ' * claim.ended}{claim.predicate}"
    return f"{claim.subject.name} | {predicate} | {claim.object.name}"


def hash_of(wording: str) -> str:
    return digest(wording.casefold())[:12]


def load_labels(data: Path) -> Labels:
    path = LABELS / f"facts-{data.stem}.json"
    return Labels.model_validate_json(path.read_text()) if path.exists() else Labels()


def measure(parser: Parser, data: Path) -> Tally:
    labels, tally = load_labels(data), Tally()
    for name, turn in split_turns(data, labels.seed)[0].items():
        known = labels.turns.get(name, TurnLabels())
        wordings = map(wording_of, read_turn(parser, turn).claims)
        extracted = {hash_of(wording): wording for wording in wordings}
        for key, wording in extracted.items():
            if key in known.stated:
                tally.judged += 1
                tally.right += known.stated[key]
            else:
                tally.unlabelled.append(f"{name} {key}: {wording}")
        tally.lasting += len(known.lasting)
        tally.found += sum(not extracted.keys().isdisjoint(by) for by in known.lasting.values())
    return tally


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part}/{whole})" if whole else "no labels"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("data", type=Path, nargs="+", help="conversations, as JSON Lines")
    paths, parser = arguments.parse_args().data, load_parser()
    tallies = {path.name: measure(parser, path) for path in paths}
    print_heading("File", "Really stated", "Lasting facts extracted", "Unlabelled")
    for name, tally in tallies.items():
        precision, recall = _share(tally.right, tally.judged), _share(tally.found, tally.lasting)
        print_row(name, precision, recall, len(tally.unlabelled))
    for name, tally in tallies.items():
        for item in tally.unlabelled:
            print(f"No label: {name} {item}")


if __name__ == "__main__":
    main()
