"""The two networks, each a published model with our low-rank adapter.

Only training and the export to ONNX import this, since it needs torch.
"""

from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import nn

from extraction.changes.models import MOST_TOKENS
from extraction.models.adapters import AdaptedNetwork

_CONTRADICTION = 0


class MatcherNetwork(AdaptedNetwork):
    """Gives a unit vector, which is near those of statements that could replace the text.

    One more number follows it: the log-odds that the text tells a lasting fact, or a change.
    """

    def __init__(self, base: Any, rank: int) -> None:
        super().__init__(base, rank)
        self.head = nn.Linear(base.config.hidden_size, 1)

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        hidden = self.base(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        vectors = nn.functional.normalize((hidden * attention_mask[..., None]).sum(1), dim=1)
        return torch.cat([vectors, self.head(hidden[:, 0])], dim=1)


class JudgeNetwork(AdaptedNetwork):
    """Gives the log-odds that the second statement of a pair is replaced by the first.

    It runs DeBERTa's layers itself. Transformers weighs 512 relative positions for every
    token, where a pair of sentences needs a tenth of them, and that was much of its time.
    """

    def __init__(self, base: Any, rank: int) -> None:
        super().__init__(base, rank)
        self.head = nn.Linear(base.config.hidden_size, 1)
        self.head.weight.data = base.classifier.weight.data[_CONTRADICTION, None] / 4
        self.positions: list[tuple[Any, Any]] = []

    @classmethod
    def merged(cls, base: Any, adapter: Mapping[str, Any]) -> Self:
        network = super().merged(base, adapter)
        layers = base.deberta.encoder.layer
        network.positions = [network._positions(layer, MOST_TOKENS) for layer in layers]
        return network

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        deberta, length = self.base.deberta, input_ids.shape[1]
        hidden = deberta.embeddings.LayerNorm(deberta.embeddings.word_embeddings(input_ids))
        padding = (attention_mask[:, None, None, :] - 1) * 1e4
        steps = torch.arange(length)
        distances = steps[:, None] - steps[None, :] + length
        for number, layer in enumerate(deberta.encoder.layer):
            if self.positions:
                window = slice(MOST_TOKENS - length, MOST_TOKENS + length)
                positions = [each[..., window] for each in self.positions[number]]
            else:
                positions = list(self._positions(layer, length))
            attended = self._attend(layer.attention.self, hidden, positions, distances, padding)
            if layer is deberta.encoder.layer[-1]:
                attended, hidden = attended[:, :1], hidden[:, :1]  # Only the first token is read.
            hidden = layer.attention.output(attended, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self.head(self.base.pooler(hidden))[:, 0]

    def _positions(self, layer: Any, length: int) -> tuple[Any, Any]:
        """The keys and queries of the distances from -length on."""
        table = self.base.deberta.encoder.get_rel_embedding()
        near = table[None, len(table) // 2 - length : len(table) // 2 + length]
        attention = layer.attention.self
        keys, queries = attention.key_proj(near), attention.query_proj(near)
        return self._heads(keys).transpose(2, 3), self._heads(queries).transpose(2, 3)

    def _attend(
        self, attention: Any, hidden: Any, positions: list[Any], distances: Any, padding: Any
    ) -> Any:
        queries, keys = map(self._heads, (attention.query_proj(hidden), attention.key_proj(hidden)))
        scores = queries @ keys.transpose(2, 3)
        index = distances.expand_as(scores)
        scores = scores + (queries @ positions[0]).gather(3, index)
        scores = scores + (keys @ positions[1]).gather(3, index.transpose(2, 3)).transpose(2, 3)
        weights = (scores / (3 * attention.attention_head_size) ** 0.5 + padding).softmax(3)
        return (weights @ self._heads(attention.value_proj(hidden))).transpose(1, 2).flatten(2)

    def _heads(self, values: Any) -> Any:
        heads = self.base.config.num_attention_heads
        size = self.base.config.hidden_size // heads
        return values.reshape(values.shape[0], -1, heads, size).transpose(1, 2)
