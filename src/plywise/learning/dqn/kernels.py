"""The Q-learner's small loops, which would each be several slow calls in NumPy or PyTorch."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import scramble

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Actions = NDArray[np.int64]


@jit
def explore(
    actions: Actions, allowed: Flags, first: float, spread: float, draws: NDArray[np.float64]
) -> None:
    """With chance ε, replace an action by one drawn uniformly from those allowed.

    ε is `first` in the first game, and falls by the factor `spread` over the games.
    """
    for game in range(len(actions)):
        epsilon = first * spread ** (-game / len(actions))
        if draws[game] < epsilon:
            choices = 0
            for is_allowed in allowed[game]:
                choices += is_allowed
            to_skip = int(draws[game] / epsilon * choices)
            for action in range(allowed.shape[1]):
                to_skip -= allowed[game, action]
                if to_skip < 0:
                    actions[game] = action
                    break


@jit
def draw_dropout(kept: Floats, chance: float, seed: int) -> None:
    """Fill `kept` with 0 at that chance, and otherwise with the factor that keeps the mean."""
    threshold, scale = int(chance * 2**63), np.float32(1 / (1 - chance))
    for index in range(len(kept)):
        kept[index] = scale if scramble(seed + index) >= threshold else np.float32(0)


@jit
def squared_error(values: Floats, outputs: Actions, targets: Floats) -> float:
    """The mean squared error of each row's chosen value. `values` becomes its gradient."""
    total = 0.0
    for row in range(len(values)):
        error = values[row, outputs[row]] - targets[row]
        total += error * error
        for column in range(values.shape[1]):
            values[row, column] = 2 * error / len(values) if column == outputs[row] else 0
    return total / len(values)


@jit
def lambda_returns(
    targets: Floats,
    rewards: Floats,
    terminated: Flags,
    continues: Flags,
    first: int,
    end: int,
    envs: int,
    gamma: float,
    trace: float,
) -> None:
    """Turn the next states' values in `targets` into Watkins's λ-returns, newest first.

    The arrays are rings that hold step `n` at `n % size`, and its successor `envs` later.
    `continues` marks a step whose action was the greedy one, in the same episode as the last.
    """
    size = len(targets)
    for step in range(end - 1, first - 1, -1):
        slot, successor = step % size, (step + envs) % size
        future = 0.0 if terminated[slot] else targets[slot]
        if step + envs < end and continues[successor]:
            future += trace * (targets[successor] - future)
        targets[slot] = rewards[slot] + gamma * future
