"""Compiled stand-ins for a game's methods, which call the Python ones.

The arguments and the results pass through buffers that both sides know.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.compiled.callout import call_python
from plywise.games.twoplayer import Game, Mask, Planes, State, events_of, start_of, value_count

Reals = NDArray[np.float64]

TO_PLAY, OUTCOME, STEP, VARY, RANDOM_MOVE, CAN_WIN, TERRITORY = range(7)
LEGAL, CANDIDATES, OBSERVE, CHANCES, PAYOFFS = range(7, 12)


class Buffers(NamedTuple):
    """One of each array that a method takes."""

    state: State
    mask: Mask
    planes: Planes
    owners: Planes
    chances: Reals
    payoffs: Reals


def buffers_for(game: Game) -> Buffers:
    shape = game.planes_shape()
    return Buffers(
        start_of(game),
        np.zeros(game.num_actions(), np.bool_),
        np.zeros(shape, np.float32),
        np.zeros(shape[1:], np.float32),
        np.zeros(events_of(game)),
        np.zeros(value_count(game)),
    )


def connect(game: Any) -> tuple[list[Callable[[int], float]], dict[str, Any]]:
    """The functions that the stand-ins call, and the fields by which they find them."""
    state, mask, planes, owners, chances, payoffs = buffers = buffers_for(game)

    def outcome(_: int) -> float:
        over, value = game.outcome(state)
        return float(value) if over else math.nan

    def step(action: int) -> float:
        reward = game.step(state, action)
        return float(reward) if isinstance(reward, int | float | np.number) else 0.0

    def vary(random: int) -> float:
        game.vary(state, random)
        return 0.0

    def filling(name: str, out: NDArray[Any]) -> Callable[[int], float]:
        def fill(_: int) -> float:
            out.fill(0)
            returned = getattr(game, name)(state, out)
            return float(returned) if out is owners else 0.0

        return fill

    functions: list[Callable[[int], float]] = [
        lambda _: float(game.to_play(state)),
        outcome,
        step,
        vary,
        lambda random: float(game.random_move(state, random)),
        lambda _: float(game.can_win(state)),
        filling("territory", owners),
        filling("legal", mask),
        filling("candidates", mask),
        filling("observe", planes),
        filling("chances", chances),
        filling("payoffs", payoffs),
    ]
    addresses = np.array(list(map(id, functions)), np.int64)
    return functions, {"plywise_buffers": buffers, "plywise_functions": addresses}


def standing_in_for(names: Iterable[str]) -> tuple[Any, ...]:
    return tuple(getattr(_StandIns, name) for name in names)


@generic
def _copy(source: Any, target: Any) -> None:
    for index in range(target.size):
        target.flat[index] = source.flat[index]


@generic
def _ask(game: Any, function: int, state: State, number: int) -> float:
    _copy(state, game.plywise_buffers.state)
    answer: float = call_python(game.plywise_functions[function], number)
    if function in (STEP, VARY, RANDOM_MOVE):
        _copy(game.plywise_buffers.state, state)
    return answer


class _StandIns:
    plywise_buffers: Buffers

    def to_play(self, state: State) -> int:
        return int(_ask(self, TO_PLAY, state, 0))

    def outcome(self, state: State) -> tuple[bool, float]:
        value = _ask(self, OUTCOME, state, 0)
        return (False, 0.0) if math.isnan(value) else (True, value)

    def step(self, state: State, action: int) -> float:
        return _ask(self, STEP, state, action)

    def vary(self, state: State, random: int) -> None:
        _ask(self, VARY, state, random)

    def random_move(self, state: State, random: int) -> int:
        return int(_ask(self, RANDOM_MOVE, state, random))

    def can_win(self, state: State) -> bool:
        return _ask(self, CAN_WIN, state, 0) != 0

    def territory(self, state: State, out: Planes) -> float:
        lead = _ask(self, TERRITORY, state, 0)
        _copy(self.plywise_buffers.owners, out)
        return lead

    def legal(self, state: State, out: Mask) -> None:
        _ask(self, LEGAL, state, 0)
        _copy(self.plywise_buffers.mask, out)

    def candidates(self, state: State, out: Mask) -> None:
        _ask(self, CANDIDATES, state, 0)
        _copy(self.plywise_buffers.mask, out)

    def observe(self, state: State, out: Planes) -> None:
        _ask(self, OBSERVE, state, 0)
        _copy(self.plywise_buffers.planes, out)

    def chances(self, state: State, out: Reals) -> None:
        _ask(self, CHANCES, state, 0)
        _copy(self.plywise_buffers.chances, out)

    def payoffs(self, state: State, out: Reals) -> None:
        _ask(self, PAYOFFS, state, 0)
        _copy(self.plywise_buffers.payoffs, out)
