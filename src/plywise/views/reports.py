"""The arena's reports as a table."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from plywise.arena import Estimate, Report


def figure(value: float) -> str:
    """Enough digits to compare, and no exponent on a large number."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def report_table(reports: Sequence[Report]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, caption="95% intervals under each figure")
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
        text.append("\n{} to {}".format(*map(figure, estimate.interval)), "dim")
    return text
