"""The default method: each solver in turn, from the last one's values, until they are settled."""

import numpy as np

from plywise.planning.mdp.bellman import Backup, backup
from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import Model
from plywise.planning.mdp.modified import modified_policy_iteration
from plywise.planning.mdp.outward import sweep_outward
from plywise.planning.mdp.policy_iteration import ending, policy_iteration

LONG_EPISODE = 1e6
"""A guess at the steps over which residuals add up at γ = 1. It affects only the time taken."""


def auto(model: Model, tolerance: float, iterations: Iterations) -> Backup:
    threshold = tolerance * max(1 - model.gamma, 1 / LONG_EPISODE)

    def settled(table: Backup) -> bool:
        return table.residual <= max(threshold, 4 * model.rounding * np.abs(table.values).max())

    values = np.zeros(len(model.ends))
    if model.ends.any():
        values = sweep_outward(model, threshold / 2, iterations)
        if settled(table := backup(model, values)):
            return table
    table = backup(model, modified_policy_iteration(model, values, threshold / 2, iterations))
    if settled(table):
        return table
    return backup(model, policy_iteration(model, ending(model, table.policy), iterations)[0])
