"""How often an agent's move worsens the outcome on Pascal Pons' positions, judged by bitbully.

python benchmarks/connect4_accuracy.py [--agent A] [--positions N] [SET ...]
"""

import argparse
from pathlib import Path

import timing  # noqa: F401

# isort: split
from bitbully import BitBully, Board

from plywise.arena import rate
from plywise.catalog import twoplayer

DATA = Path(__file__).parents[2] / "shared" / "data" / "connect4"
ALPHAZERO_JL = {"Test_L1_R3": 0.075, "Test_L1_R2": 0.021, "Test_L2_R2": 0.028}


def sign(score):
    return (score > 0) - (score < 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(ALPHAZERO_JL))
    parser.add_argument("--agent", default="best")
    parser.add_argument("--simulations", type=int, default=600)
    parser.add_argument("--positions", type=int, default=1000)
    options = parser.parse_args()
    rules, solver = twoplayer.open_game("connect4"), BitBully(opening_book="12-ply-dist")
    with rules.open_player(twoplayer.Agent(options.agent, options.simulations)) as player:
        for name in options.sets:
            worsened = []
            for line in (DATA / name).read_text().splitlines()[: options.positions]:
                moves, score = line.split()
                position = twoplayer.read_moves(rules.game, moves).end
                column = player.choose({0: position})[0]
                # No move makes a lost game worse.
                lost = int(score) < 0
                board = Board.from_moves(list(position.moves))
                worsened.append(
                    not lost and sign(solver.score_move(board, column)) < sign(int(score))
                )
            share, (low, high) = rate(worsened)
            peer = f"; AlphaZero.jl {ALPHAZERO_JL[name]:.1%}" if name in ALPHAZERO_JL else ""
            print(
                f"{name}: {share:.1%} of {len(worsened)} ({low:.1%} to {high:.1%}){peer}",
                flush=True,
            )


if __name__ == "__main__":
    main()
