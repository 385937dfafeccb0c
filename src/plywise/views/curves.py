"""Learning curves, from the rows of a run's metrics."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from plywise.formats.runs import Row, averaged
from plywise.views.charts import SEATS, new_chart
from plywise.views.reports import figures_of
from plywise.views.training import with_speed

if TYPE_CHECKING:
    from plywise.arena.comparison import Setting

MAX_POINTS = 300


def curves_chart(
    runs: Mapping[str, Iterable[Row]],
    figures: Mapping[str, str],
    along: str = "steps",
    columns: int = 3,
) -> Figure:
    """A panel for each figure and a line for each run. Long runs are averaged in stretches."""
    chart, panels = _panels(figures := with_speed(figures), columns)
    for rows in runs.values():
        points = averaged(rows, figures, along, MAX_POINTS)
        for panel, key in zip(panels, figures, strict=False):
            x, y = points[key].T if key in points else ((), ())
            panel.plot(x, y, linewidth=1.4, marker="." if len(x) < 20 else None)
    _finish(panels, figures, along, panels[0].lines, list(runs))
    return chart


def settings_chart(settings: Sequence["Setting"], along: str) -> Figure:
    """A line for each setting: the mean over its seeds, within their 95% interval."""
    chart, panels = _panels(figures := figures_of(settings), 3)
    lines = []
    for setting, colour in zip(settings, cycle(SEATS)):
        lines.append(Line2D([], [], color=colour))
        for panel, key in zip(panels, figures, strict=False):
            if curve := setting.curve(key, along):
                panel.plot(curve.along, curve.means, linewidth=1.4, color=colour)
                panel.fill_between(
                    curve.along, curve.lows, curve.highs, color=colour, alpha=0.18, linewidth=0
                )
    _finish(panels, figures, along, lines, [setting.label for setting in settings])
    return chart


def _panels(figures: Mapping[str, str], columns: int) -> tuple[Figure, list[Axes]]:
    return new_chart(-(-len(figures) // columns), min(columns, len(figures)))


def _finish(
    panels: list[Axes],
    figures: Mapping[str, str],
    along: str,
    lines: Sequence[Line2D],
    names: list[str],
) -> None:
    for panel, label in zip(panels, figures.values(), strict=False):
        panel.set_title(label, parse_math=False)
        panel.set_xlabel(along)
        if panel.dataLim.ymin > 0 and "loss" in label.lower():  # Its first values dwarf the rest.
            panel.set_yscale("log" if panel.dataLim.ymax > 30 * panel.dataLim.ymin else "linear")
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    for panel in panels[len(figures) :]:
        panel.remove()
    if len(names) > 1:
        # Matplotlib would leave out a name that starts with `_`, and read `$` as mathematics.
        legend = panels[0].legend(lines, names, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
