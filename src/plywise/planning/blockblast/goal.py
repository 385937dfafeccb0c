"""What the agent `best` plays for."""

from enum import StrEnum
from typing import NamedTuple


class Goal(StrEnum):
    SURVIVE = "survive"
    SCORE = "score"
    """Clear a line in every hand, so that the combo never ends."""


class Stakes(NamedTuple):
    """What a failure costs. The learned value of a board is in these units."""

    death: float
    lost_combo: float


STAKES = {Goal.SURVIVE: Stakes(1.0, 0.0), Goal.SCORE: Stakes(2.0, 1.0)}
