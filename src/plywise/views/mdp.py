"""A solved decision process as a table, and as a chart."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from rich import box
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS = 1000
MAX_BARS = 24
MAX_NAME = 200


def policy_table(
    rows: Iterable[tuple[object, float | None, object]],
    error_bound: float,
    printable: Callable[[str], str],
) -> Table:
    """Rows of state, value and action, with no more decimals than the bound makes sense of."""
    shown = list(islice(rows, MAX_ROWS + 1))
    most = min(max(math.floor(-math.log10(max(error_bound, 1e-9))), 0), 6)
    values = [round(value, most) for _, value, _ in shown if value is not None]
    decimals = next(n for n in range(most + 1) if all(round(v, n) == v for v in values))
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("state", overflow="fold")
    table.add_column("value", justify="right", overflow="fold")
    table.add_column("action", overflow="fold")
    for state, value, action in shown[:MAX_ROWS]:
        names = [Text(printable(str(name)[:MAX_NAME])) for name in (state, action)]
        table.add_row(names[0], "-inf" if value is None else f"{value:z.{decimals}f}", names[1])
    if len(shown) > MAX_ROWS:
        table.caption = f"the first {MAX_ROWS:,} states; --out saves all"
    return table


def value_chart(states: Sequence[object], values: Sequence[float | None]) -> "Figure":
    """A bar for each of a few states; for many, how their values are spread."""
    from plywise.views.charts import new_chart  # Matplotlib is slow to import.

    chart, (panel,) = new_chart()
    heights = np.array(values, float)
    if len(states) <= MAX_BARS:
        panel.bar(range(len(states)), heights)
        names = ["".join(filter(str.isprintable, str(state)[:20])) for state in states]
        panel.set_xticks(range(len(states)), names, parse_math=False, rotation=45, ha="right")
        panel.set_ylabel("value")
    else:
        panel.plot(np.sort(heights))
        panel.set(xlabel="states, from the worst to the best", ylabel="value")
    return chart
