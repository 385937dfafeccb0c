"""The settings of a search."""

from typing import NamedTuple


class Rule(NamedTuple):
    """How a search spends its simulations."""

    exploration: float = 1.5
    """c, in Q + c·P·√(ΣN) / (1 + N)."""
    classic: bool = False
    """AlphaGo Zero's search exactly: every legal move is searched, and an unvisited one has
    Q = 0. Otherwise it starts a little below its parent, the game's `candidates` and `can_win`
    are used, and forced wins and losses are proved."""
    doubt: float = 0.25
    """How far below its parent an unvisited move starts, once the rest are explored."""
    wariness: float = 0.0
    """If not 0, the move played is not the most visited, but has the highest Q − this / √N."""
    noise: float = 0.0
    """The share of Dirichlet noise in the root's priors."""
    concentration: float = 0.03
    """That noise's α."""
    considered: int = 0
    """If not 0, the root samples this many moves by Gumbel noise and halves them in rounds."""
    value_scale: float = 0.15
    """How far Gumbel search trusts Q against the prior."""
    lookahead: bool = False
    """For a lone player whose network gives only values: try every move of a new position at once,
    and back up the best of them in place of the mean. Each counts as a simulation."""
    afterstates: bool = False
    """In that search, the evaluator can value the position between a move and chance's answer."""
    players: int = 2
    """`Search` fills this in."""


LOOKAHEAD = Rule(exploration=0.5, lookahead=True)
TERRITORY = Rule(exploration=0.9, wariness=0.7)
"""For a network that plays a game such as Go. Matches on 9×9 chose these."""
