"""Turn-based games and their searches, for the terminal."""

import math
from collections.abc import Sequence
from itertools import compress, takewhile

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from plywise.games.position import Position, step_name, winners
from plywise.games.twoplayer import Game, appearance_of, events_of, players_of
from plywise.planning.ranking import Appraisal
from plywise.planning.search.analysis import Edge
from plywise.planning.search.review import MoveReview, mistakes
from plywise.views.animation import Frame
from plywise.views.twoplayer_pictures import position_picture, worth_text
from plywise.views.words import figure

RANKED_MOVES = 10
SHOWN_LINE, HINTED_MOVES = 6, 3
BRANCHES = (4, 3, 2)
"""How many moves `tree_text` shows at each depth."""


def status_line(position: Position) -> str:
    sides = appearance_of(position.game).sides
    if position.is_chance:
        return "Chance to move"
    if len(sides) == 1:
        return f"{'The game is over. ' * position.is_over}Score {figure(position.total)}"
    if not position.is_over:
        return f"{sides[position.to_play]} to move"
    names = [sides[seat] for seat in winners(position.payoffs())]
    joined = " and ".join(names).replace("and The", "and the")
    return f"{joined} {'win' if names[1:] else 'wins'}" if names else "A draw"


def last_steps(position: Position) -> str:
    """The last move, and the events since."""
    events = [*takewhile(lambda step: step < 0, reversed(position.history))][::-1]
    names = ", ".join(step_name(position.game, step) for step in events)
    if not position.length:
        return f"Chance gave {names}. " if events else ""
    move = position.game.move_name(position.history[-len(events) - 1])
    return f"Move {position.length}: {move}{f', then {names}' if events else ''}. "


def hint_line(analysis: Appraisal) -> str:
    game, moves = analysis.position.game, analysis.moves()[:HINTED_MOVES]
    return "Hint: " + ", ".join(
        f"{e.move} ({worth_text(game, e.worth)})" for e in moves if e.is_valued
    )


def position_text(position: Position, caption: str = "") -> RenderableType:
    game = position.game
    board = Text(game.draw(position.state))
    if (style := appearance_of(game).style) != "text":
        board.highlight_regex(r"X", "bold red" if style == "discs" else "bold cyan")
        board.highlight_regex(r"O(?! P|$)|(?<!N )O", "bold yellow")
        board.highlight_regex(r"\.", "dim")
    return Group(board, Text(f"{last_steps(position)}{caption or status_line(position)}\n"))


def frame(position: Position, caption: str = "") -> Frame:
    return Frame(
        lambda: position_text(position, caption),
        lambda: position_picture(
            position,
            last_steps(position) * bool(position.events) + (caption or status_line(position)),
        ),
    )


def analysis_text(analysis: Appraisal, explain: bool = False) -> RenderableType:
    position, game = analysis.position, analysis.position.game
    parts = [position_text(position)]
    if position.is_over:
        return parts[0]
    sides = appearance_of(game).sides
    if position.is_chance or len(sides) > 2:
        worths = (
            f"{side}: {worth_text(game, v)}" for side, v in zip(sides, analysis.values, strict=True)
        )
        parts.append(Text("\n".join(worths) + "\n"))
    if not position.is_chance:
        parts.append(_ranking(analysis))
    return Group(*parts, *([tree_text(analysis)] if explain and analysis.simulations else []))


def _ranking(analysis: Appraisal) -> Text:
    game = analysis.position.game
    is_alone, is_searched = players_of(game) == 1, bool(analysis.simulations)
    rows = [
        ("move", "visits", "prior", "value", "to come" if is_alone else "chance", "expected play")
    ]
    for edge in analysis.moves()[:RANKED_MOVES]:
        value = f"{edge.worth:+.{3 if is_searched else 6}f}"
        found = (value, worth_text(game, edge.worth)) if edge.is_valued else ("-", "-")
        line = _line(analysis.line(edge)[1:])
        rows.append((edge.move, f"{edge.visits:,}", f"{edge.prior:.1%}", *found, line))
    has_lines = any(row[-1] for row in rows[1:])
    shown = (True, is_searched, is_searched and not is_alone, not is_alone, True)
    return _table([(*compress(row, shown), row[-1] * has_lines) for row in rows])


def tree_text(analysis: Appraisal) -> Tree:
    """The most visited edges. W and Q belong to the player who makes each move."""
    sides = (*appearance_of(analysis.position.game).sides, "Chance")

    def grow(branch: Tree, edges: list[Edge], depth: int) -> Tree:
        for edge in edges[: BRANCHES[depth]] if depth < len(BRANCHES) else ():
            if edge.visits:
                figures = (
                    f"N={edge.visits} W={edge.total:+.2f} Q={edge.value:+.3f} P={edge.prior:.3f}"
                )
                label = Text.assemble(f"{sides[edge.player]} ", (edge.move, "bold"), "  ", figures)
                grow(branch.add(label), analysis.moves(edge.node), depth + 1)
        return branch

    title = f"{analysis.simulations:,} simulations; W and Q are for the player who moves"
    title += ", and at an event for the first" * (
        events_of(game := analysis.position.game) > 0 and players_of(game) > 1
    )
    return grow(Tree(title), analysis.moves(), 0)


def review_title(game: Game) -> str:
    sides = appearance_of(game).sides
    return f"{sides[0]}'s chance of winning" if len(sides) > 1 else "The expected score"


def review_text(position: Position, reviews: Sequence[MoveReview]) -> RenderableType:
    sides, levels = appearance_of(position.game).sides, "_.:-=+*#"
    heights = [each.chance for each in reviews[:: -(-len(reviews) // 72) or 1]]
    low, high, ends = 0.0, 1.0, "_ for none to # for certain"
    if is_alone := len(sides) == 1:
        heights = [height for height in heights if math.isfinite(height)]
        low, high = min(heights, default=0), max(heights, default=0)
        ends = f"_ for {figure(low)} to # for {figure(high)}"
    curve = "".join(
        levels[min(7, int(8 * (height - low) / (high - low or 1)))] for height in heights
    )
    title = f"{review_title(position.game)}, move by move, from {ends}:"
    rows: list[tuple[str, ...]] = [
        ("move", "player", "played", "points lost" if is_alone else "chance lost", "better play")
    ]
    if has_points := any(each.points is not None for each in reviews):
        rows = [(*rows[0][:-1], "points lost", rows[0][-1])]
    for worst in mistakes(reviews):
        player, loss = (
            sides[worst.turn.before.to_play],
            figure(worst.loss) if is_alone else f"{worst.loss:.0%}",
        )
        rows.append(
            (
                str(worst.number),
                player,
                worst.move,
                loss,
                *[f"{worst.points or 0:.1f}"] * has_points,
                _line(worst.better),
            )
        )
    verdict = _table(rows) if rows[1:] else Text("No large mistake was found.")
    return Group(position_text(position), Text(f"{title}\n{curve}\n"), verdict)


def _table(rows: Sequence[Sequence[str]]) -> Text:
    """Under a heading. Rich's own table takes longer to lay out than a short search does."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)][:-1]
    heading, *lines = (
        "".join(
            f"{' ' * (w - cell_len(cell))}{cell}   " for w, cell in zip(widths, row, strict=False)
        )
        + row[-1]
        for row in rows
    )
    body = "".join(f"{line.rstrip()}\n" for line in lines)
    return Text.assemble((heading, "bold"), "\n", body, no_wrap=True, overflow="ellipsis")


def _line(edges: Sequence[Edge]) -> str:
    return " ".join(edge.move for edge in edges[:SHOWN_LINE])
