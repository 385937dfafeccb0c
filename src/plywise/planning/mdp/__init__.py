"""Markov decision processes, solved with a proof of how close the answer is."""

from plywise.planning.mdp.evaluation import action_values, discounted_return, evaluate_policy
from plywise.planning.mdp.faults import ConvergenceError, ModelError
from plywise.planning.mdp.solve import (
    MAX_ITERATIONS,
    TOLERANCE,
    Method,
    Solution,
    solve_mdp,
    value_iteration_tables,
)

__all__ = [
    "MAX_ITERATIONS",
    "TOLERANCE",
    "ConvergenceError",
    "Method",
    "ModelError",
    "Solution",
    "action_values",
    "discounted_return",
    "evaluate_policy",
    "solve_mdp",
    "value_iteration_tables",
]
