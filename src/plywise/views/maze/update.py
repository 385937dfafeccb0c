"""One cell's Bellman equation, with its numbers filled in."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from plywise.planning.maze import BellmanUpdate
from plywise.views.maze.terminal import describe_cell
from plywise.views.mdp import bellman_sum


def update_view(update: BellmanUpdate) -> RenderableType:
    table = Table.grid(padding=(0, 1))
    for action in update.actions:
        table.add_row(
            f"  {action.action}",
            bellman_sum(action, update.gamma),
            f"= {action.value:z.5g}",
            "best" if action.value >= update.best.value - 1e-9 else "",
        )
    title = f"Action values at {describe_cell(update.cell)}: reward + gamma * next value"
    return Group(Text(title, "bold"), table)
