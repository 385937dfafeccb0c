"""The command line with two more games, each added as one entry in the catalog."""

import sys
from pathlib import Path

from plywise import catalog
from plywise.games.twoplayer import Appearance

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))

from tictactoe import TicTacToe


class Noughts(TicTacToe):
    def appearance(self):
        return Appearance("stones", ("Cross", "Nought"), self.rows)

    def rows(self, state):
        return ["".join(".XO"[mark] for mark in row) for row in state[:9].reshape(3, 3)]


if __name__ == "__main__":
    from plywise.cli.app import main

    catalog.GAMES += (
        catalog.Entry("noughts", "Noughts", "three in a row", "__main__:Noughts"),
        catalog.Entry("mancala", "Mancala", "sowing", "mancala:Mancala"),
    )
    main()
