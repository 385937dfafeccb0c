"""The library's own charts, as SVG for the page."""

import io
import threading
from collections.abc import Sequence

from matplotlib.figure import Figure

from plywise.formats.runs import Run
from plywise.games.twoplayer import Game
from plywise.planning.search.review import MoveReview
from plywise.views.curves import curves_chart
from plywise.views.review import review_chart

_MATPLOTLIB = threading.Lock()
"""It is not safe to use from two threads."""


def curves_svg(runs: Sequence[Run], along: str, columns: int) -> str:
    figures = {key: label for run in runs for key, label in run.figures.items()}
    with _MATPLOTLIB:
        return _svg(curves_chart({r.path.name: r.metrics() for r in runs}, figures, along, columns))


def review_svg(reviews: Sequence[MoveReview], game: Game) -> str:
    with _MATPLOTLIB:
        chart = review_chart(reviews, game)
        chart.set_size_inches(4.8, 1.2 + 1.6 * len(chart.axes))
        return _svg(chart)


def _svg(chart: Figure) -> str:
    text = io.StringIO()
    chart.savefig(text, format="svg", transparent=True, metadata={"Creator": None})
    return text.getvalue()
