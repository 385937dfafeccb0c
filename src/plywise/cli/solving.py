"""`solve`, for any game: one answer for each input, whatever is wrong with the others."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import typer
from rich.console import RenderableType
from rich.text import Text

from plywise.cli import options, output
from plywise.errors import PlywiseError
from plywise.files import replacing


class Answer(NamedTuple):
    """The forms of one answer. Each is made only if it is asked for."""

    as_json: Callable[[], Mapping[str, object]]
    as_text: Callable[[], RenderableType]
    draw: Callable[[Path], object]


def solve_each(
    inputs: Sequence[str], solve: Callable[[str], Answer], plot: Path | None, as_json: bool
) -> None:
    """Print each input's answer or error, and exit with 2 at the end if there was an error."""
    pictures = _picture_paths(plot, inputs)
    failed = False
    for source, picture in zip(inputs, pictures, strict=True):
        try:
            answer = solve(source)
            if picture:
                with replacing(picture) as draft:
                    answer.draw(draft)
        except PlywiseError as error:
            output.report_error(f"{source}: {error}", as_json, input=source, **error.beside)
            failed = True
            continue
        if as_json:
            output.print_json({"input": source, **answer.as_json()})
        else:
            if len(inputs) > 1:
                output.console.rule(Text(output.printable(source)))
            output.console.print(answer.as_text())
    if failed:
        raise typer.Exit(output.BAD_INPUT)


def _picture_paths(plot: Path | None, inputs: Sequence[str]) -> Sequence[Path | None]:
    """`plan.png` for one input; `plan-1.png`, `plan-2.png` and so on for several."""
    if plot is None:
        return [None] * len(inputs)
    numbered = [plot.with_stem(f"{plot.stem}-{n + 1}") for n in range(len(inputs))]
    paths = numbered if len(inputs) > 1 else [plot]
    options.protect_inputs(paths, inputs)
    return paths
