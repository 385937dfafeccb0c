"""Policy iteration: solve for one policy's values, improve the policy, and repeat."""

from collections.abc import Callable
from hashlib import blake2b

import numpy as np
from scipy.sparse import csr_array, diags_array

from plywise.planning.mdp import graph
from plywise.planning.mdp.bellman import advantages, best_rows
from plywise.planning.mdp.faults import ConvergenceError, EndlessPolicyError, Iterations
from plywise.planning.mdp.model import EPSILON, Floats, Indices, Model, available, chosen, matrix

ALWAYS_FACTORISE = 500
"""Up to this many states, even a dense factorisation is quick."""
REFINEMENTS = 6


def first_policy(model: Model) -> Indices:
    """A policy that heads for the ends, so that its values are finite at γ = 1."""
    return graph.toward(model, available(model), model.ends)


def ending(model: Model, policy: Indices) -> Indices:
    """`policy`, changed at γ = 1 in just those states from which it never ends."""
    if model.gamma == 1 and (stuck := graph.endless(model, policy)).any():
        return np.where(stuck, first_policy(model), policy)
    return policy


def policy_iteration(
    model: Model, policy: Indices, iterations: Iterations
) -> tuple[Floats, Indices]:
    """The best policy and its values. At γ = 1, `policy` must end."""
    evaluate, values, tried = Evaluator(model), np.zeros(len(policy)), set()
    while (mark := blake2b(policy.data).digest()) not in tried:
        tried.add(mark)
        iterations.spend()
        values = evaluate(policy, values)
        policy = _improved(model, policy, values)
    return values, policy


def _improved(model: Model, policy: Indices, values: Floats) -> Indices:
    """Change an action only for one that is better beyond rounding, so that a tie stays put."""
    gains, slack = advantages(model, values)
    best = best_rows(model, gains - slack)
    noise = 4 * EPSILON * (matrix(model) @ np.abs(values))
    better = (gains - slack - noise)[best] > (gains + slack + noise)[policy]
    policy = np.where(better, best, policy)
    if model.gamma == 1 and better.any() and (stuck := graph.endless(model, policy)).any():
        cycle = graph.end_components(model, chosen(model, policy))[0][policy]
        raise EndlessPolicyError(int(np.argmax(stuck & cycle)))
    return policy


class Evaluator:
    """Solves (I − γP)V = r for a policy, to the last digit.

    Where states mix quickly, a Krylov method needs few steps and a factorisation fills up. On
    grids and chains it is the other way round. So the first is used until it proves slow.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.factorise = len(model.ends) <= ALWAYS_FACTORISE

    def __call__(self, policy: Indices, values: Floats) -> Floats:
        live = ~self.model.ends
        solve = self.solver(self.system(policy))
        values, previous = values.copy(), np.inf
        for _ in range(REFINEMENTS):
            residuals = advantages(self.model, values)[0][policy[live]]
            if not residuals.any():
                break
            scale = np.abs(residuals).max()
            correction = scale * solve(residuals / scale)
            values[live] += correction
            size = np.abs(correction).max()
            if not np.isfinite(size):
                raise too_slow()
            if size <= 4 * EPSILON * np.abs(values).max() or size > previous / 2:
                break
            previous = size
        return values

    def system(self, policy: Indices) -> csr_array:
        model, live = self.model, np.flatnonzero(~self.model.ends)
        steps = matrix(model)[policy]
        moves = steps - diags_array(steps.diagonal())
        # One minus the chance of staying would lose a small chance of leaving to rounding.
        diagonal = 1 - model.gamma + model.gamma * moves.sum(axis=1)
        # A policy that takes 1e20 steps to end must look bad, not singular. Refining undoes this.
        diagonal *= 1 + 4 * EPSILON
        return (diags_array(diagonal) - model.gamma * moves).tocsr()[live][:, live]

    def solver(self, system: csr_array) -> Callable[[Floats], Floats]:
        from scipy.sparse.linalg import lgmres, splu  # Slow to import, and seldom needed.

        factors = None

        def solve(right: Floats) -> Floats:
            nonlocal factors
            if not self.factorise:
                answer, failure = lgmres(system, right, rtol=1e-7, maxiter=6)
                if not failure:
                    return np.asarray(answer)
                self.factorise = True
            try:
                factors = factors or splu(system.tocsc(), diag_pivot_thresh=0)
            except RuntimeError as error:
                raise too_slow() from error
            return np.asarray(factors.solve(right))

        return solve


def too_slow() -> ConvergenceError:
    return ConvergenceError(
        "some policy takes too many steps to end for double precision; use a lower gamma"
    )
