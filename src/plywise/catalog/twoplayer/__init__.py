"""Any game in the search's protocol: built in, in a user's file, or in a notebook."""

from plywise.catalog.twoplayer.agents import (
    ROLLOUT,
    Agent,
    analyse,
    analyse_all,
    load_evaluator,
    load_judge,
    new_analysis,
    review_game,
)
from plywise.catalog.twoplayer.description import RuleOptions, TurnBased, open_game
from plywise.catalog.twoplayer.matches import Match, play_game
from plywise.formats.moves import read_moves

__all__ = [
    "ROLLOUT",
    "Agent",
    "Match",
    "RuleOptions",
    "TurnBased",
    "analyse",
    "analyse_all",
    "load_evaluator",
    "load_judge",
    "new_analysis",
    "open_game",
    "play_game",
    "read_moves",
    "review_game",
]
