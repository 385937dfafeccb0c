"""Go, Connect Four and users' games: what the command line and the studio call."""

from plywise.catalog.twoplayer.agents import (
    BEST,
    RANDOM,
    ROLLOUT,
    Agent,
    analyse,
    analyse_all,
    load_judge,
    new_analysis,
    open_game_for,
    open_player,
    review_game,
)
from plywise.catalog.twoplayer.games import Rules, check, open_game, read_moves, read_record
from plywise.catalog.twoplayer.matches import Match, ending, play_game, serve_gtp
from plywise.catalog.twoplayer.training import new_trainer, training_settings

__all__ = [
    "BEST",
    "RANDOM",
    "ROLLOUT",
    "Agent",
    "Match",
    "Rules",
    "analyse",
    "analyse_all",
    "check",
    "ending",
    "load_judge",
    "new_analysis",
    "new_trainer",
    "open_game",
    "open_game_for",
    "open_player",
    "play_game",
    "read_moves",
    "read_record",
    "review_game",
    "serve_gtp",
    "training_settings",
]
