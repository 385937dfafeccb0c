"""A network as the search's evaluator, with a cache of its latest answers."""

import math

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble
from plywise.games.compiling import compiled, observe_all
from plywise.games.twoplayer import Planes, State, all_symmetries, players_of, value_count
from plywise.inference.model import Floats, Model
from plywise.inference.values import ValueEvaluator

Indices = NDArray[np.int64]
kernel = jit(_nrt=False, error_model="numpy")

CACHED_NUMBERS, MOST_CACHED = 4_000_000, 65_536
KEY, ROW = range(2)


class NetworkEvaluator:
    """It sees each position in one symmetry, which the position and the seed decide.

    So an answer depends neither on the rest of the batch nor on the cache.
    """

    def __init__(
        self, model: Model, seed: int = 0, lead_weight: float = 0.0, temperature: float = 1.0
    ) -> None:
        self.model, game = model, model.network.game
        self._observe, self._shape = compiled(observe_all, game), game.planes_shape()
        self._lead_weight = float(lead_weight) if hasattr(game, "territory") else 0.0
        self._temperature = float(temperature)
        width = game.num_actions() + value_count(game)
        slots = min(MOST_CACHED, CACHED_NUMBERS // width)
        self._cached = np.empty((slots, width), np.float32)
        """A ring, so that a short search touches little of it: priors, and then the values."""
        self._index = np.zeros((slots + 1, 2), np.int64)
        """The key of each row of that, and by a key's remainder its row. The last has the count."""
        self._cells, self._actions = all_symmetries(game)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self._factors = np.random.default_rng(seed).integers(2**63, size=math.prod(self._shape)) | 1
        """A position's key is the sum of these times its planes."""

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        count, (depth, rows, columns) = len(states), self._shape
        planes = self._planes(states).reshape(count, -1).view(np.int32)
        boards, misses = np.empty_like(planes), np.empty((count, 2), np.int64)
        answers = np.empty((count, self._cached.shape[1]), np.float32)
        lists = self._index, self._cached, misses, answers
        if new := _look_up(planes, self._factors, self._cells, boards, *lists):
            out = self.model(boards[:new].view(np.float32).reshape(new, rows, columns, depth))
            raw = np.concatenate([out.policy, out.value[:, None], out.others, out.lead[:, None]], 1)
            _take_in(
                np.ascontiguousarray(raw),
                self._temperature,
                self._lead_weight,
                self._actions,
                *lists,
            )
        return answers[:, : self._actions.shape[1]], answers[:, self._actions.shape[1] :]

    def ownership(self, state: State) -> Planes:
        """The mean over all the symmetries."""
        cells, (depth, rows, columns) = self._cells, self._shape
        boards = self._planes(state[None].copy()).reshape(depth, -1).T[cells]
        out = self.model(np.ascontiguousarray(boards).reshape(-1, rows, columns, depth))
        owners: Planes = np.take_along_axis(np.tanh(out.ownership), cells.argsort(), 1).mean(axis=0)
        return owners.reshape(rows, columns)

    def leads(self, states: State) -> Floats:
        """The mover's, as `territory` scales them."""
        return self.model(
            np.ascontiguousarray(self._planes(states).transpose(0, 2, 3, 1))
        ).lead.copy()

    def _planes(self, states: State) -> Planes:
        planes = np.zeros((len(states), *self._shape), np.float32)
        self._observe(states, planes)
        return planes


def evaluator_for(
    model: Model, seed: int = 0, lead_weight: float = 0.0, temperature: float = 1.0
) -> NetworkEvaluator | ValueEvaluator:
    if players_of(model.network.game) == 1:
        return ValueEvaluator(model)
    return NetworkEvaluator(model, seed, lead_weight, temperature)


@kernel
def _look_up(
    planes: NDArray[np.int32],
    factors: Indices,
    cells: Indices,
    boards: NDArray[np.int32],
    index: Indices,
    cached: Floats,
    misses: Indices,
    answers: Floats,
) -> int:
    """Answer what is in the cache. Each other position gets its number and its key in `misses`,
    and its image, cell by cell, in `boards`. Returns how many those are."""
    area, new = cells.shape[1], 0
    depth = len(factors) // area
    for position in range(len(planes)):
        total = 0
        for place in range(len(factors)):
            bits = planes[position, place]
            total += (bits ^ bits >> 23) * factors[place]  # A float's low bits are mostly zeros.
        key = scramble(total)
        row = index[key % len(cached), ROW]
        if index[row, KEY] == key:
            for column in range(cached.shape[1]):
                answers[position, column] = cached[row, column]
            continue
        symmetry = below(key, len(cells))
        for cell in range(area):
            for plane in range(depth):
                source = np.uint64(plane * area + cells[symmetry, cell])
                boards[new, np.uint64(cell * depth + plane)] = planes[position, source]
        misses[new, 0], misses[new, 1] = position, key
        new += 1
    return new


@kernel
def _take_in(
    raw: Floats,
    temperature: float,
    lead_weight: float,
    actions: Indices,
    index: Indices,
    cached: Floats,
    misses: Indices,
    answers: Floats,
) -> None:
    """Turn the network's logits, values and lead into the answer to each miss, and cache that."""
    count = actions.shape[1]
    for new in range(len(raw)):
        position, key = misses[new, 0], misses[new, 1]
        row, symmetry = index[-1, ROW] % len(cached), below(key, len(actions))
        highest, total = raw[new, 0], 0.0
        for action in range(count):
            highest = raw[new, action] if raw[new, action] > highest else highest
        for action in range(count):
            weight = math.exp(np.float32((raw[new, action] - highest) / temperature))
            cached[row, actions[symmetry, action]] = weight
            total += weight
        for action in range(count):
            answers[position, action] = cached[row, action] = cached[row, action] / total
        for column in range(count + 1, cached.shape[1]):
            answers[position, column] = cached[row, column] = math.tanh(raw[new, column])
        value, lead = math.tanh(raw[new, count]), math.tanh(raw[new, cached.shape[1]])
        answers[position, count] = cached[row, count] = value + lead_weight * (lead - value)
        index[row, KEY], index[key % len(cached), ROW] = key, row
        index[-1, ROW] += 1
