"""Two-player games and their searches, for the terminal."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from plywise.games.twoplayer import Position, appearance_of
from plywise.planning.search.analysis import Analysis, Edge, chance
from plywise.planning.search.review import MoveReview, mistakes
from plywise.views.animation import Frame
from plywise.views.twoplayer_pictures import position_picture

RANKED_MOVES = 10
SHOWN_LINE = 6
BRANCHES = (4, 3, 2)
"""How many moves `tree_text` shows at each depth."""


def status_line(position: Position) -> str:
    sides = appearance_of(position.game).sides
    if not position.is_over:
        return f"{sides[position.to_play]} to move"
    return f"{sides[position.result(0) < 0]} wins" if position.result(0) else "A draw"


def position_text(position: Position, caption: str = "") -> RenderableType:
    game = position.game
    board = Text(game.draw(position.state))
    if (style := appearance_of(game).style) != "text":
        board.highlight_regex(r"X", "bold red" if style == "discs" else "bold cyan")
        board.highlight_regex(r"O(?! P|$)|(?<!N )O", "bold yellow")
        board.highlight_regex(r"\.", "dim")
    last = (
        f"Move {len(position.moves)}: {game.move_name(position.moves[-1])}. "
        if position.moves
        else ""
    )
    return Group(board, Text(f"{last}{caption or status_line(position)}\n"))


def frame(position: Position, caption: str = "") -> Frame:
    return Frame(
        lambda: position_text(position, caption),
        lambda: position_picture(position, caption or status_line(position)),
    )


def analysis_text(analysis: Analysis, explain: bool = False) -> RenderableType:
    board = position_text(analysis.position)
    if analysis.position.is_over:
        return board
    rows = [("move", "visits", "prior", "value", "chance", "expected play")]
    for edge in analysis.moves()[:RANKED_MOVES]:
        found = (f"{edge.worth:+.3f}", f"{chance(edge.worth):.0%}") if edge.visits else ("-", "-")
        line = _line(analysis.line(edge)[1:])
        rows.append((edge.move, f"{edge.visits:,}", f"{edge.prior:.1%}", *found, line))
    return Group(board, _table(rows), *([tree_text(analysis)] if explain else []))


def tree_text(analysis: Analysis) -> Tree:
    """The most visited edges. W and Q belong to the player who makes each move."""
    sides = appearance_of(analysis.position.game).sides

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
    return grow(Tree(title), analysis.moves(), 0)


def review_text(position: Position, reviews: Sequence[MoveReview]) -> RenderableType:
    sides = appearance_of(position.game).sides
    levels = "_.:-=+*#"
    stride = -(-len(reviews) // 72) or 1
    curve = "".join(levels[min(7, int(8 * j.chance))] for j in reviews[::stride])
    title = f"{sides[0]}'s chance of winning, move by move, from _ for none to # for certain:"
    rows = [("move", "player", "played", "chance lost", "better play")]
    for worst in mistakes(reviews):
        player = sides[worst.turn.before.to_play]
        rows.append(
            (str(worst.number), player, worst.move, f"{worst.loss:.0%}", _line(worst.better))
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
