"""Snake: eat, grow, and fill the board without running into anything."""

from plywise.games.snake.boards import Boards, Observation, Snapshot
from plywise.games.snake.rules import MOVE_NAMES, Rewards

__all__ = ["MOVE_NAMES", "Boards", "Observation", "Rewards", "Snapshot"]
