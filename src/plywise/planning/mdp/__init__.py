"""Markov decision processes, solved with a proof of how close the answer is."""

from plywise.planning.mdp.evaluation import (
    action_values,
    discounted_return,
    evaluate_policy,
    solve_policy,
)
from plywise.planning.mdp.faults import ConvergenceError, ModelError
from plywise.planning.mdp.solve import (
    MAX_ITERATIONS,
    Method,
    Solution,
    solve_mdp,
    value_iteration_tables,
)
from plywise.planning.mdp.tolerance import TOLERANCE
from plywise.planning.mdp.undiscounted import NO_ACTION

__all__ = [
    "MAX_ITERATIONS",
    "NO_ACTION",
    "TOLERANCE",
    "ConvergenceError",
    "Method",
    "ModelError",
    "Solution",
    "action_values",
    "discounted_return",
    "evaluate_policy",
    "solve_mdp",
    "solve_policy",
    "value_iteration_tables",
]
