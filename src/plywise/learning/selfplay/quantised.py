"""The network's trunk in 8-bit integers, for inference on processors with AVX-512 VNNI."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from plywise.compiled import int8
from plywise.learning.selfplay.network import Trunk


def can_quantise(trunk: Trunk) -> bool:
    channels, planes = len(trunk.stem.bias), trunk.stem.kernel().shape[1]
    fits = channels % int8.GROUP == 0 and 2 * planes <= channels
    return fits and int8.is_supported()


class QuantisedTrunk(nn.Module):
    @torch.no_grad()
    def __init__(self, trunk: Trunk) -> None:
        super().__init__()
        self.channels = channels = len(trunk.stem.bias)
        stem = trunk.stem.weight.view(channels, 9, -1)
        signed = functional.pad(torch.cat([stem, -stem], 2), (0, channels - 2 * stem.shape[2]))
        inner = [layer for block in trunk.blocks for layer in (block.first, block.second)]
        matrices = torch.stack([signed.flatten(1), *(layer.weight for layer in inner)])
        biases = torch.stack([layer.bias for layer in (trunk.stem, *inner)])
        contexts = torch.zeros(len(matrices), channels, channels)
        for number, block in enumerate(trunk.blocks):
            if block.context:
                contexts[1 + 2 * number] = block.context.weight.T
        self.layers = int8.pack(matrices.numpy(), biases.numpy(), contexts.numpy())

    def forward(self, planes: Tensor) -> Tensor:
        by_cell = planes.numpy().transpose(0, 2, 3, 1)
        out = np.empty((*by_cell.shape[:3], self.channels), np.float32)
        int8.run_stack(np.ascontiguousarray(by_cell), self.layers, out)
        return torch.from_numpy(out.transpose(0, 3, 1, 2))
