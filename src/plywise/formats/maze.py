"""Mazes as text: `#` is a wall, `.` or a space is free, `S` is the start and `G` a goal."""

import math
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.formats.text import check_size, decode
from plywise.games.maze import MAX_SIDE, Maze

MAX_BYTES = 16 * 2**20
MAX_LINES = MAX_SIDE + 100
MAX_STRIDE = 4
SEPARATOR = re.compile("[,;\t]")
LOOKALIKES = str.maketrans(
    {"█": "#", "\xa0": " ", "…": "..."} | {mark: mark.upper() for mark in "sgabeft"}
)
DOUBLED = re.compile(r"(##|[^#] | [^#]){3,}")

Rows = dict[int, str]
"""By line number."""


def read_maze(data: bytes, slip: float = 0.0) -> Maze:
    """The maze in a file's contents."""
    check_size(len(data), MAX_BYTES)
    return parse_maze(decode(data), slip)


def parse_maze(text: str, slip: float = 0.0) -> Maze:
    rows = _cells(_lines(text))
    _check_size(rows)
    rows = _usual_marks(rows)
    _check_rectangle(rows)
    grid = np.array([row.encode() for row in rows.values()]).view("S1").reshape(len(rows), -1)
    starts = [(row, column) for row, column in np.argwhere(grid == b"S")[:2].tolist()]
    if len(starts) > 1:
        row, column = starts[1]
        raise InputError(f"line {list(rows)[row]}, cell {column + 1}: a second start; keep one S")
    if b"G" not in grid:
        raise InputError(f"lines {min(rows)} to {max(rows)}: no goal; mark a cell with G")
    walls = _walls_in_digits(grid) if b"0" in grid else grid == b"#"
    return Maze(walls, grid == b"G", starts[0] if starts else None, slip)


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
    drawn = {number: line for number, line in rows.items() if line.strip()}
    in_digits = any(re.search("[01]", line) for line in list(drawn.values())[-1:])
    first = next((n for n, line in drawn.items() if not _is_title(line, in_digits)), None)
    if first is None:
        raise InputError("no maze here; draw one with # for walls, . for free cells, S and G")
    # Spaces alone can be a row of free cells, but only if they are as wide as the maze.
    width = len(rows[first])
    return {
        number: line.translate(LOOKALIKES)
        for number, line in rows.items()
        if (number >= first and line.strip()) or line == " " * width
    }


def _is_title(line: str, in_digits: bool) -> bool:
    """Mostly words, which a first row with a wrong key in it is not."""
    line = re.sub("[01]", ".", line) if in_digits else line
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
    has_free_mark = any(re.search("[.0]", row) for row in bare.values())
    if stride := _stride(bare, has_free_mark):
        even = len({len(row) for row in bare.values()}) == 1
        return {n: (bare[n] if even or has_free_mark else rows[n][indent:])[::stride] for n in rows}
    if has_free_mark and not any(" " in row for row in bare.values()):
        return bare
    if len({len(row) for row in bare.values()}) == 1 and all(r[-1] == "#" for r in bare.values()):
        rows = {number: row.rstrip() for number, row in rows.items()}
    if all(row.startswith("#") for row in bare.values()):
        rows = {number: row[indent:] for number, row in rows.items()}
    return rows


def _stride(rows: Rows, has_free_mark: bool) -> int | None:
    """The characters to a cell, if the drawing is spaced out."""
    text, width = "\n".join(rows.values()), max(map(len, rows.values()))
    if " " not in text or width > MAX_STRIDE * MAX_SIDE:
        return None
    padded = np.array(list(rows.values()), f"U{width}").view(np.uint32).reshape(len(rows), -1)
    stride = math.gcd(*np.flatnonzero((padded > ord(" ")).any(axis=0)).tolist())
    if stride > 1 and (has_free_mark or (" " * (stride - 1)).join("###") in text):
        return stride
    doubled = "##" in text and all(
        DOUBLED.fullmatch(row.ljust(width + width % 2)) for row in rows.values()
    )
    if doubled and has_free_mark and not re.search(r"(?m)^(..)* \S", text):
        return 2
    nearly = re.search(r"\S \S \S \S", text) and not re.search(r"\S{3}", text)
    if (stride > 1 and "#" in text) or (doubled and len(rows) > 2) or nearly:
        raise InputError(
            f"lines {min(rows)} to {max(rows)}: the spaces could be free cells, or only set the "
            "cells apart; write one character for each cell, with . for a free one"
        )
    return None


def _usual_marks(rows: Rows) -> Rows:
    """The rows with S, G, # and . for other marks. Only a grid with both 0 and 1 keeps them."""
    text = "".join(rows.values())
    marks, usual = set(text), {}
    start = "A" if {"A", "B"} <= marks and not marks & set("SG") else "S"
    goals = marks & set("B" if start == "A" else "EFT")
    if start in marks and "G" not in marks and len(goals) == 1:
        goal = goals.pop()
        # Many of them, with no other mark for a free cell, may stand for empty or floor.
        if text.count(goal) == 1 or marks & set(". 0"):
            usual = {start: "S", goal: "G"}
    digits, others = marks & set("01"), marks & set("#. ")
    if digits == {"0"} and others <= {"#"}:
        usual["0"] = "."
    elif digits == {"1"} and others and "#" not in others:
        usual["1"] = "#"
    table = str.maketrans(usual)
    return {number: row.translate(table) for number, row in rows.items()}


def _walls_in_digits(grid: NDArray[np.bytes_]) -> NDArray[np.bool_]:
    """Some write 1 for a wall and some 0, so the rim and the way to the goal must show it is 1."""
    rim = set(np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]]).tolist())
    ones_fit, zeros_fit = (_has_path(grid, wall) for wall in (b"1", b"0"))
    if (ones_fit and not zeros_fit) or (b"0" not in rim and (ones_fit or not zeros_fit)):
        return np.asarray(grid == b"1")
    raise InputError(
        "it is not clear whether 0 or 1 is the wall; write # for walls, and . for free"
    )


def _has_path(grid: NDArray[np.bytes_], wall: bytes) -> bool:
    from scipy.ndimage import label  # Slow to import, and seldom needed.

    rooms = label(grid != wall)[0]
    return bool(np.isin(rooms[grid == b"S"], rooms[grid == b"G"]).any())


def _check_size(rows: Rows) -> None:
    if max(_width(rows), len(rows)) > MAX_SIDE:
        raise InputError(f"larger than the limit of {MAX_SIDE:,} rows and columns")


def _width(rows: Rows) -> int:
    return Counter(map(len, rows.values())).most_common(1)[0][0]


def _check_rectangle(rows: Rows) -> None:
    width, marks = _width(rows), set("".join(rows.values()))
    in_digits = set("01") <= marks and not marks & set("#. ")
    for number, row in rows.items():
        if stray := re.search("[^01SG]" if in_digits else "[^#. SG]", row):
            raise InputError(
                f"line {number}, cell {stray.start() + 1}: {stray[0]!r} is not one of # . S G "
                "(wall, free, start, goal)"
            )
        if len(row) != width:
            raise InputError(f"line {number}: {len(row)} cells, where the other rows have {width}")
