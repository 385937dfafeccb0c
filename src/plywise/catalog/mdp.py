"""Solving a Markov decision process from a file or from Gymnasium, in its own names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from rich.console import Group, RenderableType

from plywise.catalog.description import (
    BEST,
    Agent,
    Answer,
    Description,
    Policy,
    Solving,
    Values,
    weights_path,
)
from plywise.catalog.options import CHARTS, Options, option
from plywise.catalog.solved_process import SolvedProcess
from plywise.catalog.tables import as_settings, model_fingerprint, model_task
from plywise.errors import InputError, naming
from plywise.files import protect_inputs
from plywise.formats.mdp import MAX_BYTES, Label, Process, read_mdp, write_csv
from plywise.formats.qtable import q_table
from plywise.formats.text import read_bytes
from plywise.formats.weights import read_weights
from plywise.planning.mdp import (
    MAX_ITERATIONS,
    Method,
    ModelError,
    solve_mdp,
)
from plywise.views.animation import Frame
from plywise.views.mdp import action_table, policy_table, summary, value_chart
from plywise.views.tables import values_frame

if TYPE_CHECKING:
    from plywise.learning.tabular.settings import TableSettings
    from plywise.learning.tabular.trainer import TableTask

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
class TableAgent(SolverAgent):
    horizon: int | None = option(None, "Only this many steps count.", 1, verbs=SOLVE, metavar="N")
    average: bool = option(False, "Seek the most reward per step in the long run.", verbs=SOLVE)


@dataclass(frozen=True)
class TableSolving(Solving):
    plot: Path | None = option(None, "Draw the values.", metavar="FILE", suffixes=CHARTS)
    out: Path | None = option(None, "Save the table.", metavar="FILE", suffixes=(".csv",))
    action_values: Path | None = option(
        None, "Save every action's value.", metavar="FILE", suffixes=(".csv",)
    )


@dataclass(frozen=True)
class MdpOptions(Options):
    file: Path | None = option(
        None, "The process, as CSV or NPZ.", verbs=("load", "train"), flag="FILE"
    )
    exact_names: bool = option(False, "In a CSV, names that are alike are all meant.")


class Mdp(Description):
    option_type, agent_type, solving_type = MdpOptions, TableAgent, TableSolving
    agents, other_agents = (BEST,), ("or a run folder",)
    inputs = "CSV or NPZ files, or - for standard input."

    def policy(self, agent: TableAgent) -> Policy:
        """A position is a state's name, and an action is given by its name too."""
        solved = solve_process(self._named, agent)
        numbers, values = {name: n for n, name in enumerate(solved.states)}, solved.preferences()

        def decide(state: Label) -> tuple[Any, Values]:
            if state not in numbers:
                raise InputError(f"there is no state {state!r:.60}")
            return solved.policy[numbers[state]], values[numbers[state]]

        return Policy(self, agent, decide)

    def solver(
        self, inputs: Sequence[str], agent: TableAgent, solving: TableSolving
    ) -> Callable[[str], Answer]:
        if (solving.out or solving.action_values) and len(inputs) > 1:
            raise InputError("--out holds one table; solve one input at a time")
        protect_inputs([solving.out, solving.action_values], inputs)
        return lambda source: answer_for(solve_process(self._read(source), agent), solving)

    def learned(self, config: Mapping[str, Any]) -> Self:
        return self.with_defaults(MdpOptions.of(config.get("game", {})))

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        return {"game": as_settings(self.options)}

    @property
    def table_defaults(self) -> Mapping[str, Any]:
        gamma = self._named.gamma if self.options.file else None
        return {} if gamma is None else {"gamma": gamma}

    def table_task(self, settings: "TableSettings") -> "TableTask":
        process = self.learned(settings.model_dump())._named
        sign, shown = 1 - 2 * process.has_costs, slice(len(process.states))

        def frame(table: Values, exact: Values) -> Frame:
            return values_frame(
                process.states, sign * table.max(axis=1)[shown], sign * exact[shown]
            )

        model, start = (
            (process.transitions, process.rewards),
            None if settings.exploring_starts else 0,
        )
        with _in_its_names(process):
            return model_task(
                model,
                settings.gamma,
                start,
                model_fingerprint(process.states, process.rewards),
                frame,
            )

    @cached_property
    def _named(self) -> Process:
        if not self.options.file:
            raise InputError("name the process's file; from Python, as make('mdp', file=...)")
        with naming(self.options.file):
            return self._read(str(self.options.file))

    def _read(self, source: str) -> Process:
        return read_mdp(read_bytes(source, MAX_BYTES), self.options.exact_names)


