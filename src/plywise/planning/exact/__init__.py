"""Solving a game outright: `listing` finds its states, and `sweeps` their values."""

from plywise.planning.exact.listing import MEMORY
from plywise.planning.exact.solver import Solver

__all__ = ["MEMORY", "Solver"]
