"""Block Blast in plain Python, on sets of (row, col), written from the rules alone."""

from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
from textbook.lookahead import placements

from plywise.games.blockblast import PIECES
from plywise.games.blockblast.board import unpack

EXAMPLE = Path(__file__).parents[2] / "examples" / "blockblast.txt"
ODD_SHAPES = ["########", "#/#/#/#/#/#/#/#", "#.#/###", "#..#", ".#./###/.#.", "#.#/.../#.#"]


def shape(text):
    return np.array([[cell == "#" for cell in row] for row in text.split("/")])


def cells(array):
    """A board or a piece, from an array or a word."""
    array = unpack(array) if isinstance(array, int) else array
    return frozenset(map(tuple, np.argwhere(array).tolist()))


def hand_cells(hand):
    shapes = [(PIECES[p] if p >= 0 else None) if isinstance(p, int) else p for p in hand]
    return tuple(None if piece is None else cells(piece) for piece in shapes)


def final_boards(board, pieces):
    found = set()
    for order in set(permutations(piece for piece in pieces if piece)):
        boards = {board}
        for piece in order:
            boards = {after for before in boards for _, after, _ in placements(before, piece)}
        found |= boards
    return found


def can_clear(board, pieces):
    return any(
        lines or can_clear(after, pieces[:index] + pieces[index + 1 :])
        for index, piece in enumerate(pieces)
        for _, after, lines in placements(board, piece)
    )


def chance_of(failure, piece_set):
    options = [(cells(int(word)), chance) for word, chance in zip(*piece_set, strict=True)]
    hands = (zip(*hand, strict=True) for hand in product(options, repeat=3))
    fails = cache(failure)
    return sum(
        np.prod(chances) for hand, chances in hands if fails(tuple(sorted(hand, key=sorted)))
    )


def generated_positions(count, seed):
    """Crowded boards, some with nearly full or full lines; hands partly used, repeated or odd."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        board = rng.random((8, 8)) < rng.uniform(0.35, 0.7)
        for index in rng.integers(8, size=rng.integers(4)):
            (board if rng.random() < 0.5 else board.T)[index] = rng.random(8) < 0.8
        hand = rng.integers(len(PIECES) if rng.random() < 0.6 else 8, size=3).tolist()
        for replacement in (-1, -1, hand[0], shape(rng.choice(ODD_SHAPES))):
            if rng.random() < 0.2:
                hand[rng.integers(3)] = replacement
        yield board, hand
