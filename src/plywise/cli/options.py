"""The options that mean the same in every game."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from plywise.errors import InputError, naming
from plywise.formats.plain_yaml import parse_yaml
from plywise.formats.text import STANDARD_INPUT

CHART_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".svg", ".pdf")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def check_output(path: Path | None, suffixes: tuple[str, ...]) -> Path | None:
    """Refuse a file that cannot be written, before the work and not after it."""
    if path is not None:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
    return path


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[str]) -> None:
    """Refuse an output that is an input, under any of its names or as standard input."""
    read = {_identity(source) for source in inputs} - {None}
    for path in outputs:
        if path and _identity(path) in read:
            raise InputError(f"{path}: this would overwrite an input; choose another name")


def _identity(file: str | Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        found = os.fstat(sys.stdin.fileno()) if file == STANDARD_INPUT else Path(file).stat()
        return found.st_dev, found.st_ino
    return None


def output_file(flag: str, description: str, suffixes: tuple[str, ...]) -> object:
    return typer.Option(
        flag,
        metavar="FILE",
        help=description,
        dir_okay=False,
        callback=lambda path: check_output(path, suffixes),
    )


def assigned(assignments: list[str] | None) -> dict[str, Any]:
    """What `--set` gave. Each value is read as YAML."""
    values = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        with naming(f"--set {assignment:.60}"):
            if not equals:
                raise InputError("write it as KEY=VALUE")
            values[key.strip()] = parse_yaml(text)
    return values


Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting of your game or environment."),
]
Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, or - for standard input.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object to a line.")]
Explain = Annotated[bool, typer.Option("--explain", help="Show how the answer was found.")]
Games = Annotated[int, typer.Option("--games", min=1, max=1_000_000, help="Games for each agent.")]
MaxMoves = Annotated[int, typer.Option("--max-moves", min=1, help="Stop a game after this many.")]
Delay = Annotated[
    float, typer.Option("--delay", min=0, max=60, help="Seconds to show each of an agent's moves.")
]
Picture = Annotated[Path | None, output_file("--plot", "Draw the answer.", PICTURE_SUFFIXES)]
Chart = Annotated[Path | None, output_file("--plot", "Draw the charts.", CHART_SUFFIXES)]
Record = Annotated[Path | None, output_file("--record", "Save the game as a GIF.", (".gif",))]
