"""Binding a kernel to a game. A method that Numba cannot compile is called as plain Python."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numba import types
from numba.extending import overload

from plywise.compiled.binding import bind, generic, is_built_in, pin, version_for
from plywise.compiled.cache import remembered
from plywise.games import callouts
from plywise.games.callouts import Buffers, buffers_for
from plywise.games.setup import GameKey
from plywise.games.twoplayer import Extras, Game, Planes, State

P = ParamSpec("P")
R = TypeVar("R")


def compiled(kernel: Callable[Concatenate[Any, P], R], game: Game) -> Callable[P, R]:
    """A kernel that serves any game, as machine code for this one."""
    if not (slow := slow_methods(game)):
        return bind(kernel, game, Extras)
    functions, fields = callouts.connect(game)
    bound: Any = bind(kernel, game, Extras, callouts.standing_in_for(slow), fields)
    bound.functions = functions  # The machine code has only their addresses.
    return bound  # type: ignore[no-any-return]


def slow_methods(game: Game) -> tuple[str, ...]:
    """Those that run as plain Python."""
    return () if is_built_in(type(game)) else _slow_methods(GameKey(game))


@lru_cache(maxsize=64)
def _slow_methods(key: GameKey) -> tuple[str, ...]:
    def find() -> str:
        return " ".join(compile_errors(key.game) if _error_in(probe, key.game) else ())

    state = buffers_for(key.game).state
    version = version_for(key.game, compiled, state.dtype)
    return tuple(remembered(f"slow-{type(key.game).__name__}", version, find).split())


def compile_errors(game: Game) -> dict[str, Exception]:
    """What Numba says of each method that it cannot compile."""
    errors = {name: _error_in(use, game) for name, use in USES.items() if hasattr(game, name)}
    return {name: error for name, error in errors.items() if error}


def _error_in(kernel: Any, game: Game) -> Exception | None:
    try:
        pin(bind(kernel, game, Extras), buffers_for(game), 0)
    except Exception as error:  # Numba's errors share no type.
        return error
    return None


def as_reward(returned: object) -> float:
    """What `step` gave, which may be nothing."""
    return float(returned) if isinstance(returned, int | float | np.number) else 0.0


@overload(as_reward, strict=False)  # type: ignore[untyped-decorator]
def _as_reward(returned: Any) -> Any:
    if isinstance(returned, types.Number | types.Boolean):
        return lambda returned: np.float64(returned)
    if isinstance(returned, types.Optional):
        return lambda returned: 0.0 if returned is None else returned * 1.0
    return lambda returned: 0.0


@generic
def observe_all(game: Any, states: State, out: Planes) -> None:
    for index in range(len(states)):
        game.observe(states[index], out[index])


@generic
def probe(game: Any, given: Buffers, action: int) -> tuple[int, bool, float]:
    """Play a move or an event as the search does, and keep all that the rules say on the way.

    Returns who is to play then, whether the game is over, and the reward.
    """
    state = given.state
    if action < 0:  # Never so: this part has only to compile.
        game.candidates(state, given.mask)
        game.vary(state, action)
        given.planes[0, 0, 0] = game.territory(state, given.owners) + game.can_win(state)
        given.mask[game.random_move(state, action)] = False
    if game.to_play(state) < 0:
        game.chances(state, given.chances)
    else:
        game.legal(state, given.mask)
        game.observe(state, given.planes)
    reward = as_reward(game.step(state, action))
    over = game.outcome(state)[0]
    if over:
        game.payoffs(state, given.payoffs)
    return np.int64(game.to_play(state)), bool(over), reward  # type: ignore[return-value]


def _use(name: str, use: Callable[[Any, Buffers, int], object]) -> Any:
    use.__name__ = use.__qualname__ = f"use_{name}"
    return generic(use)


USES = {
    name: _use(name, use)
    for name, use in {
        "to_play": lambda game, given, n: np.int64(game.to_play(given.state)),
        "legal": lambda game, given, n: game.legal(given.state, given.mask),
        "step": lambda game, given, n: as_reward(game.step(given.state, n)),
        "outcome": lambda game, given, n: game.outcome(given.state)[1] * 1.0,
        "observe": lambda game, given, n: game.observe(given.state, given.planes),
        "chances": lambda game, given, n: game.chances(given.state, given.chances),
        "payoffs": lambda game, given, n: game.payoffs(given.state, given.payoffs),
        "candidates": lambda game, given, n: game.candidates(given.state, given.mask),
        "random_move": lambda game, given, n: given.mask[game.random_move(given.state, n)],
        "can_win": lambda game, given, n: game.can_win(given.state) + 0,
        "vary": lambda game, given, n: game.vary(given.state, n),
        "territory": lambda game, given, n: game.territory(given.state, given.owners) * 1.0,
    }.items()
}
"""Each method that the search calls, alone."""
