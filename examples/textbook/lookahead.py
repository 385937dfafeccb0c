"""Bellman look-ahead in Block Blast. Run it: python examples/textbook/lookahead.py

A board is the set of its filled (row, col), and so is a piece. A hand is three pieces, with None
for each that is used. A move's reward is the number of lines that it clears.
"""

from functools import cache
from itertools import product

CELLS = list(product(range(8), repeat=2))
LINES = [frozenset((r, c) for c in range(8)) for r in range(8)]
LINES += [frozenset((r, c) for r in range(8)) for c in range(8)]


@cache
def positions_of(piece):
    """Each (row, col) at which the piece lies inside the board, with the cells that it covers."""
    moved = {at: frozenset((r + at[0], c + at[1]) for r, c in piece) for at in CELLS}
    return [(at, covers) for at, covers in moved.items() if max(map(max, covers)) < 8]


def placements(board, piece):
    """Each legal (row, col), with the board after it and the lines that it clears."""
    for at, covers in positions_of(piece):
        if board.isdisjoint(covers):
            filled = board | covers
            full = [line for line in LINES if line <= filled]
            yield at, filled.difference(*full), len(full)


def bellman(board, hand, depth, gamma):
    """V(s, d) = max over a of r(s, a) + γ V(s′, d − 1), and the first action that reaches it."""
    best, choice = 0, None
    for slot, piece in enumerate(hand if depth else ()):
        rest = (*hand[:slot], None, *hand[slot + 1 :])
        for at, after, lines in placements(board, piece) if piece else ():
            value = lines + gamma * bellman(after, rest, depth - 1, gamma)[0]
            if choice is None or value > best:
                best, choice = value, (slot, *at)
    return best, choice


def drawn(text):
    """The cells of rows such as `##./.##`."""
    rows = text.split("/")
    return frozenset((r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#")


def main():
    board = drawn("######../######../#.#.#.../.#.#.#../#.#.#.#./.#.#.#.#/#.#.#.#./.#.#.#.#")
    hand = drawn("##"), drawn("#/#"), drawn("##/#.")
    for depth in (1, 2, 3):
        lines, (slot, row, col) = bellman(board, hand, depth, gamma=1)
        print(f"Depth {depth} sees {lines} lines, from piece {slot} at row {row}, col {col}")


if __name__ == "__main__":
    main()
