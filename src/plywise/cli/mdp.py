"""`solve mdp` and `solve gym:ENV_ID`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group, RenderableType

from plywise.catalog.mdp import gym_process, read_mdp, solve_process
from plywise.cli import options, output
from plywise.cli.mdp_options import MaxIterations, SolverMethod, Tolerance, summary
from plywise.cli.solving import Answer, solve_each
from plywise.errors import InputError
from plywise.formats.mdp import MAX_BYTES
from plywise.formats.text import read_bytes
from plywise.planning.mdp import MAX_ITERATIONS, Method
from plywise.views.mdp import action_table, policy_table, value_chart

GYM = "gym:"


def solve_command(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="For mdp: CSV or NPZ files, or - for stdin."),
    ] = None,
    gamma: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The discount.", show_default="an NPZ file's, or 1"),
    ] = None,
    settings: options.Assignments = None,
    exact_names: Annotated[
        bool, typer.Option("--exact-names", help="In a CSV, names that are alike are all meant.")
    ] = False,
    explain: options.Explain = False,
    method: SolverMethod = Method.AUTO,
    tolerance: Tolerance = None,
    max_iterations: MaxIterations = MAX_ITERATIONS,
    out: Annotated[Path | None, options.output_file("--out", "Save the table.", (".csv",))] = None,
    plot: options.Chart = None,
    as_json: options.Json = False,
) -> None:
    """Find each state's value, and the best action in it."""
    game: str = context.obj
    from_gym = game.startswith(GYM)
    if from_gym and inputs:
        raise InputError(f"{game} takes no file; give its options as --set KEY=VALUE")
    if not from_gym and (settings or not inputs):
        raise InputError("solve mdp takes CSV or NPZ files, or - for standard input, and no --set")
    if out and inputs and len(inputs) > 1:
        raise InputError("--out holds one table; solve one input at a time")
    options.protect_inputs([out], inputs or ())

    def solve(source: str) -> Answer:
        if from_gym:
            process = gym_process(game.removeprefix(GYM), options.assigned(settings))
        else:
            process = read_mdp(read_bytes(source, MAX_BYTES), exact_names)
        solved = solve_process(process, gamma, tolerance, method, max_iterations)
        if out:
            solved.save(out)

        def as_text() -> RenderableType:
            parts: list[RenderableType] = []
            if explain:
                parts += [action_table(solved.action_values(), solved.gamma, output.printable)]
            parts += [policy_table(solved.rows(), solved.error_bound, output.printable)]
            parts += [solved.note] if solved.note else []
            return Group(*parts, summary(solved.gamma, solved.iterations, solved.error_bound))

        return Answer(
            lambda: solved.as_json(explain),
            as_text,
            lambda path: value_chart(solved.states, solved.values).savefig(path),
        )

    solve_each(inputs or [game], solve, plot, as_json)
