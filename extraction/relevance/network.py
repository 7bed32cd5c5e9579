"""The judge of relevance as a torch network. Only training and the export to ONNX import this."""

from typing import Any

from extraction.models.adapters import AdaptedNetwork


class RelevanceNetwork(AdaptedNetwork):
    """Gives the log-odds that the passage of a pair bears on its query.

    It runs BERT's layers itself, so that the last one works only on the token that is read.
    """

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
        bert = self.base.bert
        hidden = bert.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        padding = (attention_mask[:, None, None, :] - 1) * 1e4
        for layer in bert.encoder.layer:
            asking = hidden[:, :1] if layer is bert.encoder.layer[-1] else hidden
            attended = self._attend(layer.attention.self, asking, hidden, padding)
            hidden = layer.attention.output(attended, asking)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self.base.classifier(bert.pooler(hidden))[:, 0]

    def _attend(self, attention: Any, asking: Any, hidden: Any, padding: Any) -> Any:
        queries, keys = self._heads(attention.query(asking)), self._heads(attention.key(hidden))
        scores = queries @ keys.transpose(2, 3) / attention.attention_head_size**0.5 + padding
        return (scores.softmax(3) @ self._heads(attention.value(hidden))).transpose(1, 2).flatten(2)

    def _heads(self, values: Any) -> Any:
        heads = self.base.config.num_attention_heads
        size = self.base.config.hidden_size // heads
        return values.reshape(values.shape[0], -1, heads, size).transpose(1, 2)
