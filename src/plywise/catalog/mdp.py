"""Solving a Markov decision process from a file or from Gymnasium, in its own names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Group, RenderableType

from plywise.catalog.description import BEST, Agent, Answer, Description, Policy, Solving, Values
from plywise.catalog.options import CHARTS, Options, option
from plywise.errors import InputError, naming
from plywise.files import protect_inputs
from plywise.formats.mdp import MAX_BYTES, Label, Process, read_mdp, write_csv
from plywise.formats.text import read_bytes
from plywise.planning.mdp import (
    MAX_ITERATIONS,
    Method,
    ModelError,
    Solution,
    action_values,
    solve_mdp,
)
from plywise.planning.mdp.terms import ActionValue, Outcome, bellman_terms
from plywise.views.mdp import action_table, policy_table, summary, value_chart
from plywise.views.terminal import printable
from plywise.views.words import count

SOLVE = ("solve",)


@dataclass(frozen=True)
class SolverAgent(Agent):
    gamma: float | None = option(None, "The discount.", 0, 1, SOLVE, usual="1, or an NPZ file's")
    tolerance: float | None = option(
        None,
        "The most that a value may be off.",
        verbs=SOLVE,
        usual="1e-6, scaled for tiny or huge values",
    )
    method: Method = option(Method.AUTO, "How to find the values.", verbs=SOLVE)
    max_iterations: int = option(
        MAX_ITERATIONS, "Give up, with an error, after this many.", 1, verbs=SOLVE
    )


@dataclass(frozen=True)
class TableSolving(Solving):
    plot: Path | None = option(None, "Draw the values.", metavar="FILE", suffixes=CHARTS)
    out: Path | None = option(None, "Save the table.", metavar="FILE", suffixes=(".csv",))


@dataclass(frozen=True)
class MdpOptions(Options):
    file: Path | None = option(None, "The process, for `load`.", verbs=("load",))
    exact_names: bool = option(False, "In a CSV, names that are alike are all meant.")


class Mdp(Description):
    option_type, agent_type, solving_type = MdpOptions, SolverAgent, TableSolving
    agents, other_agents = (BEST,), ()
    inputs = "CSV or NPZ files, or - for standard input."

    def policy(self, agent: SolverAgent) -> Policy:
        """A position is a state's name, and an action is given by its name too."""
        if not self.options.file:
            raise InputError("name the process, as make('mdp', file=...)")
        with naming(self.options.file):
            solved = solve_process(self._read(str(self.options.file)), agent)
        numbers, values = {name: n for n, name in enumerate(solved.states)}, solved.q_table()

        def decide(state: Label) -> tuple[Any, Values]:
            if state not in numbers:
                raise InputError(f"there is no state {state!r:.60}")
            return solved.policy[numbers[state]], values[numbers[state]]

        return Policy(self, agent, decide)

    def solver(
        self, inputs: Sequence[str], agent: SolverAgent, solving: TableSolving
    ) -> Callable[[str], Answer]:
        if solving.out and len(inputs) > 1:
            raise InputError("--out holds one table; solve one input at a time")
        protect_inputs([solving.out], inputs)
        return lambda source: answer_for(self._read(source), agent, solving)

    def _read(self, source: str) -> Process:
        return read_mdp(read_bytes(source, MAX_BYTES), self.options.exact_names)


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

    def q_table(self) -> Values:
        """(S, A). The action chosen is made the highest, since one that ties with it may loop."""
        process, solution = self.process, self.solution
        table = action_values(process.transitions, process.rewards, self.gamma, solution.values)
        chosen = np.arange(len(table)), solution.policy.clip(min=0)
        table[chosen] = np.nextafter(table.max(axis=1), np.inf)
        return table

    def rows(self) -> Iterator[tuple[Label, float | None, Label]]:
        """Each state, its value, and its action or the reason why it has none."""
        for state, value, action in zip(self.states, self.values, self.policy, strict=True):
            reason = "(cannot reach an end)" if value is None else "(end)"
            yield state, value, reason if action is None else action

    def save(self, path: Path) -> None:
        write_csv(path, [("state", "value", "action"), *self.rows()])


def answer_for(process: Process, agent: SolverAgent, solving: TableSolving) -> Answer:
    solved = solve_process(process, agent)
    if solving.out:
        solved.save(solving.out)

    def as_text() -> RenderableType:
        parts: list[RenderableType] = []
        if solving.explain:
            parts += [action_table(solved.action_values(), solved.gamma, printable)]
        parts += [policy_table(solved.rows(), solved.error_bound, printable)]
        parts += [solved.note] if solved.note else []
        return Group(*parts, summary(solved.gamma, solved.iterations, solved.error_bound))

    return Answer(
        lambda: solved.as_json(solving.explain),
        as_text,
        lambda path: value_chart(solved.states, solved.values).savefig(path),
    )


def solve_process(process: Process, agent: SolverAgent = SolverAgent()) -> SolvedProcess:
    """γ is the one given, or else the file's, or else 1."""
    if agent.name != BEST:
        raise InputError(f"a table is solved for the agent {BEST}, not {agent.name!r}")
    gamma = next(choice for choice in (agent.gamma, process.gamma, 1.0) if choice is not None)
    model = process.transitions, process.rewards
    try:
        solution = solve_mdp(
            *model, gamma, agent.tolerance, method=agent.method, max_iterations=agent.max_iterations
        )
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
