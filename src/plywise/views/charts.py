"""Charts, in one style. They are plain Matplotlib figures and need no display."""

import io
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from PIL import Image

from plywise.arena import Estimate, Report
from plywise.views.reports import balance_rows
from plywise.views.words import figure

COLOURS = ("#3b6fd4", "#e8833a", "#3aa675", "#c4508f", "#7a5fd0", "#8a8f98")
SEATS = (*COLOURS[:5], "#2fa7c4", "#b59a1f", "#9c5b3c")


def new_chart(rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row."""
    chart = Figure(figsize=(4.6 * columns, 3.2 * rows), dpi=120, layout="constrained")
    panels = list(chart.subplots(rows, columns, squeeze=False).flat)
    for panel in panels:
        panel.set_prop_cycle(color=COLOURS)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.25)
        panel.set_axisbelow(True)
    return chart, panels


def as_image(chart: Figure) -> Image.Image:
    chart.savefig(data := io.BytesIO(), format="png")
    return Image.open(data).convert("RGB")


def comparison_chart(reports: Sequence[Report], key: str) -> Figure:
    """Two bar charts: each agent's figure `key` with its interval, and its time per move."""
    chart, (results, times) = new_chart(columns=2)
    for index, report in enumerate(reports):
        colour = COLOURS[index % len(COLOURS)]
        if bar := _bar(results, index, report.estimates[key], color=colour):
            results.bar_label(bar, fmt=figure, padding=2)
        times.bar_label(times.bar(index, report.ms_per_move, color=colour), fmt=figure, padding=2)
    results.set_title(f"{key.replace('_', ' ').capitalize()}, {reports[0].games} games each")
    times.set_title("Time per move (ms)")
    for panel in (results, times):
        panel.set_xticks(range(len(reports)), [r.agent for r in reports], parse_math=False)
        panel.margins(y=0.12)
    return chart


def balance_chart(reports: Mapping[str, Report], deeper: int) -> Figure:
    """The seats' shares side by side, and a panel for each other figure."""
    rows = balance_rows(reports, deeper)
    shares = [key for key in rows if key.startswith(("seat_wins", "draws"))]
    groups = [shares] * bool(shares) + [[key] for key in rows if key not in shares]
    chart, panels = new_chart(-(-len(groups) // 2), 2)
    for panel, keys in zip_longest(panels, groups):
        if not keys:
            panel.set_visible(False)
            continue
        for index, key in enumerate(keys):
            width, colour = 0.8 / len(keys), "#8a8f98" if key == "draws" else SEATS[index]
            for place, report in enumerate(reports.values()):
                middle = place - 0.4 + (index + 0.5) * width
                bar = _bar(panel, middle, report.estimates.get(key), width=width, color=colour)
                if bar and rows[key][0] not in panel.get_legend_handles_labels()[1]:
                    bar.set_label(rows[key][0])
        panel.set_title("Who wins" if keys is shares else rows[keys[0]][0])
        panel.set_xticks(range(len(reports)), list(reports), parse_math=False)
        panel.margins(y=0.3 if keys is shares else 0.1)
        if rows[keys[0]][1]:
            panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
        if keys is shares:
            panel.legend(ncols=3, fontsize="x-small", frameon=False, loc="upper center")
        elif rows[keys[0]][1]:
            panel.axhline(0.5, color="black", linestyle=":", linewidth=1)
    return chart


def _bar(panel: Axes, place: float, estimate: Estimate | None, **style: Any) -> BarContainer | None:
    if not estimate:
        return None
    low, high = estimate.interval or (estimate.value, estimate.value)
    margins = [[estimate.value - low], [high - estimate.value]]
    return panel.bar(place, estimate.value, yerr=margins, capsize=3, **style)
