"""A Block Blast position as text: 8 rows, then three pieces with an empty line before each."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from plywise.errors import InputError
from plywise.games.blockblast import Puzzle
from plywise.games.blockblast.board import HAND_SIZE, SIZE, USED, Cells, unpack
from plywise.games.blockblast.pieces import piece_shape, trim

MAX_TEXT_BYTES = 20_000
TAKEN = "#Xx1█■"
FREE = ".0_-·□"
BLANK = " "
"""An empty cell of a spreadsheet."""

_DELIMITER = re.compile(r"[,;\t]")
_GAP = re.compile(r'(?<=[^\s,;"]) *(?=[^\s,;"])')


class _Row(NamedTuple):
    number: int
    text: str
    cells: str

    @property
    def unknown(self) -> str:
        return "".join(cell for cell in self.cells if cell not in TAKEN + FREE + BLANK)

    @property
    def is_words(self) -> bool:
        """A title or a label, and not a row with a slip or with `o` for its free cells."""
        return len({cell for cell in self.unknown.lower() if cell.isalpha()} - {"o"}) > 1

    @property
    def gaps(self) -> set[int]:
        """The numbers of spaces between marks that no delimiter separates."""
        return set(map(len, _GAP.findall(self.text)))

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def parse_position(text: str) -> Puzzle:
    blocks = list(_blocks(text))
    if not blocks:
        raise InputError(f"no board: expected {SIZE} rows of # and . and then {HAND_SIZE} pieces")
    board, pieces = _board(blocks[0]), blocks[1:]
    if len(pieces) != HAND_SIZE:
        last = pieces[HAND_SIZE][0] if len(pieces) > HAND_SIZE else blocks[-1][-1]
        raise last.error(
            f"expected {HAND_SIZE} pieces after the board, found {len(pieces)}; "
            "put an empty line before each, and - for a used slot"
        )
    # Spaces only separate a piece's cells if the whole position is typed that way.
    spacings = {gap for block in blocks for row in block for gap in row.gaps}
    spacing = spacings.pop() if len(spacings) == 1 and blocks[0][0].gaps else 0
    return Puzzle.from_arrays(board, [_piece(block, spacing) for block in pieces])


def format_position(position: Puzzle) -> str:
    pieces = [["-"] if piece == USED else rows(piece_shape(piece)) for piece in position.hand]
    return "\n\n".join(map("\n".join, [rows(unpack(position.board)), *pieces])) + "\n"


def position_json(position: Puzzle) -> dict[str, object]:
    hand = [None if piece == USED else rows(piece_shape(piece)) for piece in position.hand]
    return {"board": rows(unpack(position.board)), "hand": hand}


def rows(cells: Cells) -> list[str]:
    return ["".join("#" if cell else "." for cell in row) for row in cells.tolist()]


def _blocks(text: str) -> Iterator[list[_Row]]:
    """The runs of rows, between empty lines and lines of words."""
    # NFKC undoes a word processor's … and a phone keyboard's full-width marks.
    lines = unicodedata.normalize("NFKC", text).splitlines()
    found = [
        _Row(n, part, _cells(part)) for n, line in enumerate(lines, 1) for part in _parts(line)
    ]
    start = next((index for index, row in enumerate(found) if not _is_title(row)), len(found))
    for is_gap, run in groupby(found[start:], lambda row: row.is_words or not row.cells.strip()):
        if not is_gap:
            yield list(run)


def _parts(line: str) -> list[str]:
    """`##/#.` is two rows."""
    if "/" not in line or not set(line) <= set(TAKEN + FREE + "/ "):
        return [line]
    parts = [part.strip() for part in line.split("/")]
    # In rows of unequal lengths, a space may stand for a free cell.
    return parts if len(set(map(len, parts))) == 1 else line.split("/")


def _cells(line: str) -> str:
    fields = _DELIMITER.split(line.replace('"', ""))
    return "".join("".join(field.split()) or BLANK for field in fields)


def _is_title(row: _Row) -> bool:
    cells = row.cells.replace(BLANK, "")
    has_slip = len(cells) == SIZE and len(set(row.unknown)) == 1
    return not cells or (bool(row.unknown) and not has_slip)


def _marks(block: list[_Row]) -> list[str]:
    """Each row's cells. A blank is a free cell only where no other mark is used for that."""
    for row in block:
        if row.unknown:
            raise row.error(f"{row.unknown[0]!r} is not a cell; use # for taken and . for free")
    if not any(cell in FREE for row in block for cell in row.cells):
        return [row.cells for row in block]
    for row in block:
        if BLANK in row.cells.strip():
            raise row.error("a cell is empty; use # for taken and . for free")
    return [row.cells.strip() for row in block]


def _board(block: list[_Row]) -> Cells:
    marks = _marks(block)
    for row, cells in zip(block[:SIZE], marks, strict=False):
        if len(cells) != SIZE:
            raise row.error(f"a row of the board has {SIZE} cells, and this one has {len(cells)}")
    if len(block) > SIZE:
        raise block[SIZE].error(f"the board has over {SIZE} rows; put an empty line before a piece")
    if len(block) < SIZE:
        raise block[-1].error(f"the board ends after {len(block)} rows, and needs {SIZE}")
    return _taken(marks)


def _piece(block: list[_Row], spacing: int) -> Cells | None:
    marks = _marks(block)
    spaced = any(" " in r.text.rstrip() and not _DELIMITER.search(r.text.strip()) for r in block)
    has_free = any(cell in FREE for cells in marks for cell in cells)
    for row, cells in zip(block, marks, strict=True):
        # With no mark for free cells, spaces might be margins, separators or gaps in the piece.
        drawn_unevenly = spaced and not has_free and _layout(row) != _layout(block[0])
        if drawn_unevenly or (has_free and len(cells) != len(marks[0])):
            raise row.error("this row of the piece is unlike its first; write . for each free cell")
        if len(row.gaps) > 1 or (not has_free and row.gaps - {0, spacing}):
            raise row.error(
                "a space in this piece may be a gap; write . for each free cell, and no spaces"
            )
    shape = _taken(marks)
    if shape.any() and max(trim(shape).shape) > SIZE:
        raise block[0].error("this piece is larger than the board")
    return shape if shape.any() else None


def _layout(row: _Row) -> list[int]:
    return [mark.start() for mark in re.finditer(r"\S", row.text)]


def _taken(marks: list[str]) -> Cells:
    cells = np.zeros((len(marks), max(map(len, marks))), bool)
    for row, text in enumerate(marks):
        cells[row, : len(text)] = [cell in TAKEN for cell in text]
    return cells
