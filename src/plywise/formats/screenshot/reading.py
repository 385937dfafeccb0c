"""A whole screenshot: its board, its hand, and any reason not to trust them."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from plywise.errors import InputError
from plywise.formats.image import open_image
from plywise.formats.screenshot.alignment import LONGEST_PIECE, has_shifted_blocks
from plywise.formats.screenshot.board import find_board
from plywise.formats.screenshot.cells import Cells, read_cells
from plywise.formats.screenshot.drag import has_stray_blocks
from plywise.formats.screenshot.hand import Hand, read_hand
from plywise.formats.screenshot.piece import Piece
from plywise.formats.screenshot.pixels import Grid, Mask

LARGEST_PIECE = 9  # cells
NO_BOARD = (
    "no Block Blast board found: the picture shows something else,"
    " or the board is cut off or covered"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """The best reading of a screenshot. Trust it only if `problem` is None."""

    image: Image.Image
    board: Mask
    """(8, 8), true where a cell is taken."""
    hand: tuple[Mask | None, ...]
    """Three shapes with no margins; None is a used slot."""
    board_grid: Grid
    hand_grids: tuple[Grid | None, ...]
    doubtful: Mask
    """(8, 8), true where a cell looks neither free nor like a block."""
    problem: str | None


def read_screenshot(data: bytes) -> Reading:
    """Read a picture file. Raises InputError if it shows no board."""
    image = open_image(data)
    grid = find_board(image)
    if grid is None:
        raise InputError(NO_BOARD)
    hand = read_hand(image, grid)
    pieces = [piece for piece in hand.pieces if piece and not hand.problem]
    cells = read_cells(image, grid, pieces)
    if hand.problem and not _shows_the_game(cells, hand):
        raise InputError(NO_BOARD)
    problem = _board_problem(cells) or hand.problem
    # An empty slot is either used, or its piece is under the player's finger.
    if not problem and None in hand.pieces:
        problem = _drag_problem(image, grid, cells.taken, pieces)
    return Reading(
        image=image,
        board=cells.taken,
        hand=tuple(piece and piece.shape for piece in hand.pieces),
        board_grid=grid,
        hand_grids=tuple(piece and piece.grid for piece in hand.pieces),
        doubtful=cells.doubtful,
        problem=problem,
    )


def _shows_the_game(cells: Cells, hand: Hand) -> bool:
    """Whether the blocks that are beyond doubt outnumber the cells that are not."""
    in_hand = sum(piece.shape.sum() for piece in hand.pieces if piece and piece.is_sure)
    on_board = 0 if _has_full_line(cells.taken) else (cells.taken & ~cells.doubtful).sum()
    return bool(on_board + in_hand > cells.doubtful.sum() + 1)


def _drag_problem(image: Image.Image, board: Grid, taken: Mask, pieces: list[Piece]) -> str | None:
    if has_shifted_blocks(image, board, taken) or has_stray_blocks(image, board, taken, pieces):
        return "a piece is in mid-drag"
    # With no other block to line it up with, a shift of two pixels cannot always be measured.
    if _is_one_piece(taken):
        return "the board's only piece may be placed, or in mid-drag"
    return None


def _is_one_piece(taken: Mask) -> bool:
    lines = (np.flatnonzero(taken.any(axis)) for axis in (0, 1))
    return 0 < taken.sum() <= LARGEST_PIECE and all(
        np.ptp(used) < len(used) <= LONGEST_PIECE for used in lines
    )


def _has_full_line(taken: Mask) -> bool:
    return bool(taken.all(axis=0).any() or taken.all(axis=1).any())


def _board_problem(cells: Cells) -> str | None:
    if cells.doubtful.any():
        return f"a pop-up or a piece in mid-drag covers the board at {_area(cells.doubtful)}"
    if _has_full_line(cells.taken):
        return "the board has a full line: it is being cleared, or a piece is in mid-drag"
    return None


def _area(cells: Mask) -> str:
    """Such as "row 3, columns 2–5", counted from 1."""
    spans = []
    for name, found in zip(("row", "column"), np.nonzero(cells), strict=True):
        first, last = found.min() + 1, found.max() + 1
        spans.append(f"{name} {first}" if first == last else f"{name}s {first}–{last}")
    return ", ".join(spans)
