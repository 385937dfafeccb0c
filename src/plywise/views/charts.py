"""Charts, in one style. They are plain Matplotlib figures and need no display."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plywise.arena import Report
from plywise.views.reports import figure

COLOURS = ("#3b6fd4", "#e8833a", "#3aa675", "#c4508f", "#7a5fd0", "#8a8f98")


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


def comparison_chart(reports: Sequence[Report], key: str) -> Figure:
    """Two bar charts: each agent's figure `key` with its interval, and its time per move."""
    chart, (results, times) = new_chart(columns=2)
    for index, report in enumerate(reports):
        colour = COLOURS[index % len(COLOURS)]
        if estimate := report.estimates[key]:
            low, high = estimate.interval or (estimate.value, estimate.value)
            margins = [[estimate.value - low], [high - estimate.value]]
            bar = results.bar(index, estimate.value, yerr=margins, capsize=4, color=colour)
            results.bar_label(bar, fmt=figure, padding=2)
        times.bar_label(times.bar(index, report.ms_per_move, color=colour), fmt=figure, padding=2)
    results.set_title(f"{key.replace('_', ' ').capitalize()}, {reports[0].games} games each")
    times.set_title("Time per move (ms)")
    for panel in (results, times):
        panel.set_xticks(range(len(reports)), [r.agent for r in reports], parse_math=False)
        panel.margins(y=0.12)
    return chart
