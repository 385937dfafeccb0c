"""`solve_mdp`: check the model, run a method, and prove its answer."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plywise.errors import InputError
from plywise.planning.mdp.auto import auto
from plywise.planning.mdp.bellman import Backup, backup
from plywise.planning.mdp.bounds import prove
from plywise.planning.mdp.checks import Transitions, checked_model
from plywise.planning.mdp.faults import Iterations
from plywise.planning.mdp.model import Floats, Mask, Model
from plywise.planning.mdp.policy_iteration import first_policy, policy_iteration
from plywise.planning.mdp.tolerance import check_tolerance, tolerance_for
from plywise.planning.mdp.undiscounted import Reduction

MAX_ITERATIONS = 3_000_000


class Method(StrEnum):
    AUTO = "auto"
    VALUE_ITERATION = "value_iteration"
    POLICY_ITERATION = "policy_iteration"


@dataclass(frozen=True, eq=False)
class Solution:
    values: Floats
    """(S,): the best expected return. At γ = 1, −inf where no policy is sure to stop paying."""
    policy: NDArray[np.intp]
    """(S,): a best action, or NO_ACTION where the value is −inf.

    At γ = 1 it ends, unless staying in a free cycle is worth more.
    """
    iterations: int
    """Sweeps made, and policies solved for."""
    error_bound: float
    """No finite value is further than this from the true one, rounding included."""
    ends: Mask
    """(S,): the absorbing states with zero reward."""


def solve_mdp(
    transitions: Transitions,
    rewards: ArrayLike,
    gamma: float,
    tolerance: float | None = None,
    *,
    method: str = Method.AUTO,
    max_iterations: int = MAX_ITERATIONS,
) -> Solution:
    """The optimal values and policy of a Markov decision process, for any γ from 0 to 1.

    `rewards` is (S, A), with −inf for an action that a state lacks. `transitions` is dense
    (S, A, S), or sparse (S·A, S) with the row `s * A + a`. A `tolerance` is absolute; the default
    is 1e-6 for values of usual sizes, and follows those that are tiny or huge.

    Raises `InputError` for a model that has no answer, and `ConvergenceError` for an answer that
    cannot be proved to be within `tolerance`.
    """
    if method not in list(Method):
        raise InputError(f"the method must be one of {', '.join(Method)}, not {method!r}")
    check_tolerance(tolerance)
    return solve_model(
        checked_model(transitions, rewards, gamma), tolerance, method, max_iterations
    )


def solve_model(
    model: Model,
    tolerance: float | None = None,
    method: str = Method.AUTO,
    max_iterations: int = MAX_ITERATIONS,
) -> Solution:
    reduction, iterations = Reduction(model), Iterations(max_iterations)
    table = _run(method, reduction, tolerance, iterations)
    proof = prove(reduction.model, table, *tolerance_for(tolerance, reduction.model, table.values))
    return Solution(
        values=reduction.expand(proof.values),
        policy=reduction.actions(proof),
        iterations=iterations.count,
        error_bound=float(proof.bound),
        ends=reduction.original.ends,
    )


def value_iteration_tables(
    transitions: Transitions, rewards: ArrayLike, gamma: float
) -> Iterator[Floats]:
    """Classic value iteration's table after sweep 0, 1, 2 and so on, to its last.

    At γ = 1, states that are worth −inf fall for ever, so the last is where the others settle.
    """
    reduction = Reduction(checked_model(transitions, rewards, gamma))
    return reduction.classic_sweeps(Iterations(MAX_ITERATIONS))


def _run(
    method: str, reduction: Reduction, tolerance: float | None, iterations: Iterations
) -> Backup:
    model = reduction.model
    if method == Method.VALUE_ITERATION:
        last = deque(reduction.settling_sweeps(iterations), maxlen=1).pop()
        return backup(model, reduction.reduce(last))
    if method == Method.POLICY_ITERATION:
        return backup(model, policy_iteration(model, first_policy(model), iterations)[0])
    return auto(model, tolerance_for(tolerance, model).aim, iterations)
