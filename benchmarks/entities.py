"""The share of entities that are not junk. Usage: python benchmarks/entities.py DATA

The labels are a model's. An entity without one is listed, and counts as junk until it has one.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.samples import LABELS, load_parser, read_turn, split_turns
from domain.core.digests import digest
from domain.knowledge.entities import YOU, Mention
from extraction.text.names import key_of

_SEED = 2


class Item(NamedTuple):
    id: str
    turn: str
    mention: Mention


def items_in(data: Path) -> Iterator[Item]:
    """Each entity once per judged turn, but for the speaker and the one spoken to."""
    parser = load_parser()
    judged, _ = split_turns(data, _SEED)
    for name, turn in judged.items():
        seen = {YOU.key, key_of(turn.speaker or "")}
        for mention in read_turn(parser, turn).mentions:
            if mention.key not in seen:
                seen.add(mention.key)
                yield Item(digest(turn.text, mention.key), name, mention)


def load_labels() -> dict[str, bool]:
    """By an item's id: true for a real entity, false for junk."""
    labels: dict[str, bool] = {}
    for path in sorted(LABELS.glob("entities-*.json")):
        labels |= json.loads(path.read_text(encoding="utf-8"))
    return labels


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="conversations, as JSON Lines")
    items, labels = list(items_in(arguments.parse_args().data)), load_labels()
    unlabelled = [item for item in items if item.id not in labels]
    for item in unlabelled:
        print(f"no label: {item.id}\t{item.turn}\t{item.mention.type}\t{item.mention.name}")
    good = sum(labels.get(item.id, False) for item in items)
    print(
        f"{good} of {len(items)} entities are not junk (model-labelled): "
        f"{good / max(len(items), 1):.1%}; {len(unlabelled)} have no label"
    )


if __name__ == "__main__":
    main()
