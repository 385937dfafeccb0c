"""The residual networks that give priors and a value."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plywise.games.twoplayer import Game, moves_are_cells
from plywise.learning.selfplay.settings import NetworkSettings

Arrays = Mapping[str, NDArray[Any]]

HIDDEN = 64
FLAT_CHANNELS = 8


class Prediction(NamedTuple):
    """All for the player to move."""

    policy: Tensor
    """(batch, actions), logits"""
    reply: Tensor
    """(batch, actions), logits of the move after"""
    value: Tensor
    """(batch,), before tanh"""
    lead: Tensor
    """(batch,)"""
    ownership: Tensor
    """(batch, cells), before tanh"""


class Convolution(nn.Module):
    """3×3, with its weights kept as a matrix, which is what the Muon optimizer works on."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(outputs, 9 * inputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def kernel(self) -> Tensor:
        return self.weight.view(len(self.bias), 3, 3, -1).permute(0, 3, 1, 2)

    def forward(self, planes: Tensor) -> Tensor:
        return functional.conv2d(planes, self.kernel(), self.bias, padding=1)


class Block(nn.Module):
    """It has no normalisation: the second convolution starts small, and Muon keeps the scale."""

    def __init__(self, channels: int, pooling: bool) -> None:
        super().__init__()
        self.first, self.second = Convolution(channels, channels), Convolution(channels, channels)
        self.context = nn.Linear(channels, channels, bias=False) if pooling else None

    def forward(self, planes: Tensor) -> Tensor:
        inner: Tensor = self.first(planes)
        if self.context:
            inner = inner.add_(self.context(by_cell(planes).mean(1))[:, :, None, None])
        return torch.relu_(self.second(inner.relu_()).add_(planes))


class Trunk(nn.Module):
    def __init__(self, planes: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.stem = Convolution(planes, settings.channels)
        pooled = (settings.global_pooling and n % 3 == 1 for n in range(settings.blocks))
        self.blocks: Any = nn.Sequential(*(Block(settings.channels, each) for each in pooled))

    def forward(self, planes: Tensor) -> Tensor:
        return self.blocks(self.stem(planes).relu_())  # type: ignore[no-any-return]


class Network(nn.Module):
    """From planes (batch, planes, rows, columns) to a `Prediction`."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


class Convolutional(Network):
    """If a game's actions are its cells, and perhaps a pass, this network plays any size."""

    def __init__(self, game: Game, settings: NetworkSettings) -> None:
        super().__init__()
        planes, rows, columns = game.planes_shape()
        channels, actions, cells = settings.channels, game.num_actions(), rows * columns
        self.moves_are_cells = moves_are_cells(game)
        self.trunk: Any = Trunk(planes, settings)
        self.cell_outputs = nn.Linear(channels, 3)  # Policy, reply and ownership.
        self.features = nn.Linear(channels, channels if self.moves_are_cells else FLAT_CHANNELS)
        self.hidden = nn.Linear(channels if self.moves_are_cells else FLAT_CHANNELS * cells, HIDDEN)
        other_moves = actions - cells if self.moves_are_cells else actions
        self.board_outputs = nn.Linear(HIDDEN, 2 + 2 * other_moves)  # Value, lead and those moves.

    def forward(self, planes: Tensor) -> Prediction:
        cells = by_cell(self.trunk(planes))
        policy, reply, ownership = self.cell_outputs(cells).float().unbind(2)
        features = self.features(cells).relu_()
        summary = features.mean(1) if self.moves_are_cells else features.flatten(1)
        board = self.board_outputs(self.hidden(summary).relu_()).float()
        if self.moves_are_cells:
            policy = torch.cat([policy, board[:, 2::2]], 1)
            reply = torch.cat([reply, board[:, 3::2]], 1)
        else:
            policy, reply = board[:, 2::2], board[:, 3::2]
        return Prediction(policy, reply, board[:, 0], board[:, 1], ownership)


class Dense(Network):
    """On a small board, it sees several times as many positions a second as convolutions do."""

    def __init__(self, game: Game, settings: NetworkSettings) -> None:
        super().__init__()
        planes, rows, columns = game.planes_shape()
        width, actions, blocks = settings.channels, game.num_actions(), range(settings.blocks)
        self.parts = [actions, actions, 1, 1, rows * columns]
        self.stem = nn.Linear(planes * rows * columns, width)
        self.first = nn.ModuleList(nn.Linear(width, width) for _ in blocks)
        self.second = nn.ModuleList(nn.Linear(width, width) for _ in blocks)
        self.outputs = nn.Linear(width, sum(self.parts))

    def forward(self, planes: Tensor) -> Prediction:
        units = self.stem(by_cell(planes).flatten(1)).relu_()
        for first, second in zip(self.first, self.second, strict=True):
            units = second(first(units).relu_()).add_(units).relu_()
        policy, reply, value, lead, ownership = self.outputs(units).float().split(self.parts, 1)
        return Prediction(policy, reply, value[:, 0], lead[:, 0], ownership)


def new_network(game: Game, settings: NetworkSettings, seed: int = 0) -> Network:
    network = (Dense if settings.dense else Convolutional)(game, settings)
    generator = torch.Generator().manual_seed(seed % 2**63)
    for name, parameter in network.named_parameters():
        starts_small = any(part in name for part in ("second", "context", "outputs"))
        spread = (2 / parameter.shape[-1]) ** 0.5 * (0.1 if starts_small else 1)
        nn.init.normal_(parameter, 0, spread * (parameter.dim() > 1), generator)
    return network


def load_network(game: Game, settings: NetworkSettings, arrays: Arrays) -> Network:
    """Raises a RuntimeError if the arrays do not fit, before `settings` can take any memory."""
    with torch.device("meta"):
        network = (Dense if settings.dense else Convolutional)(game, settings)
    tensors = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    network.load_state_dict(tensors, assign=True)
    return network


def by_cell(planes: Tensor) -> Tensor:
    """(batch, cells, channels). The channels are last in memory, so this copies nothing."""
    return planes.flatten(2).transpose(1, 2)
