"""Block Blast as pictures."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from plywise.games.blockblast import Puzzle, Step
from plywise.games.blockblast.board import HAND_SIZE, SIZE, USED, unpack
from plywise.games.blockblast.pieces import piece_shape
from plywise.games.blockblast.puzzle import earnings
from plywise.views.blockblast import (
    CLEARED_COLOUR,
    SLOT_COLOURS,
    TAKEN_COLOUR,
    describe,
    outcome,
    totals_line,
)
from plywise.views.style import BACKGROUND, INK, font

FREE_COLOUR = "#272f4d"
CELL, MARGIN, CAPTION, TRAY = 32, 16, 44, 96
WIDTH = SIZE * CELL + 2 * MARGIN
HEIGHT = CAPTION + SIZE * CELL + TRAY + 2 * MARGIN


def position_picture(
    position: Puzzle, step: Step | None = None, captions: Sequence[str] = ()
) -> Image.Image:
    """The board over its hand, with the piece that `step` places and the lines that it clears."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    for line, caption in enumerate(captions):
        ImageDraw.Draw(picture).text((MARGIN, 12 + 21 * line), caption, INK, font(15 - line))
    colours = np.where(unpack(position.board), TAKEN_COLOUR, FREE_COLOUR)
    if step:
        colours[unpack(step.cleared)] = CLEARED_COLOUR
        colours[unpack(step.placed)] = SLOT_COLOURS[step.move.slot]
    for (row, col), colour in np.ndenumerate(colours):
        picture.paste(_tile(colour, CELL), (MARGIN + col * CELL, MARGIN + CAPTION + row * CELL))
    for slot, piece in enumerate((step.after if step else position).hand):
        if piece != USED:
            _draw_in_tray(picture, slot, piece)
    return picture


def game_picture(position: Puzzle, totals: Mapping[str, int], step: Step | None) -> Image.Image:
    combo = (step.after if step else position).combo.length
    counts = {name: totals[name] for name in ("lines", "hands")}
    return position_picture(position, step, [f"{totals['score']:,}", totals_line(counts, combo)])


def plan_picture(position: Puzzle, steps: Sequence[Step]) -> Image.Image:
    """The position, then each move, then the board that is left."""
    panels = [position_picture(position, None, ["The position"])]
    for number, step in enumerate(steps, 1):
        captions = [f"{number}. {describe(step.move)}", outcome(step.lines, step.points)]
        panels.append(position_picture(step.before, step, captions))
    final = steps[-1].after if steps else position
    total = outcome(*earnings(steps))
    title = "Game over" if final.pieces_left else "What is left"
    panels.append(position_picture(final, None, [title, f"{total} in all"]))
    picture = Image.new("RGB", (WIDTH * len(panels), HEIGHT))
    for index, panel in enumerate(panels):
        picture.paste(panel, (index * WIDTH, 0))
    return picture


def _draw_in_tray(picture: Image.Image, slot: int, piece: int) -> None:
    shape = piece_shape(piece)
    height, width = shape.shape
    cell = 80 // max(5, height, width)
    left = MARGIN + (2 * slot + 1) * SIZE * CELL // (2 * HAND_SIZE) - width * cell // 2
    top = HEIGHT - (MARGIN + TRAY + height * cell) // 2
    for row, col in np.argwhere(shape).tolist():
        picture.paste(_tile(SLOT_COLOURS[slot], cell), (left + col * cell, top + row * cell))


@cache
def _tile(colour: str, size: int) -> Image.Image:
    """One rounded cell, drawn large and shrunk to smooth its corners."""
    large = 4 * size
    tile = Image.new("RGB", (large, large), BACKGROUND)
    pen = ImageDraw.Draw(tile)
    if colour == FREE_COLOUR:
        pen.rounded_rectangle((4, 4, large - 5, large - 5), large // 7, colour)
    else:
        shade = tuple(channel * 3 // 4 for channel in ImageColor.getrgb(colour))
        pen.rounded_rectangle((4, 4, large - 5, large - 5), large // 7, shade)
        pen.rounded_rectangle((4, 4, large - 5, large * 7 // 8), large // 7, colour)
    return tile.reduce(4)
