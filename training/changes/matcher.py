"""Trains the matcher to put a statement next to those that would replace it, and to know one."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from extraction.changes.models import SentencePair
from extraction.onnx_export.judge import padded
from training.changes.data import Data, Sentence
from training.descent import descend

RANK = 12
_EPOCHS = 3
_BATCH = 80
_PIECE = 32
_SHARPNESS = 20
_RATE = 1.5e-3

Batch = tuple[list[SentencePair], list[Sentence]]


def train(network: Any, tokenizer: Any, data: Data, chance: random.Random) -> None:
    def loss_of(batch: Batch) -> Any:
        pairs, chatted = batch
        earlier, later = (embed(network, tokenizer, side) for side in zip(*pairs, strict=True))
        scores, own = _SHARPNESS * earlier[:, :-1] @ later[:, :-1].T, torch.arange(len(pairs))
        matching = cross_entropy(scores, own) + cross_entropy(scores.T, own)
        stated = torch.cat([earlier[:, -1], later[:, -1]])
        said = embed(network, tokenizer, [each.text for each in chatted])[:, -1]
        labels = torch.tensor([float(each.states) for each in chatted])
        knowing = binary_cross_entropy_with_logits(stated, torch.ones_like(stated))
        return matching + 2 * (knowing + binary_cross_entropy_with_logits(said, labels))

    descend(network, _EPOCHS, lambda epoch: _batches(data, epoch, chance), loss_of, _RATE)


def embed(network: Any, tokenizer: Any, texts: Sequence[str]) -> Any:
    """Texts of like length go together, which saves padding."""
    order = np.argsort([len(text) for text in texts])
    pieces = ([[texts[n]] for n in order[at : at + _PIECE]] for at in range(0, len(texts), _PIECE))
    return torch.cat([network(**padded(tokenizer, piece)) for piece in pieces])[np.argsort(order)]


def _batches(data: Data, epoch: int, chance: random.Random) -> list[Batch]:
    """A batch is of one file or a few scopes, so that style alone can't tell its pairs apart."""
    groups = [group for group in data.groups if group.changes]
    groups.sort(key=lambda group: (group.scope or group.file, chance.random()))
    pairs = [(each.earlier, each.changes[epoch % len(each.changes)]) for each in groups]
    pieces = [pairs[at : at + _BATCH] for at in range(0, len(pairs), _BATCH)]
    chatted = [each for chat in data.chats for each in chat.statements]
    chance.shuffle(pieces)
    chance.shuffle(chatted)
    return [(piece, chatted[n :: len(pieces)]) for n, piece in enumerate(pieces)]
