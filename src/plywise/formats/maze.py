"""Mazes as text: `#` is a wall, `.` or a space is free, `S` is the start and `G` a goal."""

import re
from collections import Counter

import numpy as np

from plywise.errors import InputError
from plywise.formats.text import check_size, decode
from plywise.games.maze import MAX_SIDE, Maze

MAX_BYTES = 16 * 2**20
MAX_LINES = MAX_SIDE + 100
SEPARATOR = re.compile("[,;\t]")
LOOKALIKES = str.maketrans({"█": "#", "s": "S", "g": "G", "\xa0": " ", "…": "..."})

Rows = dict[int, str]
"""By line number."""


def read_maze(data: bytes, slip: float = 0.0) -> Maze:
    """The maze in a file's contents."""
    check_size(len(data), MAX_BYTES)
    return parse_maze(decode(data), slip)


def parse_maze(text: str, slip: float = 0.0) -> Maze:
    rows = _cells(_lines(text))
    _check_rectangle(rows)
    grid = np.array([row.encode() for row in rows.values()]).view("S1").reshape(len(rows), -1)
    starts = [(row, column) for row, column in np.argwhere(grid == b"S")[:2].tolist()]
    if len(starts) > 1:
        row, column = starts[1]
        raise InputError(f"line {list(rows)[row]}, cell {column + 1}: a second start; keep one S")
    if b"G" not in grid:
        raise InputError(f"lines {min(rows)} to {max(rows)}: no goal; mark a cell with G")
    return Maze(grid == b"#", grid == b"G", starts[0] if starts else None, slip)


def maze_text(maze: Maze) -> str:
    grid = np.where(maze.walls, "#", np.where(maze.goals, "G", "."))
    if maze.start:
        grid[maze.start] = "S"
    return "\n".join(map("".join, grid.tolist()))


def _lines(text: str) -> Rows:
    """The lines that hold the maze: not a title above it, nor empty lines."""
    lines = re.split("\r\n|\r|\n", text.lstrip("\ufeff").rstrip("\r\n\x1a"), maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise InputError(f"more than the limit of {MAX_SIDE:,} rows")
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    first = next((n for n, line in rows.items() if line.strip() and not _is_title(line)), None)
    if first is None:
        raise InputError("no maze here; draw one with # for walls, . for free cells, S and G")
    # Spaces alone can be a row of free cells, but only if they are as wide as the maze.
    width = len(rows[first])
    return {
        number: line.translate(LOOKALIKES)
        for number, line in rows.items()
        if (number >= first and line.strip()) or line == " " * width
    }


def _is_title(line: str) -> bool:
    """Mostly words, which a first row with a wrong key in it is not."""
    foreign = re.sub(r'[#█.SGsg\s,;"]', "", line)
    return len(set(foreign)) > 2 and len(foreign) > len(re.findall("[#█.SG]", line))


def _cells(rows: Rows) -> Rows:
    """One character for each cell, without margins or separators."""
    if SEPARATOR.search(next(iter(rows.values()))):
        table = {
            number: [cell.strip(' "') or "." for cell in SEPARATOR.split(row, MAX_SIDE + 1)]
            for number, row in rows.items()
        }
        if all(len(cell) == 1 for cells in table.values() for cell in cells):
            return {number: "".join(cells) for number, cells in table.items()}
    # A space is a free cell, unless dots do that job or a whole wall shuts the spaces out.
    indent = min(len(row) - len(row.lstrip()) for row in rows.values())
    bare = {number: row[indent:].rstrip() for number, row in rows.items()}
    if any("." in row for row in bare.values()):
        if not any(row[1::2].strip() for row in bare.values()):
            return {number: row[::2] for number, row in bare.items()}
        if not any(" " in row for row in bare.values()):
            return bare
    if len({len(row) for row in bare.values()}) == 1 and all(r[-1] == "#" for r in bare.values()):
        rows = {number: row.rstrip() for number, row in rows.items()}
    if all(row.startswith("#") for row in bare.values()):
        rows = {number: row[indent:] for number, row in rows.items()}
    return rows


def _check_rectangle(rows: Rows) -> None:
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"larger than the limit of {MAX_SIDE:,} rows and columns")
    for number, row in rows.items():
        if stray := re.search("[^#. SG]", row):
            raise InputError(
                f"line {number}, cell {stray.start() + 1}: {stray[0]!r} is not one of # . S G"
            )
        if len(row) != width:
            raise InputError(f"line {number}: {len(row)} cells, where the other rows have {width}")
