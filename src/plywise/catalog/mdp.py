"""Solving a Markov decision process from a file or from Gymnasium, in its own names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from plywise.errors import InputError
from plywise.formats.mdp import Label, Process, read_mdp, write_csv
from plywise.planning.mdp import MAX_ITERATIONS, TOLERANCE, Method, ModelError, solve_mdp

__all__ = ["SolvedProcess", "gym_process", "read_mdp", "solve_process"]


@dataclass(frozen=True)
class SolvedProcess:
    states: list[Label]
    values: list[float | None]
    """None where, at γ = 1, no policy is sure to reach an end."""
    policy: list[Label | None]
    """None there too, and at an end."""
    gamma: float
    iterations: int
    error_bound: float

    def as_json(self) -> dict[str, object]:
        return dict(vars(self))

    def rows(self) -> Iterator[tuple[Label, float | None, Label]]:
        """Each state, its value, and its action or the reason why it has none."""
        for state, value, action in zip(self.states, self.values, self.policy, strict=True):
            reason = "(cannot reach an end)" if value is None else "(end)"
            yield state, value, reason if action is None else action

    def save(self, path: Path) -> None:
        write_csv(path, [("state", "value", "action"), *self.rows()])


def gym_process(env_id: str, options: Mapping[str, Any] | None = None) -> Process:
    from plywise.formats.mdp.gym import read_gym  # Gymnasium is slow to import.

    return read_gym(env_id, options)


def solve_process(
    process: Process,
    gamma: float | None = None,
    tolerance: float = TOLERANCE,
    method: str = Method.AUTO,
    max_iterations: int = MAX_ITERATIONS,
) -> SolvedProcess:
    """γ is the one given, or else the file's, or else 1."""
    gamma = next(choice for choice in (gamma, process.gamma, 1.0) if choice is not None)
    model = process.transitions, process.rewards
    try:
        solution = solve_mdp(*model, gamma, tolerance, method=method, max_iterations=max_iterations)
    except ModelError as error:
        raise InputError(f"{process.place(error.state, error.action)}: {error.cause}") from error
    shown = np.arange(len(process.states))
    values = solution.values[shown].astype(object)
    policy = process.actions[shown, solution.policy[shown]].astype(object)
    lost = np.isinf(solution.values[shown])
    values[lost] = policy[lost | solution.ends[shown]] = None
    return SolvedProcess(
        list(process.states),
        values.tolist(),
        policy.tolist(),
        gamma,
        solution.iterations,
        solution.error_bound,
    )
