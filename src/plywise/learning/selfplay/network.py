"""A network's weights in PyTorch, for learning."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plywise.inference.network import Network, Prediction, weight_shapes

STARTS_SMALL = ("second", "context", "outputs")


class TorchNetwork(nn.Module):
    def __init__(self, network: Network, seed: int = 0) -> None:
        super().__init__()
        self.network = network
        generator = torch.Generator().manual_seed(seed % 2**63)
        for name, shape in weight_shapes(network).items():
            share = 0.1 if any(part in name for part in STARTS_SMALL) else 1
            spread = share * (2 / shape[-1]) ** 0.5 * (len(shape) > 1)
            start = torch.empty(shape).normal_(0, spread, generator=generator)
            _register(self, name, nn.Parameter(start))

    def forward(self, boards: Tensor) -> Prediction[Tensor]:
        """From (batch, rows, columns, planes)."""
        outputs = self.network.forward(_Layers(dict(self.named_parameters())), boards)
        return self.network.predict([output.float() for output in outputs], torch)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


class _Layers:
    def __init__(self, weights: dict[str, nn.Parameter]) -> None:
        self._weights = weights

    def convolve(self, name: str, board: Tensor, rectify: bool = False) -> Tensor:
        # The channels stay last in memory, so turning these copies nothing.
        bias = self._weights[f"{name}.bias"]
        kernel = self._weights[f"{name}.weight"].view(len(bias), 3, 3, -1).permute(0, 3, 1, 2)
        sums = functional.conv2d(board.permute(0, 3, 1, 2), kernel, bias, padding=1)
        return (sums.relu_() if rectify else sums).permute(0, 2, 3, 1)

    def linear(self, name: str, units: Tensor, rectify: bool = False) -> Tensor:
        matrix, bias = self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")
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
