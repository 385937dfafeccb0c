"""The update of a small network, in PyTorch.

At these sizes autograd and `torch.optim` cost more than the arithmetic. So the parameters are
one flat tensor, and the backward pass is written out; a test holds it to autograd's answer.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from plywise.errors import InputError
from plywise.learning.dqn.kernels import Actions, draw_dropout, loss_and_slope
from plywise.learning.dqn.optimizers import OPTIMIZERS
from plywise.learning.dqn.settings import QSettings
from plywise.learning.dqn.spread import InputSpread
from plywise.planning.qfunction import (
    LEAK,
    NORM_EPSILON,
    Activation,
    Floats,
    Layout,
    QFunction,
    dueled,
    split_layers,
)

_aten = torch.ops.aten
_ACTIVATIONS: Mapping[
    Activation, tuple[Callable[[Tensor], Tensor], Callable[[Tensor, Tensor], Tensor]]
] = {
    "relu": (torch.relu_, lambda grad, out: _aten.threshold_backward.default(grad, out, 0)),
    "leaky_relu": (
        lambda x: functional.leaky_relu_(x, LEAK),
        lambda grad, out: _aten.leaky_relu_backward.default(grad, out, LEAK, True),
    ),
    "elu": (
        functional.elu_,
        lambda grad, out: _aten.elu_backward.default(grad, 1, 1, 1, True, out),
    ),
    "tanh": (torch.tanh_, _aten.tanh_backward.default),
}
"""Each in place, beside its gradient as a function of its output."""


class Network:
    def __init__(
        self, settings: QSettings, shape: Sequence[int], actions: int, rng: np.random.Generator
    ) -> None:
        self._settings, self._rng = settings, rng
        self._layout = layout = Layout.of(settings.network.model_dump())
        if layout.dueling and len(shape) == 2:
            raise InputError("network.dueling: this observation has no part that the moves share")
        self._shapes = shapes = layout.layer_shapes(shape, actions)
        bounds = np.concatenate([np.full((n + 1) * m, n**-0.5) for n, m in shapes])
        self.parameters: Floats = rng.uniform(-bounds, bounds).astype(np.float32)
        """As `torch.nn.Linear` draws them. The tensors share this memory."""
        self._spread = InputSpread(shape[-1]) if layout.standardise else None
        self._inputs = self.q_function(self.parameters).inputs

        flat, gradient = torch.from_numpy(self.parameters), torch.zeros(len(bounds))
        self._layers, self._layer_gradients = (
            [(layer[:-1], layer[-1]) for layer in split_layers(each, shapes)]
            for each in (flat, gradient)
        )
        self._transposed = [weights.T for weights, _ in self._layers]
        self._optimizer = OPTIMIZERS[settings.optimizer](
            flat, gradient, shapes, settings.weight_decay
        )
        self._activate, self._activation_gradient = _ACTIVATIONS[layout.activation]

        sizes = [settings.batch_size * inputs for inputs, _ in shapes[1:]]
        self._kept = np.empty(sum(sizes) if settings.network.dropout else 0, np.float32)
        parts = torch.split(torch.from_numpy(self._kept), sizes) if len(self._kept) else []
        self.masks = [part.view(settings.batch_size, -1) for part in parts]

    def q_function(self, parameters: Floats) -> QFunction:
        """It follows changes in `parameters`, which are these or a copy."""
        layers = [(layer[:-1], layer[-1]) for layer in split_layers(parameters, self._shapes)]
        return QFunction(layers, self._layout, self._spread.scaling if self._spread else None)

    def keep_scaling(self) -> None:
        """For weights that were learned with it."""
        if self._spread:
            self._spread.settle()

    def state(self) -> dict[str, NDArray[Any]]:
        """Views of all but the parameters."""
        return self._optimizer.state() | (self._spread.state() if self._spread else {})

    def update(self, inputs: Floats, chosen: Actions, targets: Floats, rate: float) -> float:
        """One step on the loss of each row's chosen action. Gives the loss."""
        if self.masks:
            draw_dropout(
                self._kept, self._settings.network.dropout, int(self._rng.random() * 2**53)
            )
        if self._spread:
            self._spread.add(inputs)
        seen, hidden = [torch.from_numpy(self._inputs(inputs))], []
        for depth, (weights, biases) in enumerate(self._layers[:-1]):
            sums = torch.addmm(biases, seen[-1], weights)
            units, *norm = _normalised(sums) if self._layout.layer_norm else (sums,)
            units = self._activate(units)
            hidden.append((sums, norm, units))
            units = units if len(units) == len(inputs) else units.view(len(inputs), -1)
            seen.append(units * self.masks[depth] if self.masks else units)
        weights, biases = self._layers[-1]
        slope = torch.addmm(biases, seen[-1], weights)
        outputs, is_huber = slope.numpy(), self._settings.loss == "huber"
        values = dueled(outputs) if self._layout.dueling else outputs
        loss = loss_and_slope(values, chosen, targets, is_huber, outputs)

        for depth in reversed(range(len(self._layers))):
            weight_gradient, bias_gradient = self._layer_gradients[depth]
            torch.mm(seen[depth].t(), slope, out=weight_gradient)
            torch.sum(slope, 0, out=bias_gradient)
            if depth:
                slope, (sums, norm, units) = torch.mm(slope, self._transposed[depth]), hidden.pop()
                if self.masks:
                    slope.mul_(self.masks[depth - 1])
                slope = self._activation_gradient(slope.view_as(units), units)
                slope = _norm_gradient(slope, sums, *norm) if norm else slope
        self._optimizer.step(rate, targets)
        return loss


def _normalised(sums: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """And each row's mean and inverse spread."""
    return torch.native_layer_norm(sums, sums.shape[1:], None, None, NORM_EPSILON)


def _norm_gradient(slope: Tensor, sums: Tensor, mean: Tensor, inverse_spread: Tensor) -> Tensor:
    gradient: Tensor = _aten.native_layer_norm_backward.default(
        slope, sums, sums.shape[1:], mean, inverse_spread, None, None, [True, False, False]
    )[0]
    return gradient
