"""A solved maze, and the sweeps that led to it, for the terminal."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray
from rich.console import RenderableType
from rich.text import Text

from plywise.views import terminal
from plywise.views.maze import Map, Scene, ValueTable
from plywise.views.maze.terminal import describe_path, fits_table
from plywise.views.words import count


def sweeps_view(
    tables: Mapping[int, Scene], final: NDArray[np.float64]
) -> Iterator[RenderableType]:
    settled = "no value changed by 1e-10"
    if np.isinf(final).any():
        settled = "only the cells with no way to a goal still fall"
    for sweep, scene in tables.items():
        last = f", the last: {settled}" * (sweep == max(tables))
        yield from (Text(f"After sweep {sweep}{last}", "bold"), ValueTable(scene), "")


def solution_view(scene: Scene, is_optimal: bool) -> Iterator[RenderableType]:
    maze, values = scene.maze, np.asarray(scene.values)
    if fits_table(maze):
        yield from (Text("Values and moves", "bold"), ValueTable(scene), "")
        if scene.path and 2 * maze.walls.shape[1] <= terminal.console.width:
            yield from (Map(scene), "")
    else:
        yield "The maze is too large to print; --plot draws its values, and --json lists them."
    if lost := int(np.isinf(values).sum()):
        yield f"From {count(lost, 'cell')} (x), no goal is sure to be reached."
        yield "Such a cell is worth -inf; a --gamma below 1 gives it a finite value."
    if maze.start is None:
        yield "There is no path, because no cell is marked S."
    else:
        yield f"The start's value is {values[maze.start_state()]:.7g}."
    if scene.path:
        yield f"The path has {describe_path(scene)}."
    elif maze.start and is_optimal:
        yield "No goal can be reached from the start."
