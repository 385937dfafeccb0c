"""Block Blast in the terminal. People count slots, rows and columns from 1."""

from collections.abc import Mapping, Sequence

import numpy as np
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from plywise.games.blockblast import Move, Puzzle, Step
from plywise.games.blockblast.board import SIZE, USED, unpack
from plywise.games.blockblast.pieces import piece_shape
from plywise.views.words import count

SLOT_COLOURS = ("#e8833a", "#3aa675", "#c4508f")
TAKEN_COLOUR = "#5b7fd0"
CLEARED_COLOUR = "#f2c94c"


def describe(move: Move) -> str:
    return f"piece {move.slot + 1} at row {move.row + 1}, col {move.col + 1}"


def outcome(lines: int, points: int) -> str:
    return f"{count(lines, 'line')}, {count(points, 'point')}"


class Board:
    """A board, with a step's piece and the lines that it clears. It reads without colour too."""

    def __init__(self, board: int, step: Step | None = None) -> None:
        self.board, self.step = board, step

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text(block="#" if options.ascii_only else "■")

    def text(self, block: str = "#") -> Text:
        taken = unpack(self.board)
        placed, cleared = map(
            unpack, (self.step.placed, self.step.cleared) if self.step else (0, 0)
        )
        text = Text(no_wrap=True).append("  " + " ".join("12345678"), "dim")
        for row, col in np.ndindex(SIZE, SIZE):
            text.append(" " if col else f"\n{row + 1} ", "dim")
            if self.step and placed[row, col]:
                slot = self.step.move.slot
                text.append(str(slot + 1), f"bold black on {SLOT_COLOURS[slot]}")
            elif cleared[row, col]:
                text.append("*", f"bold {CLEARED_COLOUR}")
            else:
                text.append(*((block, TAKEN_COLOUR) if taken[row, col] else (".", "dim")))
        return text


def hand_view(position: Puzzle) -> RenderableType:
    grid = Table.grid(padding=(0, 3))
    slots = []
    for slot, piece in enumerate(position.hand):
        rows = [] if piece == USED else piece_shape(piece).tolist()
        cells = "\n".join(" ".join("#" if cell else " " for cell in row) for row in rows)
        slots.append(Text.assemble(f"piece {slot + 1}\n", (cells or "used", SLOT_COLOURS[slot])))
    grid.add_row(*slots)
    return grid


def plan_view(position: Puzzle, steps: Sequence[Step]) -> RenderableType:
    """Each move on the board that it meets, and the board that the plan leaves."""
    panels = [
        _titled(f"{number}. piece {step.move.slot + 1}", Board(step.before.board, step), step)
        for number, step in enumerate(steps, 1)
    ]
    final = steps[-1].after if steps else position
    panels.append(_titled("leaves" if steps else "board", Board(final.board)))
    return Group(hand_view(position), "", Columns(panels, padding=(1, 3)))


def game_view(position: Puzzle, totals: Mapping[str, int], step: Step | None) -> RenderableType:
    """A game in progress: `position`, with the `step` that is being played from it."""
    grid = Table.grid(padding=(0, 4))
    grid.add_column(width=17)
    grid.add_row(Board(position.board, step), hand_view(position))
    return Group(grid, totals_line(totals, (step.after if step else position).combo.length))


def totals_line(totals: Mapping[str, int], combo: int) -> str:
    return "   ".join(f"{name} {value:,}" for name, value in {**totals, "combo": combo}.items())


def _titled(title: str, board: Board, step: Step | None = None) -> RenderableType:
    grid = Table.grid()
    grid.add_column(width=17)
    grid.add_row(Text(title, "bold"))
    grid.add_row(f"row {step.move.row + 1}, col {step.move.col + 1}" if step else "")
    grid.add_row(board)
    if step:
        grid.add_row(f"{count(step.lines, 'line')}, +{step.points:,}")
    return grid
