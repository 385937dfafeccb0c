"""A maze as a picture: a heat map of its values, with the policy's arrows and the path."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from plywise.games.maze import ACTIONS, Cell
from plywise.views.maze.scene import Scene
from plywise.views.style import BACKGROUND, INK, font

WALL_COLOUR, DARK_INK = "#0f1322", "#141a2e"
FREE_COLOUR, LOST_COLOUR, GOAL_COLOUR, PATH_COLOUR = "#c9d3ec", "#6b7080", "#3aa675", "#e0452c"
SCALE = np.array([ImageColor.getrgb(c) for c in ("#6478d8", "#6cc3d5", "#b9e3a8", "#fde98a")])
"""From the lowest value to zero. All are light enough for dark writing."""

SIDE, MARGIN, CAPTION, LEGEND, MIN_WIDTH = 660, 14, 26, 26, 320
LARGEST_CELL, CELL_FOR_NUMBERS, CELL_FOR_ARROWS = 56, 30, 7


def picture(scene: Scene, caption: str = "", lowest: float | None = None) -> Image.Image:
    """`lowest` is the value that gets the coldest colour; by default, the scene's own lowest."""
    lowest = min(scene.lowest() if lowest is None else lowest, -1e-9)
    board = _board(scene, lowest)
    width = max(board.width + 2 * MARGIN, MIN_WIDTH)
    legend = 0 if scene.values is None else LEGEND
    canvas = Image.new("RGB", (width, board.height + 2 * MARGIN + CAPTION + legend), BACKGROUND)
    canvas.paste(board, ((width - board.width) // 2, MARGIN + CAPTION))
    pen = ImageDraw.Draw(canvas)
    pen.text((MARGIN, MARGIN - 2), caption, INK, font(15))
    if legend:
        middle, left, right = canvas.height - MARGIN - 5, width // 2 - 90, width // 2 + 90
        bar = _colours(np.linspace(0, 1, right - left))[None].repeat(10, axis=0)
        canvas.paste(Image.fromarray(bar), (left, middle - 5))
        pen.text((left - 8, middle), f"{lowest:z.{scene.decimals()}f}", INK, font(13), "rm")
        pen.text((right + 8, middle), "0", INK, font(13), "lm")
    return canvas


def _board(scene: Scene, lowest: float) -> Image.Image:
    maze, values = scene.maze, scene.value_grid()
    size = min(max(SIDE // max(values.shape), 1), LARGEST_CELL)
    colours = _colours(1 - np.where(np.isfinite(values), values, 0) / lowest)
    if scene.values is None:
        colours[:] = ImageColor.getrgb(FREE_COLOUR)
    colours[np.isinf(values)] = ImageColor.getrgb(LOST_COLOUR)
    colours[maze.walls] = ImageColor.getrgb(WALL_COLOUR)
    colours[maze.goals] = ImageColor.getrgb(GOAL_COLOUR)
    board = Image.fromarray(colours.repeat(size, axis=0).repeat(size, axis=1))
    pen = ImageDraw.Draw(board)
    numbered = scene.values is not None and size >= CELL_FOR_NUMBERS
    # With numbers, the arrows and the path keep to the upper part of each cell.
    rise = size // 6 if numbered else 0

    def centre(cell: Cell) -> tuple[int, int]:
        return cell[1] * size + size // 2, cell[0] * size + size // 2 - rise

    if len(scene.path) > 1:
        pen.line(
            list(map(centre, scene.path)),
            PATH_COLOUR,
            max(size // 9, min(size // 2 + 1, 5)),
            "curve",
        )
    if size >= CELL_FOR_ARROWS:
        policy = np.where(maze.goals, -1, scene.policy_grid())
        stamps = _arrows(size, rise)[policy].swapaxes(1, 2).reshape(board.height, board.width)
        board.paste(DARK_INK, mask=Image.fromarray(stamps))
        for row, column in np.argwhere(maze.goals).tolist():
            pen.text(centre((row, column)), "G", DARK_INK, font(size // 2), "mm")
    if maze.start:
        x, y = centre(maze.start)
        pen.circle((x, y), max(size // 4, 3), outline=PATH_COLOUR, width=max(size // 16, 2))
    if scene.player:
        pen.circle(centre(scene.player), max(size // 3, 3), PATH_COLOUR)
    if numbered:
        decimals = scene.decimals()
        for row, column in np.argwhere(np.isfinite(values)).tolist():
            place = (column + 0.5) * size, (row + 0.78) * size
            text = f"{values[row, column]:z.{decimals}f}"
            halo = tuple(colours[row, column].tolist())
            digits = font(size * 2 // 7)
            pen.text(place, text, DARK_INK, digits, "mm", stroke_width=2, stroke_fill=halo)
    return board


def _colours(warmth: NDArray[np.float64]) -> NDArray[np.uint8]:
    stops = np.linspace(0, 1, len(SCALE))
    return np.stack([np.interp(warmth, stops, part) for part in SCALE.T], -1).astype(np.uint8)


@cache
def _arrows(size: int, rise: int) -> NDArray[np.uint8]:
    """A mask for each action, and a blank one last. Drawn large and shrunk, for smooth edges."""
    large, reach = 4 * size, 0.15 if rise else 0.3
    up = Image.new("L", (large, large))
    corners = np.array([(0, -1), (0.85, 0.85), (0, 0.4), (-0.85, 0.85)])
    ImageDraw.Draw(up).polygon(((0.5 + reach * corners) * large).ravel().tolist(), 255)
    mask = np.asarray(up.reduce(4))
    masks = [np.rot90(mask, -turns) for turns in range(len(ACTIONS))]
    return np.roll([*masks, np.zeros_like(mask)], -rise, axis=1)
