"""A model as `solve_mdp` takes it, with the names that its source uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from plywise.errors import InputError

Label = str | int
MAX_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False)
class Process:
    transitions: Any
    rewards: NDArray[np.float64]
    states: Sequence[Label]
    """The model may have one more state, last: an end that the source only implies."""
    actions: NDArray[Any]
    """(S, A) labels. Each state has its own, so that many names cost no more than a few."""
    lines: NDArray[np.int64] | None = None
    """(S, A): where in a file each action is first given."""
    gamma: float | None = None
    has_costs: bool = False
    """Whether the source gave costs, which are here as negative rewards."""

    def place(self, state: int, action: int | None) -> str:
        words = [f"state {self.states[state]!r}"]
        if action is not None:
            words.append(f"action {self.actions.item(state, action)!r}")
        if self.lines is not None:
            words.insert(0, f"line {self.lines[state, action or 0]}")
        return ", ".join(words)


def tabulate(
    shape: tuple[int, int],
    states: ArrayLike,
    actions: ArrayLike,
    targets: ArrayLike,
    chances: ArrayLike,
    rewards: ArrayLike,
) -> tuple[csr_array, NDArray[np.float64]]:
    """The transitions and expected rewards for a list of outcomes. A state with none is an end."""
    count, width = shape
    if count * width > MAX_PAIRS:
        raise InputError(f"{count:,} states × {width:,} actions is over the limit of {MAX_PAIRS:,}")
    rows = np.asarray(states, np.int64) * width + np.asarray(actions, np.int64)
    totals = np.bincount(rows, np.asarray(chances), count * width)
    sums = np.bincount(rows, np.multiply(chances, rewards), count * width)
    expected = np.divide(sums, totals, out=np.zeros(count * width), where=totals != 0)
    expected[np.bincount(rows, minlength=count * width) == 0] = -np.inf
    ends = np.flatnonzero(np.bincount(rows // width, minlength=count) == 0)
    expected[ends * width] = 0
    places = np.append(rows, ends * width), np.append(targets, ends).astype(np.int64)
    transitions = csr_array(
        (np.append(chances, np.ones(len(ends))), places), (expected.size, count)
    )
    return transitions, expected.reshape(shape)
