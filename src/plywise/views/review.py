"""A reviewed game as a chart."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from plywise.planning.search.review import MoveReview, mistakes
from plywise.views.charts import COLOURS, new_chart


def review_chart(reviews: Sequence[MoveReview], first_player: str) -> Figure:
    """The first player's chance of winning after each move, with the largest mistakes marked."""
    chart, (panel,) = new_chart()
    chart.set_size_inches(7.5, 3.4)
    numbers, chances = [j.number for j in reviews], [j.chance for j in reviews]
    panel.plot(numbers, chances, linewidth=1.6)
    panel.fill_between(numbers, chances, 0.5, alpha=0.15)
    for worst in mistakes(reviews):
        point, label = (worst.number, worst.chance), f"{worst.number}. {worst.move}"
        panel.plot(*point, "o", color=COLOURS[1])
        offset = (0, 7 if worst.turn.before.to_play else -14)
        panel.annotate(
            label, point, offset, textcoords="offset points", ha="center", size=8, parse_math=False
        )
    panel.set(title=f"{first_player}'s chance of winning", xlabel="move", ylim=(-0.08, 1.08))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    return chart
