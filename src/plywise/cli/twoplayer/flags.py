"""The options that the two-player commands share."""

import json
from contextlib import suppress
from typing import Annotated

import typer

from plywise.errors import InputError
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
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting of your game.")
]


def game_options(
    assignments: list[str] | None, size: int | None = None, komi: float | None = None
) -> Options:
    options: dict[str, bool | int | float | str] = {}
    for assignment in assignments or ():
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}")
        options[key] = text
        with suppress(ValueError):
            if isinstance(value := json.loads(text.lower()), int | float):
                options[key] = value
    given = {"size": size, "komi": komi}
    return options | {key: value for key, value in given.items() if value is not None}
