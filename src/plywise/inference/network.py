"""The residual networks that give priors and a value, written once for learning and for play.

`Network.forward` is in terms of `Layers`, which PyTorch computes and ONNX graphs record.
"""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray

from plywise.games.twoplayer import Game, moves_are_cells, value_count

T = TypeVar("T")
Arrays = Mapping[str, NDArray[Any]]

HIDDEN = 64
FLAT_CHANNELS = 8


class Layers(Protocol[T]):
    """A board is (batch, rows, columns, channels). A name is that of the layer's weights."""

    def convolve(self, name: str, board: T, rectify: bool = False) -> T:
        """3×3. Its weights are a matrix, which is what the Muon optimizer works on."""

    def linear(self, name: str, units: T, rectify: bool = False) -> T: ...

    def join(self, first: T, second: T) -> T:
        """Their sum, rectified."""

    def mean(self, board: T) -> T:
        """(batch, 1, 1, channels)"""

    def flatten(self, board: T) -> T: ...


class Prediction(NamedTuple, Generic[T]):
    """All for the player to move."""

    policy: T
    """(batch, actions), logits"""
    reply: T
    """(batch, actions), logits of the move after"""
    value: T
    """(batch,), before tanh"""
    lead: T
    """(batch,)"""
    ownership: T
    """(batch, cells), before tanh"""
    others: T
    """(batch, values − 1): in a game with `payoffs` the next players' values, before tanh"""


@dataclass(frozen=True, eq=False)
class _Trunk:
    game: Game
    blocks: int
    channels: int
    _: KW_ONLY
    value_unit: float = 1.0
    """A lone player's value is not squashed by tanh, but measured in this."""
    afterstates: bool = False
    """Whether it has learned to value the position between a lone player's move and an event."""


@dataclass(frozen=True, eq=False)
class Convolutional(_Trunk):
    """If a game's actions are its cells, and perhaps a pass, this network plays any size.

    It has no normalisation: each block's second layer starts small, and Muon keeps the scale.
    """

    global_pooling: bool

    def matrices(self) -> Iterator[tuple[str, int, int]]:
        """Each layer's name, outputs and inputs."""
        (planes, rows, columns), width = self.game.planes_shape(), self.channels
        yield "trunk.stem", width, 9 * planes
        for block, pools in self._blocks():
            yield from ((f"{block}.{layer}", width, 9 * width) for layer in ("first", "second"))
            if pools:
                yield f"{block}.context", width, width
        any_size, cells = moves_are_cells(self.game), rows * columns
        yield "cell_outputs", 3, width  # Policy, reply and ownership.
        yield "features", width if any_size else FLAT_CHANNELS, width
        yield "hidden", HIDDEN, width if any_size else FLAT_CHANNELS * cells
        other_moves = self.game.num_actions() - cells * any_size
        # The mover's value, the lead, those moves, and the other players' values.
        yield "board_outputs", 1 + 2 * other_moves + value_count(self.game), HIDDEN

    def taps(self, name: str) -> int:
        """A layer's inputs are this many runs of channels."""
        return 9 if name.startswith("trunk") and "context" not in name else 1

    def forward(self, layers: Layers[T], planes: T) -> list[T]:
        board = layers.convolve("trunk.stem", planes, rectify=True)
        for block, pools in self._blocks():
            inner = layers.convolve(f"{block}.first", board, rectify=not pools)
            if pools:
                inner = layers.join(inner, layers.linear(f"{block}.context", layers.mean(board)))
            board = layers.join(layers.convolve(f"{block}.second", inner), board)
        features = layers.linear("features", board, rectify=True)
        summary = layers.flatten(layers.mean(features) if moves_are_cells(self.game) else features)
        hidden = layers.linear("hidden", summary, rectify=True)
        return [layers.linear("cell_outputs", board), layers.linear("board_outputs", hidden)]

    def predict(self, outputs: list[Any], library: Any) -> Prediction[Any]:
        """Name the parts of what `forward` gave. The library is NumPy or PyTorch."""
        cells, board = outputs[0].reshape(len(outputs[0]), -1, 3), outputs[1]
        end = board.shape[1] + 1 - value_count(self.game)
        policy, reply = board[:, 2:end:2], board[:, 3:end:2]
        if moves_are_cells(self.game):
            policy = library.concatenate([cells[..., 0], policy], 1)
            reply = library.concatenate([cells[..., 1], reply], 1)
        return Prediction(policy, reply, board[:, 0], board[:, 1], cells[..., 2], board[:, end:])

    def _blocks(self) -> Iterator[tuple[str, bool]]:
        for number in range(self.blocks):
            yield f"trunk.blocks.{number}", self.global_pooling and number % 3 == 1


@dataclass(frozen=True, eq=False)
class Dense(_Trunk):
    """On a small board, it sees several times as many positions a second as convolutions do."""

    def matrices(self) -> Iterator[tuple[str, int, int]]:
        (planes, rows, columns), width = self.game.planes_shape(), self.channels
        yield "stem", width, planes * rows * columns
        for layer in ("first", "second"):
            yield from ((f"{layer}.{block}", width, width) for block in range(self.blocks))
        yield (
            "outputs",
            2 * self.game.num_actions() + 1 + rows * columns + value_count(self.game),
            width,
        )

    def taps(self, name: str) -> int:
        _, rows, columns = self.game.planes_shape()
        return rows * columns if name.startswith("stem") else 1

    def forward(self, layers: Layers[T], planes: T) -> list[T]:
        units = layers.linear("stem", layers.flatten(planes), rectify=True)
        for block in range(self.blocks):
            inner = layers.linear(f"first.{block}", units, rectify=True)
            units = layers.join(layers.linear(f"second.{block}", inner), units)
        return [layers.linear("outputs", units)]

    def predict(self, outputs: list[Any], library: Any) -> Prediction[Any]:
        (out,), moves = outputs, self.game.num_actions()
        end = out.shape[1] + 1 - value_count(self.game)
        value, lead, ownership = (
            out[:, 2 * moves],
            out[:, 2 * moves + 1],
            out[:, 2 * moves + 2 : end],
        )
        return Prediction(
            out[:, :moves], out[:, moves : 2 * moves], value, lead, ownership, out[:, end:]
        )


Network = Convolutional | Dense


def weight_shapes(network: Network) -> dict[str, tuple[int, ...]]:
    """In the order that checkpoints number them."""
    shapes: dict[str, tuple[int, ...]] = {}
    for name, outputs, inputs in network.matrices():
        shapes[f"{name}.weight"] = outputs, inputs
        if not name.endswith("context"):
            shapes[f"{name}.bias"] = (outputs,)
    return shapes
