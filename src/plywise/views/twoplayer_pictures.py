"""Turn-based games as pictures, with the search's moves on the board."""

from collections.abc import Sequence
from string import ascii_letters, digits

import numpy as np
from PIL import Image, ImageDraw

from plywise.games.position import Position
from plywise.games.twoplayer import Game, Planes, appearance_of, players_of
from plywise.planning.search.analysis import Edge, chance
from plywise.views.style import BACKGROUND, INK, font
from plywise.views.words import figure

SCALE = 2
"""Pictures are drawn this much larger and then shrunk, which smooths their edges."""
WOOD, GRID = "#dcb46c", "#4a3a1c"
BEST, OTHER, LAST = "#4fc3f7", "#a5d6a7", "#e5484d"
STONES = {"X": "#17171a", "O": "#f6f6f2"}
DISCS = {"X": "#e5484d", "O": "#f5c542", ".": BACKGROUND}
CAPTION = 34
MARKED_MOVES = 8


class _Canvas:
    """Draws in the picture's final units, below its caption."""

    def __init__(self, width: float, height: float, caption: str, colour: str) -> None:
        size = round(SCALE * width), round(SCALE * (height + CAPTION))
        self.picture = Image.new("RGB", size, BACKGROUND)
        self.pen = ImageDraw.Draw(self.picture)
        self.box(width / 2, height / 2, width / 2, height / 2, colour)
        self.text(12, -CAPTION / 2, caption, 15, INK, "lm")

    def box(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        self.pen.rectangle([self._at(x - across, y - down), self._at(x + across, y + down)], colour)

    def disc(self, x: float, y: float, radius: float, colour: str, edge: str | None = None) -> None:
        self.pen.circle(self._at(x, y), SCALE * radius, colour, edge)

    def text(
        self, x: float, y: float, text: str, size: int, colour: str, anchor: str = "mm"
    ) -> None:
        self.pen.text(self._at(x, y), text, colour, font(SCALE * size), anchor)

    def move(self, game: Game, x: float, y: float, cell: int, edge: Edge, is_best: bool) -> None:
        self.disc(x, y, 0.47 * cell, BEST if is_best else OTHER)
        worth, rise = worth_text(game, edge.worth), 0.13 * bool(edge.visits)
        self.text(x, y - rise * cell, worth, round(0.3 * cell), BACKGROUND)
        if edge.visits:
            self.text(x, y + 0.18 * cell, _short(edge.visits), round(0.24 * cell), BACKGROUND)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return SCALE * x, SCALE * (y + CAPTION)


def worth_text(game: Game, value: float) -> str:
    """As a chance of winning, or a lone player's rewards to come."""
    return figure(value) if players_of(game) == 1 else f"{chance(value):.0%}"


def position_picture(
    position: Position, caption: str, moves: Sequence[Edge] = (), ownership: Planes | None = None
) -> Image.Image:
    """Each of the best `moves` shows its chance of winning over its visits."""
    looks, marked = appearance_of(position.game), [e for e in moves[:MARKED_MOVES] if e.is_valued]
    if looks.rows and looks.style == "stones":
        canvas = _stones(looks.rows(position.state), position, caption, marked, ownership)
    elif looks.rows and looks.style == "discs":
        canvas = _discs(looks.rows(position.state), position, caption, marked)
    else:
        canvas = _any_game(position, caption, marked)
    return canvas.picture.reduce(SCALE)


def _stones(
    rows: list[str], position: Position, caption: str, moves: list[Edge], ownership: Planes | None
) -> _Canvas:
    size, name = len(rows), position.game.move_name
    cell = 72 if size < 5 else 44 if size < 14 else 36
    side, middle = (size + 1.6) * cell, (size + 1.6) * cell / 2
    canvas, at = _Canvas(side, side, caption, WOOD), (np.arange(size) + 1.3) * cell
    for line in range(size):
        canvas.box(at[line], middle, 0.4, middle - at[0], GRID)
        canvas.box(middle, at[line], middle - at[0], 0.4, GRID)
        canvas.text(at[line], side - 0.42 * cell, name(line).strip(digits), 13, GRID)
        canvas.text(0.42 * cell, at[line], name(line * size).strip(ascii_letters), 13, GRID)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            if mark in STONES:
                canvas.disc(at[column], at[row], 0.47 * cell, STONES[mark], GRID)
            owned = 0.0 if ownership is None else float(ownership[row, column])
            if abs(owned) > 0.2:
                half = 0.16 * cell * abs(owned)
                canvas.box(at[column], at[row], half, half, STONES["X" if owned > 0 else "O"])
    if position.moves and position.moves[-1] < size * size:
        row, column = divmod(position.moves[-1], size)
        canvas.disc(at[column], at[row], 0.12 * cell, LAST)
    for edge in moves:
        row, column = divmod(edge.action, size)
        if row < size:
            canvas.move(position.game, at[column], at[row], cell, edge, edge is moves[0])
        else:
            canvas.move(
                position.game, side - 0.55 * cell, 0.55 * cell, cell, edge, edge is moves[0]
            )
            canvas.text(side - 1.1 * cell, 0.4 * cell, edge.move, 13, GRID, "rm")
    return canvas


def _discs(rows: list[str], position: Position, caption: str, moves: list[Edge]) -> _Canvas:
    cell, height, width = 56, len(rows), len(rows[0])
    canvas = _Canvas((width + 0.4) * cell, (height + 0.7) * cell, caption, "#2f55b8")
    at = (np.arange(max(height, width)) + 0.7) * cell
    for column in range(width):
        canvas.text(at[column], (height + 0.42) * cell, position.game.move_name(column), 14, INK)
        for row, marks in enumerate(rows):
            canvas.disc(at[column], at[row], 0.42 * cell, DISCS[marks[column]])
    for edge in moves:
        row = sum(marks[edge.action] == "." for marks in rows) - 1
        canvas.move(
            position.game, at[edge.action], at[row], round(0.9 * cell), edge, edge is moves[0]
        )
    return canvas


def _any_game(position: Position, caption: str, moves: list[Edge]) -> _Canvas:
    """The game's own text, a character to a cell, over a bar for each move's visits."""
    lines, across, down = position.game.draw(position.state).splitlines(), 14, 26
    width = max(380, 9 * len(caption), across * (max(map(len, lines), default=0) + 3))
    canvas = _Canvas(width, down * (len(lines) + len(moves) + 1.5), caption, "#272f4d")
    for row, line in enumerate(lines):
        for column, mark in enumerate(line):
            canvas.text(across * (column + 1.5), down * (row + 1), mark, 18, INK)
    for row, edge in enumerate(moves, len(lines)):
        y, half = down * (row + 1.5), 60 * edge.visits / max(1, *(each.visits for each in moves))
        canvas.text(14, y, edge.move[:9], 15, INK, "lm")
        canvas.box(96 + half, y, half, 8, BEST if edge is moves[0] else OTHER)
        visits = f", {_short(edge.visits)} visits" * bool(edge.visits)
        canvas.text(
            226 if visits else 106, y, worth_text(position.game, edge.worth) + visits, 14, INK, "lm"
        )
    return canvas


def _short(count: int) -> str:
    return str(count) if count < 10_000 else f"{count // 1000}k"
