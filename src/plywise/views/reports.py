"""The arena's reports as a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from plywise.arena import Estimate, Report
from plywise.views.terminal import printable
from plywise.views.words import figure

if TYPE_CHECKING:
    from plywise.arena.comparison import Setting

SHARE = "{:.1%}".format


def report_table(reports: Sequence[Report]) -> RenderableType:
    """The figures for each seat have a table of their own."""
    by_seat = [key for key in reports[0].estimates if key.startswith("seat_wins")]
    keys = [key for key in reports[0].estimates if key not in by_seat]
    table = _agents_table(["games", *(key.replace("_", " ") for key in keys), "ms/move"])
    seats = _agents_table([f"wins in seat {key.split()[1]}" for key in by_seat])
    for report in reports:
        name, found = Text(report.agent), report.estimates
        cells = (_cell(found[key]) for key in keys)
        table.add_row(name, str(report.games), *cells, figure(report.ms_per_move))
        seats.add_row(name, *(_cell(found[key], SHARE) for key in by_seat))
    (seats if by_seat else table).caption = "95% intervals under each figure"
    return Group(table, seats) if by_seat else table


def _agents_table(titles: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("agent", overflow="fold")
    for title in titles:
        table.add_column(title, justify="right", overflow="fold")
    return table


def comparison_table(settings: Sequence["Setting"]) -> Table:
    """A column for each setting."""
    caption = "Each run's last tenth, with 95% intervals over the seeds"
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False, caption=caption, min_width=len(caption))
    for setting in settings:
        table.add_column(Text(printable(setting.label)), justify="right", overflow="fold")
    table.add_row("Runs", *(str(len(setting.runs)) for setting in settings))
    for key, label in figures_of(settings).items():
        table.add_row(Text(label), *(_cell(setting.final(key)) for setting in settings))
    for key, label in {"episode": "Episodes", "steps": "Steps", "seconds": "Seconds"}.items():
        found = (setting.final(key) for setting in settings)
        table.add_row(label, *(_cell(each and each._replace(interval=None)) for each in found))
    return table


def figures_of(settings: Sequence["Setting"]) -> dict[str, str]:
    return {key: label for each in settings for key, label in each.runs[0].figures.items()}


def balance_table(reports: Mapping[str, Report], deeper: int) -> Table:
    """A column for each variant."""
    first = next(iter(reports.values()))
    caption = f"{first.games:,} games of {first.agent} against itself, with 95% intervals"
    table = Table(
        "", box=box.SIMPLE_HEAD, pad_edge=False, caption=Text(caption, "dim"), min_width=50
    )
    for label in reports:
        table.add_column(Text(label), justify="right", overflow="fold")
    for key, (title, is_share) in balance_rows(reports, deeper).items():
        found = (report.estimates.get(key) for report in reports.values())
        table.add_row(title, *(_cell(each, SHARE if is_share else None) for each in found))
    return table


def balance_rows(reports: Mapping[str, Report], deeper: int) -> dict[str, tuple[str, bool]]:
    """The title of each figure that there is, and whether it is a share."""
    keys = {key for report in reports.values() for key, found in report.estimates.items() if found}
    is_alone = "return" in keys
    rows = {f"seat_wins {seat}": (f"Seat {seat} wins", True) for seat in range(1, 9)} | {
        "draws": ("Draws", True),
        "return": ("Return", False),
        "length": ("Moves in a game", False),
        "choices": ("Choices in a turn", False),
        "thinking": (
            f"{'Return' if is_alone else 'Score'} with {deeper}× the thought",
            not is_alone,
        ),
    }
    if is_alone and all((each.estimates["draws"] or (0,))[0] == 1 for each in reports.values()):
        keys -= {"seat_wins 1", "draws"}  # It is played for its rewards alone.
    return {key: row for key, row in rows.items() if key in keys}


def _cell(estimate: Estimate | None, form: Callable[[float], str] | None = None) -> Text:
    if estimate is None:
        return Text("-")
    text = Text((form or figure)(estimate.value))
    if estimate.interval:
        low, high = (form(end) if form else figure(end, digits=3) for end in estimate.interval)
        text.append(f"\n{low} to {high}", "dim")
    return text
