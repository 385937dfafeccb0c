"""A trainer's latest figures, for the terminal."""

from collections.abc import Mapping
from datetime import timedelta

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from plywise.views.words import figure


def with_speed(figures: Mapping[str, str]) -> dict[str, str]:
    """A trainer's own figures, and the one that every run has."""
    return {**figures, "steps_per_second": "Steps per second"}


def figures_line(figures: Mapping[str, str], latest: Mapping[str, float]) -> str:
    """For a log, where nothing can be redrawn."""
    return ", ".join(f"{label} {value}" for label, value in _cells(figures, latest))


def figures_panel(
    figures: Mapping[str, str],
    latest: Mapping[str, float],
    done: float,
    beside: RenderableType = "",
) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim")
    table.add_column(justify="right", min_width=11)
    for label, value in _cells(figures, latest):
        table.add_row(Text(label), value)
    layout = Table.grid(padding=(0, 4))
    layout.add_row(Group(table, ProgressBar(total=1, completed=done, width=34)), beside)
    return layout


def _cells(figures: Mapping[str, str], latest: Mapping[str, float]) -> list[tuple[str, str]]:
    return [
        ("Time", str(timedelta(seconds=round(latest["seconds"])))),
        ("Episodes", f"{latest['episode']:,}"),
        ("Steps", f"{latest['steps']:,}"),
        *(
            (name, figure(latest[key]))
            for key, name in with_speed(figures).items()
            if key in latest
        ),
    ]
