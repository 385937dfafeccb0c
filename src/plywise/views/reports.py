"""The arena's reports as a table."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from plywise.arena import Estimate, Report


def figure(value: float, digits: int = 4) -> str:
    """Enough digits to compare, and no exponent on a large number."""
    return f"{value:,.0f}" if abs(value) >= 10**digits - 1 else f"{value:,.{digits}g}"


def report_table(reports: Sequence[Report]) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
        caption="95% intervals under each figure",
    )
    table.add_column("agent", overflow="fold")
    for key in ("games", *reports[0].estimates, "ms/move"):
        table.add_column(key.replace("_", " "), justify="right", overflow="fold")
    for report in reports:
        estimates = map(_cell, report.estimates.values())
        table.add_row(Text(report.agent), str(report.games), *estimates, figure(report.ms_per_move))
    return table


def _cell(estimate: Estimate | None) -> Text:
    if estimate is None:
        return Text("-")
    text = Text(figure(estimate.value))
    if estimate.interval:
        low, high = (figure(end, digits=3) for end in estimate.interval)
        text.append(f"\n{low} to {high}", "dim")
    return text
