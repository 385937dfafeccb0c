"""The solver's options, which `solve maze`, `solve mdp` and `solve gym:ENV_ID` share."""

from typing import Annotated

import typer

from plywise.planning.mdp import Method
from plywise.views.words import count

Tolerance = Annotated[
    float | None,
    typer.Option(
        "--tolerance",
        help="The most that a value may be off.",
        show_default="1e-6, scaled for tiny or huge values",
    ),
]
SolverMethod = Annotated[Method, typer.Option("--method", help="How to find the values.")]
MaxIterations = Annotated[
    int, typer.Option("--max-iterations", min=1, help="Give up, with an error, after this many.")
]


def summary(gamma: float, iterations: int | None, error_bound: float) -> str:
    work = "" if iterations is None else f", {count(iterations, 'iteration')}"
    # Rounded up, so that the figure shown is still a bound.
    return f"gamma {gamma:.12g}{work}; every value is within {error_bound * 1.05:.2g}"
