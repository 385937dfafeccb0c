"""Random play in compiled code: drawing an event or a move, and stepping."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.chance import CHANCE
from plywise.compiled.binding import generic
from plywise.compiled.scramble import below, scramble
from plywise.games.compiling import as_reward
from plywise.games.twoplayer import LONGEST_LIMIT, Mask, State

Reals = NDArray[np.float64]


@generic
def list_chances(game: Any, state: State, out: Reals) -> None:
    for event in range(len(out)):
        out[event] = 0.0
    game.chances(state, out)


@generic
def list_payoffs(game: Any, state: State, out: Reals) -> None:
    for player in range(len(out)):
        out[player] = 0.0
    game.payoffs(state, out)


@generic
def draw_event(game: Any, state: State, chances: Reals, random: int) -> int:
    """By the 63 bits of `random`."""
    list_chances(game, state, chances)
    point, total, event = random * 2.0**-63, 0.0, 0
    for chance in chances:  # With no branch, which would be mispredicted.
        total += chance
        event += total <= point
    while event == len(chances) or chances[event] <= 0:  # The chances add up to just under 1.
        event -= 1
        if event < 0:
            raise ValueError("it is chance's turn, but no event has a chance")
    return event


@generic
def draw_move(game: Any, state: State, mask: Mask, random: int) -> int:
    """The game's own `random_move`, or else any legal move."""
    action: int = game.random_move(state, random)
    if action >= 0:
        return action
    game.legal(state, mask)
    count = 0
    for allowed in mask:
        count += allowed
    if count == 0:
        raise ValueError("the game is not over, but no move is legal")
    skip, action = below(random, count), 0
    for allowed in mask:
        skip -= allowed
        action += skip >= 0
    return action


@generic
def play_events(game: Any, state: State, chances: Reals, random: int) -> float:
    """Go on until a player is to move or the game is over, and return the rewards."""
    rewards = 0.0
    for _ in range(LONGEST_LIMIT):
        if game.to_play(state) != CHANCE or game.outcome(state)[0]:
            return rewards
        random = scramble(random)
        rewards += as_reward(game.step(state, draw_event(game, state, chances, random)))
    raise ValueError("chance never gives up its turn")
