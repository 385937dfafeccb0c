"""Solving a Markov decision process from a file or from Gymnasium, in its own names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from plywise.errors import InputError
from plywise.formats.mdp import Label, Process, read_mdp, write_csv
from plywise.planning.mdp import MAX_ITERATIONS, Method, ModelError, Solution, solve_mdp
from plywise.planning.mdp.terms import ActionValue, Outcome, bellman_terms
from plywise.views.words import count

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
    process: Process = field(repr=False, compare=False)
    solution: Solution = field(repr=False, compare=False)

    @property
    def note(self) -> str | None:
        if not (lost := self.values.count(None)):
            return None
        return (
            f"From {count(lost, 'state')}, every policy may go on paying for ever, so none is "
            "best. Give a --gamma below 1, such as --gamma 0.95."
        )

    def as_json(self, explain: bool = False) -> dict[str, object]:
        keys = "states", "values", "policy", "gamma", "iterations", "error_bound"
        row: dict[str, object] = {key: getattr(self, key) for key in keys}
        if explain:
            explained = self.action_values()
            row["action_values"] = [[a.as_json() for a in actions] for _, actions, _ in explained]
        return row | ({"note": self.note} if self.note else {})

    def action_values(self) -> Iterator[tuple[Label, list[ActionValue], Label | None]]:
        """Each state, the terms of its actions' values, and the action chosen. An end has none."""
        process, solution = self.process, self.solution
        names = [*self.states, None]  # The last is an end that the source only implies.
        terms = bellman_terms(process.transitions, process.rewards, self.gamma, solution.values)
        for state, (name, actions) in enumerate(zip(self.states, terms, strict=False)):
            named = [
                action._replace(
                    action=process.actions.item(state, action.action),
                    outcomes=[Outcome(names[o.state], o.chance, o.value) for o in action.outcomes],
                )
                for action in ([] if solution.ends[state] else actions)
            ]
            yield name, named, self.policy[state]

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
    tolerance: float | None = None,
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
        process,
        solution,
    )
