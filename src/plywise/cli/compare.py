"""`plywise compare`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from plywise.arena.comparison import compare
from plywise.catalog.options import CHARTS, Options, option
from plywise.cli import flags
from plywise.errors import InputError
from plywise.files import replacing
from plywise.views import terminal
from plywise.views.reports import comparison_table


class Axis(StrEnum):
    STEPS = "steps"
    EPISODE = "episode"
    SECONDS = "seconds"


@dataclass(frozen=True)
class Comparing(Options):
    folders: list[str] | None = option(None, "Run folders, or folders of them.", flag="RUN...")
    plot: Path | None = option(None, "Draw the curves.", metavar="FILE", suffixes=CHARTS)
    along: Axis = option(Axis.STEPS, "What the curves are drawn against.")


def _compare(asked: Comparing, printing: flags.Printing) -> None:
    """Set runs side by side. The seeds of one setting give a mean and its interval."""
    if not asked.folders:
        raise InputError("name the runs to compare")
    settings = compare(list(map(Path, asked.folders)))
    if printing.as_json:
        for setting in settings:
            terminal.print_json(setting.as_json())
    else:
        terminal.console.print(comparison_table(settings))
    if asked.plot:
        from plywise.views.curves import settings_chart  # Matplotlib is slow to import.

        with replacing(asked.plot) as draft:
            settings_chart(settings, asked.along).savefig(draft)


command = flags.command("compare", _compare, (Comparing, flags.Printing))
