"""Block Blast: place three pieces on an 8×8 board, and clear full rows and columns."""

from plywise.games.blockblast.game import Dealer, Game, Rules
from plywise.games.blockblast.pieces import FAMILIES, PIECES
from plywise.games.blockblast.points import Combo, Points
from plywise.games.blockblast.puzzle import Move, Puzzle, Step

__all__ = [
    "FAMILIES",
    "PIECES",
    "Combo",
    "Dealer",
    "Game",
    "Move",
    "Points",
    "Puzzle",
    "Rules",
    "Step",
]
