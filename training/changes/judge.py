"""Trains the judge to tell a replacement from a look-alike."""

import random
from typing import Any

import torch

from extraction.onnx_export.judge import padded
from training.changes import examples
from training.changes.data import Data
from training.changes.examples import Embed, Example
from training.descent import batched, descend

RANK = 20
_RATE = 1e-3
_NEIGHBOURS = 13_000
"""Unchanged neighbours in each epoch. After the first, half are those that it gets most wrong."""
_TRIED = 30_000


def train(
    network: Any, tokenizer: Any, data: Data, embed: Embed, epochs: int, chance: random.Random
) -> None:
    def log_odds(batch: list[Example]) -> Any:
        return network(**padded(tokenizer, [each.pair for each in batch]))

    def loss_of(batch: list[Example]) -> Any:
        labels = torch.tensor([float(each.changed) for each in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(log_odds(batch), labels)

    def hardest(pool: list[Example], count: int) -> list[Example]:
        with torch.no_grad():
            batches = _batches(chance.sample(pool, min(_TRIED, len(pool))), chance)
            scored = [pair for b in batches for pair in zip(log_odds(b).tolist(), b, strict=True)]
        return [example for _, example in sorted(scored)[-count:]]

    chatted = [each for chat in data.chats for each in examples.neighbours(chat, embed)]
    unchanged = [*(e for e in chatted if not e.changed), *examples.related(data.groups, embed)]
    loose = [group for group in data.groups if not group.scope]

    def batches_of(epoch: int) -> list[list[Example]]:
        hard = hardest(unchanged, _NEIGHBOURS // 2) if epoch else []
        found = [*hard, *chance.sample(unchanged, _NEIGHBOURS - len(hard))]
        found += examples.varied(data, chance)
        found += examples.unrelated(chance.sample(loose, len(loose) // 2), embed, chance)
        return _batches(found + [each for each in chatted if each.changed], chance)

    descend(network, epochs, batches_of, loss_of, _RATE)


def _batches(epoch: list[Example], chance: random.Random) -> list[list[Example]]:
    return batched(epoch, lambda each: len("".join(each.pair)), chance)
