"""`plywise solve`: one answer for each input, whatever is wrong with the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import typer
from rich.text import Text

from plywise import catalog
from plywise.catalog.description import Agent, Solving
from plywise.catalog.options import Options, option
from plywise.cli import flags
from plywise.errors import PlywiseError
from plywise.files import protect_inputs, replacing
from plywise.views import terminal


@dataclass(frozen=True)
class Inputs(Options):
    inputs: list[str] | None = option(None, "{inputs}", flag="INPUT...")


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "solve").kind

    def solve(
        given: Inputs, options: Options, agent: Agent, solving: Solving, printing: flags.Printing
    ) -> None:
        """Find the best moves, and say how good they are."""
        game = catalog.make(name, options.given()).as_learned_by([agent.name])
        sources = game.sources(inputs := given.inputs or [])
        pictures = _picture_paths(solving.plot, sources)
        answer_to, failed = game.solver(inputs, agent, solving), False
        for source, picture in zip(sources, pictures, strict=True):
            try:
                answer = answer_to(source)
                if picture:
                    with replacing(picture) as draft:
                        answer.draw(draft)
            except PlywiseError as error:
                message = f"{source}: {error}"
                terminal.report_error(message, printing.as_json, input=source, **error.beside)
                failed = True
                continue
            if printing.as_json:
                terminal.print_json({"input": source, **answer.as_json()})
            else:
                if len(sources) > 1:
                    terminal.console.rule(Text(terminal.printable(source)))
                terminal.console.print(answer.as_text())
        if failed:
            raise typer.Exit(terminal.BAD_INPUT)

    groups = Inputs, kind.option_type, kind.agent_type, kind.solving_type, flags.Printing
    return flags.command("solve", solve, groups, kind)


def _picture_paths(plot: Path | None, inputs: Sequence[str]) -> Sequence[Path | None]:
    """`plan.png` for one input; `plan-1.png`, `plan-2.png` and so on for several."""
    if plot is None:
        return [None] * len(inputs)
    numbered = [plot.with_stem(f"{plot.stem}-{n + 1}") for n in range(len(inputs))]
    paths = numbered if len(inputs) > 1 else [plot]
    protect_inputs(paths, inputs)
    return paths
