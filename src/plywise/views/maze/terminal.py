"""Mazes in the terminal. They read without colour, and people count rows and columns from 1."""

from itertools import groupby, pairwise

import numpy as np
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from plywise.games.maze import ACTIONS, COLUMN_STEPS, ROW_STEPS, Cell, Maze
from plywise.views.maze.scene import Scene
from plywise.views.words import count

MAX_TABLE_SIDE = 64
MAX_TURNS = 100
PATH_STYLE = "bold #e8833a"
DIRECTIONS = dict(zip(zip(ROW_STEPS, COLUMN_STEPS, strict=True), ACTIONS, strict=True))


class Map:
    """The walls and the path. Around a player, as much of a large maze as fits."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        scene, maze = self.scene, self.scene.maze
        room = max(console.height - 3, 5), options.max_width // 2
        rows, columns = (
            range(side) if scene.player is None else _window(side, scene.player[axis], room[axis])
            for axis, side in enumerate(maze.walls.shape)
        )
        marks = dict.fromkeys(scene.path, ("* ", PATH_STYLE))
        if maze.start:
            marks[maze.start] = ("S ", "bold")
        wall = ("##" if options.ascii_only else "██", "#5b7fd0")
        for row in rows:
            line = Text(no_wrap=True, overflow="crop")
            for cell in ((row, column) for column in columns):
                if cell == scene.player:
                    line.append("@ ", "bold reverse")
                elif maze.goals[cell]:
                    line.append("G ", "bold green")
                else:
                    line.append(*(wall if maze.walls[cell] else marks.get(cell, (". ", "dim"))))
            yield line


class ValueTable:
    """Each cell's value and arrow, in as many blocks of columns as the width calls for."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        scene, decimals = self.scene, self.scene.decimals()
        values, policy, on_path = scene.value_grid(), scene.policy_grid(), set(scene.path)
        arrows = "^>v< " if options.ascii_only else "↑→↓← "
        size = len(f"{scene.lowest():.{decimals}f}") + 2
        height, width = values.shape
        fitting = max(options.max_width // size, 1)
        for first in range(0, width, fitting):
            columns = range(first, min(first + fitting, width))
            if width > fitting:
                yield Text(f"columns {first + 1} to {columns.stop}", "dim")
            for row in range(height):
                line = Text(no_wrap=True)
                for cell in ((row, column) for column in columns):
                    if np.isfinite(value := values[cell]):
                        mark = "G" if scene.maze.goals[cell] else arrows[policy[cell]]
                        text = f"{value:z.{decimals}f}{mark}"
                        line.append(text.rjust(size), PATH_STYLE if cell in on_path else "")
                    else:
                        line.append(("# " if np.isnan(value) else "x ").rjust(size), "dim")
                yield line


def fits_table(maze: Maze) -> bool:
    return all(side <= MAX_TABLE_SIDE for side in maze.walls.shape)


def describe_cell(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def describe_path(scene: Scene) -> str:
    """Such as `5 moves: right 3, down 2`."""
    steps = [DIRECTIONS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(scene.path)]
    legs = [f"{direction} {len(list(run))}" for direction, run in groupby(steps)]
    route = ", ".join(legs[:MAX_TURNS]) + ", and so on" * (len(legs) > MAX_TURNS)
    return f"{count(len(steps), 'move')}: {route}"


def _window(side: int, centre: int, room: int) -> range:
    first = max(0, min(centre - room // 2, side - room))
    return range(first, min(first + room, side))
