"""Why an agent plays as it does: the look-ahead's tree, and the plans that came close."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from plywise.games.blockblast import Move, Puzzle, Step
from plywise.games.blockblast.puzzle import earnings
from plywise.planning.blockblast.agents import lookahead_agent, play_hand
from plywise.planning.blockblast.lookahead import Branch, branches
from plywise.views.blockblast import describe, outcome, plan_view
from plywise.views.words import count

LEADING = 3


def search_tree(position: Puzzle, depth: int, gamma: float) -> RenderableType:
    """The leading branches and greedy's, each with its rewards and its backed-up values."""
    found = branches(position, depth, gamma)
    heading = f"Bellman look-ahead to depth {depth}, gamma {gamma:g}: "
    tree = Tree(Text(heading + count(len(found), "legal action"), "bold"), guide_style="dim")
    if not found:
        return tree
    greedy = play_hand(lookahead_agent(1), position)
    shown = [b for n, b in enumerate(found) if n < LEADING or b.moves[0] == greedy[0].move]
    for branch in shown:
        notes = ["best"] * (branch is found[0]) + ["greedy"] * (branch.moves[0] == greedy[0].move)
        _add_branch(tree, branch, gamma, ", ".join(notes))
    if rest := [branch.value for branch in found if branch not in shown]:
        tree.add(Text(f"{len(rest)} more, with values up to {max(rest):.4g}", "dim"))
    lines = " + ".join(str(step.lines) for step in greedy)
    total = count(sum(step.lines for step in greedy), "line")
    return Group(
        tree,
        f"\nThe root's value is {found[0].value:.4g}.",
        f"Greedy would play {short([step.move for step in greedy])}, for {lines} = {total}.",
    )


def _add_branch(node: Tree, branch: Branch, gamma: float, note: str) -> None:
    for ply, (move, reward) in enumerate(zip(branch.moves, branch.rewards, strict=True)):
        value = sum(later * gamma**delay for delay, later in enumerate(branch.rewards[ply:]))
        label = Text(f"{describe(move)}: reward {reward}, value {value:.4g}")
        node = node.add(label.append(f"  ({note})", "bold green") if note and not ply else label)


def short(moves: Sequence[Move]) -> str:
    return " ".join(f"{move.slot + 1}@r{move.row + 1}c{move.col + 1}" for move in moves)


def chance(risk: float) -> str:
    if risk == 0:
        return "0"
    return f"{risk:.1%}" if risk >= 0.01 else f"1 in {float(f'{1 / risk:.2g}'):,.0f}"


def plans_table(plans: Sequence[tuple[Sequence[Step], float]]) -> RenderableType:
    """Each plan's steps, with the risk of the hand after it."""
    table = Table("next best plans (piece@row col)", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("lines", "points", "risk"):
        table.add_column(heading, justify="right")
    for steps, risk in plans:
        lines, points = earnings(steps)
        table.add_row(short([step.move for step in steps]), str(lines), f"{points:,}", chance(risk))
    return table


def plans_view(
    position: Puzzle, plans: Sequence[tuple[list[Step], float | None]]
) -> RenderableType:
    """The first plan in full, and the others in a table. Each comes with its risk."""
    (steps, risk), *others = plans
    total, parts = outcome(*earnings(steps)), [plan_view(position, steps), ""]
    placed = f"{len(steps)} of {count(position.pieces_left, 'piece')}, for {total}"
    if risk is not None:
        parts.append(f"{total}.")
        parts.append(f"Chance that the next hand will not fit (uniform dealer): {chance(risk)}")
    elif position.has_full_plan():
        parts.append(f"This agent places only {placed}. The agent best places them all.")
    else:
        parts.append(f"No order places the whole hand. This plan places {placed}.")
    if others:
        parts.append(plans_table([(steps, risk or 0.0) for steps, risk in others]))
    return Group(*parts)
