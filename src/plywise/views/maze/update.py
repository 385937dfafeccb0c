"""One cell's Bellman equation, with its numbers filled in."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from plywise.planning.maze import BellmanUpdate
from plywise.views.maze.terminal import describe_cell


def update_view(update: BellmanUpdate) -> RenderableType:
    table = Table.grid(padding=(0, 1))
    for action in update.actions:
        terms = [
            f"({outcome.value:z.5g})"
            if outcome.chance == 1
            else f"{outcome.chance:.3g}*({outcome.value:z.5g})"
            for outcome in action.outcomes
        ]
        expected = " + ".join(terms) if len(terms) == 1 else f"({' + '.join(terms)})"
        table.add_row(
            f"  {action.action}",
            f"{action.reward:g} + {update.gamma:g} * {expected}",
            f"= {action.value:z.5g}",
            "best" if action.value >= update.best.value - 1e-9 else "",
        )
    title = f"Action values at {describe_cell(update.cell)}: reward + gamma * next value"
    return Group(Text(title, "bold"), table)
