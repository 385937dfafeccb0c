"""A game for one that has cycles is an MDP at γ = 1, whose cycles may cost or pay without end."""

import numpy as np

from plywise.chance import CHANCE
from plywise.errors import InputError
from plywise.planning.exact.table import ENDED, FOUND, Table
from plywise.planning.mdp import ModelError
from plywise.planning.mdp.model import EPSILON, Model, unsigned
from plywise.planning.mdp.solve import solve_model

BYTES_PER_STEP = 120
"""What the MDP solver takes at most."""


def solve_as_mdp(table: Table) -> None:
    count = int(table.counts[FOUND])
    try:
        solution = solve_model(_as_model(table, count))
    except ModelError as error:
        raise InputError(
            "the values do not settle, since play can go round a cycle that pays rewards for ever"
        ) from error
    table.values[:count, 0] = solution.values[:count]
    table.choices[:count] = np.maximum(solution.policy[:count], 0)


def _as_model(table: Table, count: int) -> Model:
    """A move is a row, and so are all of a state's events. Each end pays its way into one more."""
    first, players = table.first[: count + 1].astype(np.int64), table.players[:count]
    ends, steps = np.flatnonzero(players == ENDED), int(first[-1])
    places = np.append(first[ends], steps)
    chances = np.insert(table.chances[:steps] if len(table.chances) else np.ones(steps), places, 1)
    rewards = np.insert(table.rewards[:steps], places, np.append(table.values[ends, 0], 0))
    sizes = np.append(np.maximum(np.diff(first), 1), 1)
    is_chance, starts = np.append(players == CHANCE, False), sizes.cumsum() - sizes
    begins_row = np.repeat(~is_chance, sizes)
    begins_row[starts] = True
    rows = np.flatnonzero(begins_row)
    return Model(
        first_row=unsigned(np.append(0, np.where(is_chance, 1, sizes).cumsum())),
        first_entry=unsigned(np.append(rows, len(chances))),
        targets=np.insert(table.targets[:steps], places, count),
        chances=chances,
        rewards=np.add.reduceat(chances * rewards, rows),
        ends=np.arange(count + 1) == count,
        gamma=1.0,
        rounding=(2 * int(sizes.max()) + 8) * EPSILON,
    )
