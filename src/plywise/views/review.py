"""A reviewed game as a chart."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from plywise.games.twoplayer import Game, appearance_of, players_of
from plywise.planning.search.review import MoveReview, mistakes
from plywise.views.charts import COLOURS, new_chart
from plywise.views.twoplayer import review_title


def review_chart(reviews: Sequence[MoveReview], game: Game) -> Figure:
    """The first player's chance of winning after each move, with the largest mistakes marked."""
    leads = [each.lead for each in reviews if each.lead is not None]
    chart, (panel, *below) = new_chart(1 + bool(leads))
    chart.set_size_inches(7.5, 3.4 + 2 * bool(leads))
    numbers, chances = [j.number for j in reviews], [j.chance for j in reviews]
    panel.plot(numbers, chances, linewidth=1.6)
    for worst in mistakes(reviews):
        point, label = (worst.number, worst.chance), f"{worst.number}. {worst.move}"
        panel.plot(*point, "o", color=COLOURS[1])
        offset = (0, 7 if worst.turn.before.to_play else -14)
        panel.annotate(
            label, point, offset, textcoords="offset points", ha="center", size=8, parse_math=False
        )
    panel.set_title(review_title(game), parse_math=False)
    panel.set_xlabel("move")
    if players_of(game) > 1:
        panel.fill_between(numbers, chances, 1 / players_of(game), alpha=0.15)
        panel.set_ylim(-0.08, 1.08)
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    for lower in below:
        lower.plot(numbers, leads, linewidth=1.6, color=COLOURS[2])
        lower.fill_between(numbers, leads, 0, alpha=0.15, color=COLOURS[2])
        lower.set_title(f"{appearance_of(game).sides[0]}'s lead in points", parse_math=False)
    return chart
