"""The loop that trains an adapter."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

Batch = TypeVar("Batch")
Example = TypeVar("Example")

_BATCH = 32
_WARMING_UP = 0.04
_REPORTS = 4


def batched(
    examples: Sequence[Example], length: Callable[[Example], int], chance: random.Random
) -> list[list[Example]]:
    """Shuffled batches. Examples of like length go together, which saves padding."""
    ordered = sorted(examples, key=lambda each: length(each) + 12 * chance.random())
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    return chance.sample(batches, len(batches))


def descend(
    network: Any,
    epochs: int,
    batches_of: Callable[[int], Sequence[Batch]],
    loss_of: Callable[[Batch], Any],
    rate: float,
) -> None:
    """`batches_of` is asked before each epoch, so it can use what has been learned so far."""
    trained = [each for each in network.parameters() if each.requires_grad]
    optimiser, started = torch.optim.AdamW(trained, rate), time.monotonic()
    for epoch in range(epochs):
        batches, losses = batches_of(epoch), []
        for step, batch in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(done / _WARMING_UP, 1 - done)
            loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if len(losses) >= len(batches) // _REPORTS:
                minutes, mean = (time.monotonic() - started) / 60, sum(losses) / len(losses)
                print(f"{done:.0%}: loss {mean:.3f}, {minutes:.0f} min", file=sys.stderr)
                losses.clear()
