"""The terms of each action's value, for showing the Bellman equation with its numbers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plywise.planning.mdp.checks import Transitions, checked_model
from plywise.planning.mdp.evaluation import action_values
from plywise.planning.mdp.model import MISSING, Floats


class Outcome(NamedTuple):
    state: Any
    """Its number, or whatever a caller names it by."""
    chance: float
    value: float


class ActionValue(NamedTuple):
    """value = reward + γ · Σ chance · value of each outcome."""

    action: Any
    reward: float
    outcomes: list[Outcome]
    """The likeliest first."""
    value: float

    def as_json(self, place: str = "state") -> dict[str, object]:
        outcomes = [
            {place: state, "chance": chance, "value": _finite(value)}
            for state, chance, value in self.outcomes
        ]
        return self._asdict() | {"outcomes": outcomes, "value": _finite(self.value)}


def bellman_terms(
    transitions: Transitions, rewards: ArrayLike, gamma: float, values: Floats, first: int = 0
) -> Iterator[list[ActionValue]]:
    """For each state from `first` on, the actions that it has."""
    model = checked_model(transitions, rewards, gamma)
    worth = action_values(transitions, rewards, gamma, values)

    def terms(state: int, action: int) -> ActionValue:
        row = int(model.first_row[state]) + action
        entries = slice(*model.first_entry[row : row + 2])
        steps = zip(model.chances[entries].tolist(), model.targets[entries].tolist(), strict=True)
        outcomes = [Outcome(to, p, values.item(to)) for p, to in sorted(steps, reverse=True)]
        return ActionValue(action, model.rewards.item(row), outcomes, worth.item(state, action))

    present = (model.rewards != MISSING).reshape(worth.shape)
    for state in range(first, len(worth)):
        yield [terms(state, action) for action in np.flatnonzero(present[state]).tolist()]


def _finite(value: float) -> float | None:
    return value if np.isfinite(value) else None
