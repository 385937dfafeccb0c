"""The Q-learner's small loops, which would each be several slow calls in NumPy or PyTorch."""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import scramble

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Actions = NDArray[np.int64]

GREEDY = -1


@jit
def explore(
    held: Actions,
    allowed: Flags,
    first: float,
    spread: float,
    hold: float,
    draws: NDArray[np.float64],
) -> None:
    """With chance ε, put in `held` an action drawn uniformly from those allowed, and else GREEDY.

    ε is `first` in the first game, and falls by the factor `spread` over the games. With chance
    `hold` a game keeps its last choice instead.
    """
    for game in range(len(held)):
        epsilon, draw = first * spread ** (-game / len(held)), (draws[game] - hold) / (1 - hold)
        if draw < 0 and held[game] != GREEDY and allowed[game, held[game]]:
            continue
        held[game] = GREEDY
        if 0 <= draw < epsilon:
            choices = 0
            for is_allowed in allowed[game]:
                choices += is_allowed
            to_skip = int(draw / epsilon * choices)
            for action in range(allowed.shape[1]):
                to_skip -= allowed[game, action]
                if to_skip < 0:
                    held[game] = action
                    break


@jit
def draw_dropout(kept: Floats, chance: float, seed: int) -> None:
    """Fill `kept` with 0 at that chance, and otherwise with the factor that keeps the mean."""
    threshold, scale = int(chance * 2**63), np.float32(1 / (1 - chance))
    for index in range(len(kept)):
        kept[index] = scale if scramble(seed + index) >= threshold else np.float32(0)


@jit
def loss_and_slope(
    values: Floats, chosen: Actions, targets: Floats, is_huber: bool, slope: Floats
) -> float:
    """The mean loss of each row's chosen value. `slope` becomes its gradient by the network's
    outputs, which are the values or else those of a dueling head."""
    total, (rows, actions) = 0.0, values.shape
    is_dueling = slope.shape[1] > actions
    for row in range(rows):
        error = values[row, chosen[row]] - targets[row]
        gradient = min(1.0, max(-1.0, error)) if is_huber else 2.0 * error
        total += gradient * (error - gradient / 2) if is_huber else error * error
        for action in range(actions):
            slope[row, action] = gradient / rows * ((action == chosen[row]) - is_dueling / actions)
        if is_dueling:
            slope[row, actions] = gradient / rows
    return float(total / rows)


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