def answer_for(solved: SolvedProcess, solving: TableSolving) -> Answer:
    if solving.out and solving.out == solving.action_values:
        raise InputError("--out and --action-values need a file each")
    for path, rows in (
        (solving.out, solved.value_rows),
        (solving.action_values, solved.action_rows),
    ):
        if path:
            write_csv(path, rows())

    def as_text() -> RenderableType:
        costs, is_solved = solved.process.has_costs, solved.learned is None
        parts: list[RenderableType] = []
        if solving.explain:
            parts += [action_table(solved.action_values(), solved.gamma, costs)]
        bound = solved.error_bound if is_solved else solved.error_bound / 100
        parts += [
            policy_table(
                solved.states, solved.columns(), solved.advice(), bound, "inf" if costs else "-inf"
            )
        ]
        parts += [solved.note] if solved.note else []
        parts += (
            [f"The figures are for all {solved.horizon:,} steps, which count from 0."]
            if solved.horizon
            else []
        )
        iterations = solved.solution.iterations if is_solved else None
        return Group(
            *parts,
            summary(solved.gamma, iterations, solved.error_bound, next(iter(solved.columns()))),
        )

    return Answer(
        lambda: solved.as_json(solving.explain),
        as_text,
        lambda path: value_chart(solved.states, solved.columns()).savefig(path),
    )


def solve_process(
    process: Process, agent: TableAgent = TableAgent(), game: str = "mdp", fingerprint: str = ""
) -> SolvedProcess:
    """γ is the one given, or else the file's, or else 1. Another agent is a learned table."""
    if agent.name != BEST:
        return _as_learned(
            process, agent, game, fingerprint or model_fingerprint(process.states, process.rewards)
        )
    usual = None if agent.average else process.gamma
    gamma = next(choice for choice in (agent.gamma, usual, 1.0) if choice is not None)
    asked = {key: getattr(agent, key) for key in ("method", "max_iterations", "horizon", "average")}
    with _in_its_names(process):
        solution = solve_mdp(process.transitions, process.rewards, gamma, agent.tolerance, **asked)
    return SolvedProcess(process, solution, gamma)


def _as_learned(process: Process, agent: TableAgent, game: str, fingerprint: str) -> SolvedProcess:
    if agent.horizon or agent.average or agent.gamma is not None:
        raise InputError("a run has learned for its own gamma, with no horizon and no average")
    weights = read_weights(path := weights_path(agent.name, [BEST]), game)
    learned = q_table(weights, path, fingerprint)
    table = np.pad(learned, ((0, len(process.rewards) - len(learned)), (0, 0)))
    best = solve_process(process, TableAgent(gamma=weights.config["gamma"]))
    is_lost = np.isinf(exact := best.solution.values)
    values = np.where(is_lost | best.solution.ends, exact, table.max(axis=1))
    error = float(abs(values[~is_lost] - exact[~is_lost]).max(initial=0)) + best.error_bound
    policy = np.where(is_lost, -1, table.argmax(axis=1))
    solution = replace(best.solution, values=values, policy=policy, iterations=0, error_bound=error)
    return SolvedProcess(process, solution, best.gamma, table, exact)


@contextmanager
def _in_its_names(process: Process) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise InputError(f"{process.place(error.state, error.action)}: {error.cause}") from error
