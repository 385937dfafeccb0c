"""Playing many games between any agents, and their statistics."""

from plywise.arena.report import Contestant, GameRecord, Measure, Report, evaluate
from plywise.arena.statistics import Estimate, mean, rate, total

__all__ = [
    "Contestant",
    "Estimate",
    "GameRecord",
    "Measure",
    "Report",
    "evaluate",
    "mean",
    "rate",
    "total",
]
