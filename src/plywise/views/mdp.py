"""A solved decision process as a table, and as a chart."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from rich import box
from rich.table import Table
from rich.text import Text

from plywise.planning.mdp.terms import ActionValue
from plywise.views.terminal import printable
from plywise.views.words import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS = 1000
MAX_BARS = 24
MAX_NAME = 200
MAX_TERMS = 8
TINY = 1e-3


def policy_table(
    states: Sequence[object],
    columns: Mapping[str, Sequence[float | None]],
    advice: Iterable[object],
    error_bound: float,
    endless: str,
) -> Table:
    """With no more decimals than the bound makes sense of. A value of None shows as `endless`."""
    shown = [values[:MAX_ROWS] for values in columns.values()]
    forms = [_number_format([v for v in values if v is not None], error_bound) for values in shown]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("state", *columns, "action"):
        table.add_column(
            heading, justify="right" if heading in columns else "left", overflow="fold"
        )
    for state, action, *values in zip(states, advice, *shown, strict=False):
        first, last = (Text(printable(str(name)[:MAX_NAME])) for name in (state, action))
        cells = (
            endless if v is None else format(v, form) for v, form in zip(values, forms, strict=True)
        )
        table.add_row(first, *cells, last)
    if len(states) > MAX_ROWS:
        table.caption = f"the first {MAX_ROWS:,} states; --out saves all"
    return table


def _number_format(values: Sequence[float], error_bound: float) -> str:
    known = -math.log10(max(error_bound, 1e-300))
    if 0 < (size := max(map(abs, values), default=0)) < TINY and error_bound < size / 10:
        return f"z.{min(math.floor(known + math.log10(size)), 6)}g"
    most = min(max(math.floor(known), 0), 6)
    rounded = [round(value, most) for value in values]
    return f"z.{next(n for n in range(most + 1) if all(round(v, n) == v for v in rounded))}f"


def action_table(
    states: Iterable[tuple[object, list[ActionValue], object]],
    gamma: float,
    has_costs: bool,
) -> Table:
    """For each state and its chosen action, the sum that gives every action's value."""

    def name(label: object) -> str:
        return "end" if label is None else printable(str(label)[:MAX_NAME])

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    paid, worth = ("cost", "cost") if has_costs else ("reward", "value")
    for heading in ("state", "action", f"{paid} + gamma * next {worth}", f"action {worth}"):
        table.add_column(heading, overflow="fold")
    rows = ((state, action, chosen) for state, actions, chosen in states for action in actions)
    for state, action, chosen in islice(rows, MAX_ROWS):
        worth = f"{action.value:z.5g}" + " best" * (action.action == chosen)
        cells = name(state), name(action.action), bellman_sum(action, gamma, name), worth
        table.add_row(*map(Text, cells))
    if next(rows, None):
        table.caption = f"the first {MAX_ROWS:,} actions; --json lists all"
    return table


def bellman_sum(
    action: ActionValue, gamma: float, name: Callable[[object], str] | None = None
) -> str:
    """Such as `-1 + 0.9 * (0.8*(-3) + 0.2*(-5))`, with each next state's name if there is one."""
    terms = [
        ("" if chance == 1 else f"{chance:.3g}*")
        + (f"({name(state)}: {value:z.5g})" if name else f"({value:z.5g})")
        for state, chance, value in action.outcomes[:MAX_TERMS]
    ]
    if (more := len(action.outcomes) - MAX_TERMS) > 0:
        terms.append(f"{more:,} more")
    expected = terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"
    return f"{action.reward:g} + {gamma:.12g} * {expected}"


def value_chart(
    states: Sequence[object], columns: Mapping[str, Sequence[float | None]]
) -> "Figure":
    """A bar for each of a few states; for many, how their values are spread."""
    from plywise.views.charts import new_chart  # Matplotlib is slow to import.

    chart, (panel,) = new_chart()
    series = np.array(list(columns.values()), float)
    for index, (label, heights) in enumerate(zip(columns, series, strict=True)):
        if len(states) <= MAX_BARS:
            width = 0.8 / len(series)
            panel.bar(
                np.arange(len(states)) - 0.4 + (index + 0.5) * width, heights, width, label=label
            )
        else:
            panel.plot(heights[series[-1].argsort()], label=label)
    if len(states) <= MAX_BARS:
        names = ["".join(filter(str.isprintable, str(state)[:20])) for state in states]
        panel.set_xticks(range(len(states)), names, parse_math=False, rotation=45, ha="right")
    else:
        panel.set_xlabel(f"states, from the lowest {list(columns)[-1]} to the highest")
    if len(columns) > 1:
        panel.legend(frameon=False)
    else:
        panel.set_ylabel(next(iter(columns)))
    return chart


def summary(gamma: float, iterations: int | None, error_bound: float, figure: str = "value") -> str:
    work = "" if iterations is None else f", {count(iterations, 'iteration')}"
    # Rounded up, so that the figure shown is still a bound.
    return f"gamma {gamma:.12g}{work}; every {figure} is within {error_bound * 1.05:.2g}"
