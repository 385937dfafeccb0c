"""`solve_mdp`: check the model, run a method, and prove its answer."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plywise.errors import InputError
from plywise.planning.mdp.auto import auto
from plywise.planning.mdp.average import best_average
from plywise.planning.mdp.bellman import Backup, backup
from plywise.planning.mdp.bounds import prove
from plywise.planning.mdp.checks import Transitions, checked_model
from plywise.planning.mdp.faults import ConvergenceError, Iterations
from plywise.planning.mdp.horizon import backward_induction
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
    """(S,): the best expected return. At γ = 1, −inf where no policy is sure to stop paying.

    With a horizon it is (horizon + 1, S), from step 0. For the average it is the bias.
    """
    policy: NDArray[np.signedinteger]
    """(S,): a best action, or NO_ACTION where the value is −inf.

    At γ = 1 it ends, unless staying in a free cycle is worth more. With a horizon, (horizon, S).
    """
    iterations: int
    """Sweeps made, and policies solved for."""
    error_bound: float
    """No finite value is further than this from the true one, rounding included."""
    ends: Mask
    """(S,): the absorbing states with zero reward."""
    gain: Floats | None = None
    """(S,): for the average, the best reward per step in the long run. The bound is on this."""


def solve_mdp(
    transitions: Transitions,
    rewards: ArrayLike,
    gamma: float,
    tolerance: float | None = None,
    *,
    method: str = Method.AUTO,
    max_iterations: int = MAX_ITERATIONS,
    horizon: int | None = None,
    average: bool = False,
) -> Solution:
    """The optimal values and policy of a Markov decision process, for any γ from 0 to 1.

    `rewards` is (S, A), with −inf for an action that a state lacks. `transitions` is dense
    (S, A, S), or sparse (S·A, S) with the row `s * A + a`. A `tolerance` is absolute; the default
    is 1e-6 for values of usual sizes, and follows those that are tiny or huge.

    With a `horizon`, only that many steps count. With `average`, the reward per step does.

    Raises `InputError` for a model that has no answer, and `ConvergenceError` for an answer that
    cannot be proved to be within `tolerance`.
    """
    if method not in list(Method):
        raise InputError(f"the method must be one of {', '.join(Method)}, not {method!r}")
    check_tolerance(tolerance)
    model = checked_model(transitions, rewards, gamma)
    if horizon is None and not average:
        return solve_model(model, tolerance, method, max_iterations)
    if average and (horizon is not None or gamma != 1):
        raise InputError("the average reward has no horizon and no discount")
    if method != Method.AUTO:
        raise InputError(f"a horizon or the average takes no method but {Method.AUTO}")
    if horizon is not None:
        solution = Solution(*backward_induction(model, horizon), model.ends)
    else:
        solution = _average(model, tolerance, Iterations(max_iterations))
    limit = tolerance_for(tolerance, model, np.atleast_2d(solution.values)[0]).limit
    if not solution.error_bound <= limit:
        raise ConvergenceError(
            "double precision can vouch for this answer only to within "
            f"{solution.error_bound:.2g}, not {limit:g}; raise the tolerance"
        )
    return solution


def _average(model: Model, tolerance: float | None, iterations: Iterations) -> Solution:
    gain, bias, rows, bound = best_average(model, tolerance_for(tolerance, model).aim, iterations)
    actions = (rows - model.first_row[:-1]).astype(np.intp)
    return Solution(bias + 0.0, actions, iterations.count, bound, model.ends, gain + 0.0)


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
