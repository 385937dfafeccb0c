"""Learning curves, from the rows of a run's metrics."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from plywise.formats.runs import Row
from plywise.views.charts import new_chart
from plywise.views.training import with_speed

MAX_POINTS = 300


def curves_chart(
    runs: Mapping[str, Iterable[Row]],
    figures: Mapping[str, str],
    along: str = "steps",
    columns: int = 3,
) -> Figure:
    """A panel for each figure and a line for each run. Long runs are averaged in stretches."""
    figures = with_speed(figures)
    columns = min(columns, len(figures))
    chart, panels = new_chart(-(-len(figures) // columns), columns)
    for rows in runs.values():
        points: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        for row in rows:
            for key in figures.keys() & row.keys():
                points[key].extend((row[along], row[key]))
        for panel, key in zip(panels, figures, strict=False):
            pairs = np.array(points[key]).reshape(-1, 2)
            stretches = np.array_split(pairs, min(len(pairs), MAX_POINTS)) if len(pairs) else []
            x, y = np.array([stretch.mean(axis=0) for stretch in stretches]).reshape(-1, 2).T
            panel.plot(x, y, linewidth=1.4, marker="." if len(x) < 20 else None)
    for panel, label in zip(panels, figures.values(), strict=False):
        panel.set_title(label, parse_math=False)
        panel.set_xlabel(along)
        if panel.dataLim.ymin > 0 and "loss" in label.lower():  # Its first values dwarf the rest.
            panel.set_yscale("log" if panel.dataLim.ymax > 30 * panel.dataLim.ymin else "linear")
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    for panel in panels[len(figures) :]:
        panel.remove()
    if len(runs) > 1:
        # Matplotlib would leave out a name that starts with `_`, and read `$` as mathematics.
        legend = panels[0].legend(panels[0].lines, list(runs), frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    return chart
