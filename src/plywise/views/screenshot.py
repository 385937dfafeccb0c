"""A plan, drawn on the player's own screenshot."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from plywise.views.style import font

Box = tuple[float, float, float, float]
Mask = NDArray[np.bool_]

MOVE_COLOURS = ("#ffe14d", "#4df3ff", "#ff7ad9")
INK = "#14141e"
SMALLEST_CELL = 64  # pixels; a smaller screenshot is enlarged, so that the numbers stay sharp
BORDER = 0.085  # of a cell


class Grid(Protocol):
    def box(self, row: float, col: float, rows: float = 1, cols: float = 1) -> Box: ...


class Screenshot(Protocol):
    """What is drawn of a `plywise.formats.screenshot.Reading`."""

    @property
    def image(self) -> Image.Image: ...
    @property
    def hand(self) -> Sequence[Mask | None]: ...
    @property
    def board_grid(self) -> Grid: ...
    @property
    def hand_grids(self) -> Sequence[Grid | None]: ...


def draw_moves(reading: Screenshot, moves: Sequence[tuple[int, int, int]]) -> Image.Image:
    """Number each (slot, row, col) in the hand and in every cell where it lands.

    A cell that is used again after a clear is split between its moves, the earliest on the left.
    """
    left, _, right, _ = reading.board_grid.box(0, 0)
    zoom = max(1.0, SMALLEST_CELL / (right - left))
    cell = (right - left) * zoom
    picture = reading.image.resize([round(side * zoom) for side in reading.image.size])
    pen = ImageDraw.Draw(picture, "RGBA")

    def area(grid: Grid, *place: float) -> Box:
        x0, y0, x1, y1 = grid.box(*place)
        return x0 * zoom, y0 * zoom, x1 * zoom, y1 * zoom

    # Veiled, the game's own colours cannot be mistaken for a move's.
    pen.rectangle(area(reading.board_grid, 0, 0, 8, 8), fill=INK + "99")
    visits: dict[tuple[int, int], list[int]] = {}
    for move, (slot, row, col) in enumerate(moves):
        shape, grid = reading.hand[slot], reading.hand_grids[slot]
        if shape is None or grid is None:
            raise ValueError(f"slot {slot} holds no piece")
        for down, across in np.argwhere(shape).tolist():
            visits.setdefault((row + down, col + across), []).append(move)
        x0, y0, x1, _ = area(grid, 0, 0, *shape.shape)
        middle = (x0 + x1) / 2
        _label(
            pen,
            (middle - 0.36 * cell, y0 - 0.84 * cell, middle + 0.36 * cell, y0 - 0.12 * cell),
            move,
        )

    for (row, col), users in visits.items():
        share = (1 - BORDER) / len(users)
        for turn, move in enumerate(users):
            place = row + BORDER / 2, col + BORDER / 2 + turn * share, 1 - BORDER, share
            _label(pen, area(reading.board_grid, *place), move)
    return picture


def _label(pen: ImageDraw.ImageDraw, box: Box, move: int) -> None:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    pen.rounded_rectangle(box, 0.14 * height, MOVE_COLOURS[move], INK, round(0.03 * height))
    digits = font(round(min(0.62 * height, 1.25 * width)))
    middle = left + width / 2, top + height / 2
    pen.text(middle, str(move + 1), INK, digits, "mm", stroke_width=0.012 * height)
