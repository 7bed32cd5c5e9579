"""Low-rank adapters: a small trained correction to a published model. It needs torch."""

from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import nn


class LowRank(nn.Module):  # type: ignore[misc]
    """A frozen linear layer, plus a trained correction of low rank."""

    def __init__(self, frozen: Any, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Any) -> Any:
        return self.frozen(inputs) + inputs @ self.down.T @ self.up.T

    def merged(self) -> Any:
        self.frozen.weight.data += self.up.data @ self.down.data
        return self.frozen


class AdaptedNetwork(nn.Module):  # type: ignore[misc]
    """A frozen model in which each square or wider linear layer has a trained correction."""

    def __init__(self, base: Any, rank: int) -> None:
        super().__init__()
        self.base = base.eval().requires_grad_(False)
        for name, layer in list(base.named_modules()):
            if isinstance(layer, nn.Linear) and layer.out_features >= base.config.hidden_size:
                base.set_submodule(name, LowRank(layer, rank))

    @classmethod
    def merged(cls, base: Any, adapter: Mapping[str, Any]) -> Self:
        """Loads the network for serving, with the adapter added into the weights."""
        rank = next(len(weights) for name, weights in adapter.items() if name.endswith(".down"))
        network = cls(base, rank)
        if network.load_state_dict(adapter, strict=False).unexpected_keys:
            raise ValueError("it is not the model that the adapter was trained on")
        for name, layer in list(base.named_modules()):
            if isinstance(layer, LowRank):
                base.set_submodule(name, layer.merged())
        network.requires_grad_(False)
        return network

    def adapter(self) -> dict[str, Any]:
        return {name: p.detach().half() for name, p in self.named_parameters() if p.requires_grad}
