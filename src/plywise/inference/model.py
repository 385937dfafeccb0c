"""A network with its weights, ready to run: in 8 bits where that gives nearly the same answers."""

from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from plywise.games.compiling import compiled, observe_all
from plywise.games.position import SHORTEST_LIMIT, Position, random_game
from plywise.games.setup import GameKey
from plywise.games.twoplayer import Game
from plywise.inference.floats import FloatLayers
from plywise.inference.network import Arrays, Network, Prediction
from plywise.inference.onnx import INPUT, Graph, Session
from plywise.inference.quantised import QuantisedLayers, Value

Floats = NDArray[np.float32]

FEWEST_QUANTISED_CHANNELS = 16
SAMPLED_CELLS = 5000
FEWEST_SAMPLES, MOST_SAMPLES = 16, 128
MOST_DIVERGENCE, MOST_VALUE_ERROR = 0.04, 0.06
"""Means over the sample, beyond which a network stays in floats."""


class Model:
    def __init__(
        self, network: Network, weights: Arrays, quantise: bool = True, threads: int = 1
    ) -> None:
        self.network = network
        weights = {name: np.asarray(array, np.float32) for name, array in weights.items()}
        planes, rows, columns = network.game.planes_shape()
        self._shape = rows, columns, planes
        exact = FloatLayers(Graph(self._shape), weights)
        outputs = network.forward(exact, INPUT)
        quick = None
        if quantise and network.channels >= FEWEST_QUANTISED_CHANNELS:
            quick = self._quantised(exact, outputs, threads)
        self.is_quantised = quick is not None
        self._session = quick or Session(exact.graph, outputs, threads)

    def __call__(self, boards: Floats) -> Prediction[Floats]:
        """From (batch, rows, columns, planes)."""
        return self.network.predict(self._session(boards), np)

    def _quantised(self, exact: FloatLayers, outputs: list[str], threads: int) -> Session | None:
        boards, graph = sample_boards(self.network.game), Graph(self._shape)
        seen = dict(zip(exact.results, Session(exact.graph, exact.results)(boards), strict=True))
        if not all(np.isfinite(values).all() for values in seen.values()):
            return None
        layers = QuantisedLayers(graph, exact.weights, seen.values())
        results = self.network.forward(layers, Value(boards, INPUT))
        session = Session(graph, list(map(layers.floats, results)), threads)
        found = self.network.predict(session(boards), np)
        wanted = self.network.predict([seen[name] for name in outputs], np)
        divergence, value_error = differences(wanted, found)
        is_close = divergence.mean() <= MOST_DIVERGENCE and value_error.mean() <= MOST_VALUE_ERROR
        return session if is_close else None


def differences(exact: Prediction[Floats], other: Prediction[Floats]) -> tuple[Floats, Floats]:
    """For each position: the Kullback–Leibler divergence of the priors, and the value's error."""
    own, theirs = (
        out.policy - np.logaddexp.reduce(out.policy, 1, keepdims=True) for out in (exact, other)
    )
    divergence = (np.exp(own) * (own - theirs)).sum(axis=1)
    return divergence, abs(np.tanh(exact.value) - np.tanh(other.value))


def sample_boards(game: Game) -> Floats:
    """Positions from all through a few random games."""
    return _sample_boards(GameKey(game))


@lru_cache(maxsize=8)
def _sample_boards(key: GameKey) -> Floats:
    game = key.game
    _, rows, columns = game.planes_shape()
    wanted = min(MOST_SAMPLES, max(FEWEST_SAMPLES, SAMPLED_CELLS // (rows * columns)))
    rng, positions = np.random.default_rng(0), list[Position]()
    while len(positions) < 2 * wanted:
        line = islice(random_game(game, rng), SHORTEST_LIMIT)
        positions += [position for position in line if not position.is_over]
    chosen = np.linspace(0, len(positions) - 1, wanted).astype(int)
    planes = np.zeros((wanted, *game.planes_shape()), np.float32)
    compiled(observe_all, game)(np.stack([positions[index].state for index in chosen]), planes)
    return planes.transpose(0, 2, 3, 1).copy()
