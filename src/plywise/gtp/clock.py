"""One player's clock: main time, then Canadian overtime. It says how long a move may take."""

import math
from dataclasses import dataclass

LAG_SECONDS = 0.1
"""Kept back from each move for the controller and the network."""
SAFETY = 0.9
FEWEST_MOVES_LEFT = 20


@dataclass
class Clock:
    period: float = 0.0
    period_stones: int = 0
    left: float = math.inf
    stones: int = 0
    """The moves to make in the time `left`; 0 during main time."""

    def allowance(self, empty_points: int) -> float:
        if self.stones:
            share = self.left / self.stones
        else:
            overtime = self.period / self.period_stones if self.period_stones else 0.0
            share = self.left / max(FEWEST_MOVES_LEFT, 0.6 * empty_points) + overtime
        return max(0.0, SAFETY * share - min(LAG_SECONDS, share / 2))

    def spend(self, seconds: float) -> None:
        """Keep count, for controllers that do not send `time_left`."""
        self.left -= seconds
        if not self.stones and self.left <= 0 and self.period_stones:
            self.left, self.stones = self.left + self.period, self.period_stones
        if self.stones == 1:
            self.left, self.stones = self.period, self.period_stones
        elif self.stones:
            self.stones -= 1
