"""The two methods. They differ only in what they take the next state to be worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import fraction, mix

kernel = jit(_nrt=False, error_model="numpy")

Table = NDArray[np.float64]
"""(states, actions, 3). An action that a state lacks is worth −inf."""
VALUE, AVERAGE, VISITS = range(3)
ENDED = -1


class Recipe(NamedTuple):
    is_sarsa: bool
    gamma: float
    epsilon: float
    step_size: float
    step_decay: float
    averaging: float


def new_table(allowed: NDArray[np.bool_]) -> Table:
    table = np.zeros((*allowed.shape, 3))
    table[~allowed, :VISITS] = -np.inf
    return table


@kernel
def choose(table: Table, state: int, epsilon: float, seed: int, step: int) -> int:
    """ε-greedy. Among equals, each is as likely as the next."""
    explores, values = fraction(mix(seed, 3 * step)) < epsilon, table[state, :, VALUE]
    least = -np.finfo(np.float64).max if explores else _highest(table, state)
    count = 0
    for value in values:
        count += value >= least
    skip = int(fraction(mix(seed, 3 * step + 1)) * count)
    for action in range(len(values)):
        skip -= values[action] >= least
        if skip < 0:
            return action
    return 0


@kernel
def learn(
    table: Table,
    recipe: Recipe,
    state: int,
    action: int,
    reward: float,
    following: int,
    seed: int,
    step: int,
) -> int:
    """Move Q(state, action) towards the reward and what follows. Returns the next action."""
    future, chosen = 0.0, 0
    if following != ENDED:
        chosen = choose(table, following, recipe.epsilon, seed, step)
        future = table[following, chosen, VALUE] if recipe.is_sarsa else _highest(table, following)
    entry = table[state, action]
    entry[VISITS] += 1
    rate = recipe.step_size * entry[VISITS] ** -recipe.step_decay
    entry[VALUE] += rate * (reward + recipe.gamma * future - entry[VALUE])
    entry[AVERAGE] += (entry[VALUE] - entry[AVERAGE]) / (1 + recipe.averaging * (entry[VISITS] - 1))
    return chosen


@kernel
def _highest(table: Table, state: int) -> float:
    best = -np.inf
    for value in table[state, :, VALUE]:
        best = max(best, value)
    return best
