"""A network's weights in PyTorch, for learning."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plywise.inference.network import Network, Prediction, weight_shapes

STARTS_SMALL = ("second", "context", "outputs")
SAMPLED_ROWS = 32


class TorchNetwork(nn.Module):
    def __init__(self, network: Network, seed: int = 0) -> None:
        super().__init__()
        self.network = network
        self.input_means: dict[str, Tensor] = {}
        """Each layer's mean input, the last time that it learned."""
        generator = torch.Generator().manual_seed(seed % 2**63)
        for name, shape in weight_shapes(network).items():
            share = 0.1 if any(part in name for part in STARTS_SMALL) else 1
            spread = share * (2 / shape[-1]) ** 0.5 * (len(shape) > 1)
            start = torch.empty(shape).normal_(0, spread, generator=generator)
            _register(self, name, nn.Parameter(start))

    def forward(self, boards: Tensor) -> Prediction[Tensor]:
        """From (batch, rows, columns, planes)."""
        layers = _Layers(dict(self.named_parameters()), self.input_means)
        outputs = self.network.forward(layers, boards)
        return self.network.predict([output.float() for output in outputs], torch)

    @contextmanager
    def centred(self) -> Iterator[None]:
        """Around an optimizer's step: have each layer learn as if its inputs had the mean 0.

        Rectified inputs are all positive, so a step in the weights would else shift every output
        at once, and whole layers would fall below zero for good.
        """
        weights = dict(self.named_parameters())
        layers = [
            (weights[f"{name}.weight"], weights[f"{name}.bias"], mean)
            for name, mean in self.input_means.items()
        ]
        with torch.no_grad():
            for matrix, bias, mean in layers:
                if matrix.grad is not None and bias.grad is not None:
                    matrix.grad.addr_(bias.grad, mean, alpha=-1)
                bias.addmv_(matrix, mean)
            yield
            for matrix, bias, mean in layers:
                bias.addmv_(matrix, mean, alpha=-1)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


class _Layers:
    def __init__(self, weights: dict[str, nn.Parameter], means: dict[str, Tensor]) -> None:
        self._weights, self._means = weights, means

    def _note_mean(self, name: str, units: Tensor, taps: int = 1) -> None:
        if torch.is_grad_enabled() and f"{name}.bias" in self._weights:
            some = units.detach()[:SAMPLED_ROWS].flatten(0, -2)
            self._means[name] = some.mean(0, dtype=torch.float32).repeat(taps)

    def convolve(self, name: str, board: Tensor, rectify: bool = False) -> Tensor:
        self._note_mean(name, board, 9)
        # The channels stay last in memory, so turning these copies nothing.
        bias = self._weights[f"{name}.bias"]
        kernel = self._weights[f"{name}.weight"].view(len(bias), 3, 3, -1).permute(0, 3, 1, 2)
        sums = functional.conv2d(board.permute(0, 3, 1, 2), kernel, bias, padding=1)
        return (sums.relu_() if rectify else sums).permute(0, 2, 3, 1)

    def linear(self, name: str, units: Tensor, rectify: bool = False) -> Tensor:
        self._note_mean(name, units)
        matrix, bias = self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")
        if name == "outputs":  # A dense network's values need more digits than bfloat16 has.
            with torch.autocast(units.device.type, enabled=False):
                return functional.linear(units.float(), matrix, bias)
        sums = functional.linear(units, matrix, bias)
        return sums.relu() if rectify else sums

    def join(self, first: Tensor, second: Tensor) -> Tensor:
        return (first + second).relu_()

    def mean(self, board: Tensor) -> Tensor:
        return board.mean((1, 2), keepdim=True)

    def flatten(self, board: Tensor) -> Tensor:
        return board.flatten(1)


def _register(module: nn.Module, name: str, parameter: nn.Parameter) -> None:
    """PyTorch takes a dotted name only as a path through modules."""
    *path, last = name.split(".")
    for step in path:
        if not hasattr(module, step):
            module.add_module(step, nn.Module())
        module = module.get_submodule(step)
    module.register_parameter(last, parameter)
