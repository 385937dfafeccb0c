"""The glance and the network of `planning.blockblast.value`, in PyTorch."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from plywise.compiled.matmul import UNITS_AT_ONCE, Floats
from plywise.planning.blockblast.features import COUNTS, FEATURES, describe
from plywise.planning.blockblast.room import Words
from plywise.planning.blockblast.value import with_all_features

FIRST_GUESS = math.log(0.003)
DAMPING = 0.3


class CostNetworks(nn.Module):
    """Many features nearly repeat one another, so each sees them whitened."""

    centre: Tensor
    whiten: Tensor
    whiten_counts: Tensor
    usual_cost: Tensor

    def __init__(self, hidden: tuple[int, int], typical_boards: Words, seed: int) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        sizes = pairwise((FEATURES, *hidden, UNITS_AT_ONCE))
        self.layers = nn.ModuleList(_layer(*size, generator) for size in sizes)
        self.glance = _layer(COUNTS, 1, generator)
        features = torch.from_numpy(describe(typical_boards))
        self.register_buffer("centre", features.mean(0))
        self.register_buffer("whiten", _whitening(features))
        self.register_buffer("whiten_counts", _whitening(features[:, :COUNTS]))
        self.register_buffer("usual_cost", torch.ones(1))

    def forward(self, boards: Words) -> tuple[Tensor, Tensor]:
        """Log costs: the network's two parts, and the glance's guess at their sum."""
        features = torch.from_numpy(describe(boards)) - self.centre
        values = features @ self.whiten
        for index, layer in enumerate(self.layers):
            values = layer(values.relu() if index else values)
        return values[:, :2], self.glance(features[:, :COUNTS] @ self.whiten_counts)[:, 0]

    def arrays(self) -> dict[str, Floats]:
        """For `BoardValue`, which takes the features as they are."""
        tensors = self.layers.state_dict(prefix="layers.")
        first = tensors["layers.0.weight"] = tensors["layers.0.weight"] @ self.whiten.T
        tensors["layers.0.bias"] = tensors["layers.0.bias"] - first @ self.centre
        tensors["glance"] = self.whiten_counts @ self.glance.weight[0].detach()
        tensors["usual_cost"] = self.usual_cost
        return {name: np.array(tensor.numpy(), order="C") for name, tensor in tensors.items()}

    @torch.no_grad()
    def load(self, arrays: Mapping[str, Floats]) -> None:
        """The reverse of `arrays`."""
        tensors = {name: torch.tensor(array) for name, array in arrays.items()}
        first = torch.tensor(with_all_features(arrays["layers.0.weight"]))
        tensors["layers.0.bias"] += first @ self.centre
        tensors["layers.0.weight"] = torch.linalg.solve(self.whiten, first.T).T
        for name, parameter in self.layers.named_parameters("layers"):
            if tensors[name].shape != parameter.shape:
                raise ValueError("they have other layers")
            parameter.copy_(tensors[name])
        self.glance.weight[0] = torch.linalg.solve(self.whiten_counts, tensors["glance"])
        self.usual_cost.copy_(tensors["usual_cost"])


def _layer(inputs: int, outputs: int, generator: torch.Generator) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, device="meta").to_empty(device="cpu")
    is_output = outputs <= UNITS_AT_ONCE
    spread = (0.01 if is_output else 0.6) / math.sqrt(inputs)
    nn.init.normal_(layer.weight, std=spread, generator=generator)
    nn.init.constant_(layer.bias, FIRST_GUESS if is_output else 0.0)
    return layer


def _whitening(features: Tensor) -> Tensor:
    scale = 1 / features.std(0).clamp(min=0.3)
    variances, axes = torch.linalg.eigh(torch.cov((features * scale).T))
    whitening: Tensor = scale[:, None] * axes * (variances + DAMPING).rsqrt() @ axes.T
    return whitening.contiguous()
