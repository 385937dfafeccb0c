"""The two ways to step a network's flat parameters against their gradient."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim.adam import adam

from plywise.learning import soap
from plywise.planning.qfunction import Floats, split_layers

Shapes = Sequence[tuple[int, int]]


class Adam:
    def __init__(self, flat: Tensor, gradient: Tensor, shapes: Shapes, decay: float) -> None:
        self._moments, self._updates = (
            np.zeros((2, len(flat)), np.float32),
            np.zeros((), np.float32),
        )
        mean, square = torch.from_numpy(self._moments)
        count, unused = torch.from_numpy(self._updates), list[Tensor]()
        self._tensors, self._decay = ([flat], [gradient], [mean], [square], unused, [count]), decay

    def step(self, rate: float, targets: Floats) -> None:
        adam(
            *self._tensors,
            fused=True,
            lr=rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=self._decay,
            decoupled_weight_decay=True,
            amsgrad=False,
            maximize=False,
        )

    def state(self) -> dict[str, NDArray[Any]]:
        return {"adam.moments": self._moments, "adam.updates": self._updates}


class Soap:
    """The last layer starts at 0 and moves in step with the targets' size, so that rewards on any
    scale are learned alike."""

    def __init__(self, flat: Tensor, gradient: Tensor, shapes: Shapes, decay: float) -> None:
        layers, gradients = split_layers(flat, shapes), split_layers(gradient, shapes)
        layers[-1].zero_()
        self._layers = list(zip(layers, gradients, map(soap.new_state, layers), strict=True))
        self._mean_square, self._decay = np.zeros(()), decay

    def step(self, rate: float, targets: Floats) -> None:
        square = np.square(targets, dtype=np.float64).mean()
        self._mean_square += (1 - soap.SQUARES_MOMENTUM) * (square - self._mean_square)
        for layer in self._layers[:-1]:
            soap.descend(*layer, rate, self._decay)
        soap.descend(*self._layers[-1], rate * float(self._mean_square) ** 0.5, 0)

    def state(self) -> dict[str, NDArray[Any]]:
        return {"soap.mean_square": self._mean_square} | {
            f"soap.{depth}.{name}": tensor.numpy()
            for depth, (*_, state) in enumerate(self._layers)
            for name, tensor in state.items()
        }


OPTIMIZERS: Mapping[str, Callable[[Tensor, Tensor, Shapes, float], Adam | Soap]] = {
    "adam": Adam,
    "soap": Soap,
}
