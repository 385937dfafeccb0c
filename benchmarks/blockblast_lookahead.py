"""`choose_action` at depth 3, from Python, against the plain enumeration.

`choose_action` is handed arrays and indices, as a user would. The enumeration gets ready words.
"""

import argparse

import timing  # isort: skip
import numpy as np
from plain_enumeration import most_lines

from plywise.games.blockblast import Dealer, Game, Puzzle, Rules
from plywise.games.blockblast.board import clear, pack, unpack
from plywise.games.blockblast.pieces import STANDARD
from plywise.planning import choose_action

INDEX = {word: index for index, word in enumerate(STANDARD.words.tolist())} | {0: -1}


def as_arrays(position):
    return unpack(position.board), [INDEX[word] for word in position.hand]


def from_games(count, rng):
    """The start of each hand, in games that `dp3` plays."""
    positions = []
    while len(positions) < count:
        game = Game(Rules(Dealer.UNIFORM), int(rng.integers(2**62)))
        while not game.over:
            if game.position.pieces_left == 3:
                positions.append(game.position)
            game.play(choose_action(*as_arrays(game.position)))
    return positions[:count]


def scattered(count, rng, share):
    boards = (clear(pack(rng.random((8, 8)) < share))[0] for _ in range(count))
    hands = rng.choice(STANDARD.words, (count, 3), p=STANDARD.chances).tolist()
    return [Puzzle(board, tuple(hand)) for board, hand in zip(boards, hands, strict=True)]


def compare(name, positions):
    arrays = [as_arrays(position) for position in positions]
    rivals = {
        "plain": lambda: [most_lines(board, hand) for board, hand, _ in positions],
        "ours": lambda: [choose_action(board, hand) for board, hand in arrays],
    }
    assert rivals["plain"]() == [move.action if move else -1 for move in rivals["ours"]()]
    times = {key: 1e6 * t / len(positions) for key, t in timing.side_by_side(rivals, 3).items()}
    ratio = times["plain"] / times["ours"]
    print(f"{name:24} plain {times['plain']:6.1f} µs   ours {times['ours']:5.1f} µs   {ratio:.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    compare("from games", from_games(options.positions, rng))
    for share in (0.1, 0.3, 0.5):
        compare(f"{share:.0%} of cells at random", scattered(options.positions, rng, share))
