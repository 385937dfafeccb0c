"""The options that the two-player commands share."""

from typing import Annotated

import typer

from plywise.cli.options import assigned
from plywise.games.loading import Options

AGENTS = "best, rollout, a run folder or a weights file"

Analyst = Annotated[str, typer.Option("--agent", metavar="A", help=f"{AGENTS}.")]
Simulations = Annotated[
    int | None, typer.Option("--simulations", min=1, help="For each move; 1,600 by default.")
]
Seconds = Annotated[float | None, typer.Option("--seconds", help="Think this long for each move.")]
Classic = Annotated[bool, typer.Option("--classic", help="Use AlphaGo Zero's search exactly.")]
Size = Annotated[int | None, typer.Option("--size", help="Go: 5 to 19; 9 by default.")]
Komi = Annotated[float | None, typer.Option("--komi", help="Go: 7.5, or a record's own.")]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.01, max=1e6, help="Seconds to wait for a GTP reply.")
]


def game_options(
    assignments: list[str] | None, size: int | None = None, komi: float | None = None
) -> Options:
    given = {"size": size, "komi": komi}
    return assigned(assignments) | {key: value for key, value in given.items() if value is not None}
