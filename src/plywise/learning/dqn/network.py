"""The update of a small perceptron, in PyTorch.

At these sizes autograd and `torch.optim` cost more than the arithmetic. So the parameters are
one flat tensor, and the backward pass is written out; a test holds it to autograd's answer.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from plywise.learning.dqn.kernels import draw_dropout, squared_error
from plywise.learning.dqn.settings import NetworkSettings
from plywise.planning.qfunction import LEAK, Activation, Floats, split_layers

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
        self, widths: Sequence[int], settings: NetworkSettings, batch: int, rng: np.random.Generator
    ) -> None:
        bounds = np.concatenate([np.full((n + 1) * m, n**-0.5) for n, m in pairwise(widths)])
        self.parameters: Floats = rng.uniform(-bounds, bounds).astype(np.float32)
        """As `torch.nn.Linear` draws them. The tensors share this memory."""
        self.moments = np.zeros((2, len(bounds)), np.float32)
        self.updates = np.zeros((), np.float32)

        flat, self.gradient = torch.from_numpy(self.parameters), torch.zeros(len(bounds))
        self._layers = split_layers(flat, widths)
        self._transposed = [weights.T for weights, _ in self._layers]
        self._layer_gradients = split_layers(self.gradient, widths)
        mean, square = torch.from_numpy(self.moments)
        count, unused = torch.from_numpy(self.updates), list[Tensor]()
        self._adam = [flat], [self.gradient], [mean], [square], unused, [count]
        self._activate, self._activation_gradient = _ACTIVATIONS[settings.activation]

        self._dropout, self._rng = settings.dropout, rng
        self._kept = np.empty(batch * sum(widths[1:-1]), np.float32)
        parts = torch.split(torch.from_numpy(self._kept), [batch * width for width in widths[1:-1]])
        self.masks = [part.view(batch, -1) for part in parts] if settings.dropout else []

    def update(
        self, inputs: Floats, outputs: NDArray[np.int64], targets: Floats, rate: float
    ) -> float:
        """One Adam step on the mean squared error of each row's chosen output. Gives the error."""
        if self.masks:
            draw_dropout(self._kept, self._dropout, int(self._rng.random() * 2**53))
        seen, activated = [torch.from_numpy(inputs)], []
        for depth, (weights, biases) in enumerate(self._layers[:-1]):
            activated.append(self._activate(torch.addmm(biases, seen[-1], weights)))
            seen.append(activated[-1] * self.masks[depth] if self.masks else activated[-1])
        weights, biases = self._layers[-1]
        slope = torch.addmm(biases, seen[-1], weights)
        loss = squared_error(slope.numpy(), outputs, targets)

        for depth in reversed(range(len(self._layers))):
            weight_gradient, bias_gradient = self._layer_gradients[depth]
            torch.mm(seen[depth].t(), slope, out=weight_gradient)
            torch.sum(slope, 0, out=bias_gradient)
            if depth:
                slope = torch.mm(slope, self._transposed[depth])
                if self.masks:
                    slope.mul_(self.masks[depth - 1])
                slope = self._activation_gradient(slope, activated[depth - 1])
        adam(
            *self._adam,
            fused=True,
            lr=rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=0,
            amsgrad=False,
            maximize=False,
        )
        return loss
