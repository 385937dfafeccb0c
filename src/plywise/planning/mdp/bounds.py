"""Proving how far a table of values is from the optimal ones, however it was found.

All the proofs rest on two facts. A table that no action can improve on lies above the optimal
values. A table that one policy, which ends, improves on everywhere lies below them.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from plywise.planning.mdp.bellman import Backup, advantages, backup
from plywise.planning.mdp.faults import ConvergenceError, Iterations
from plywise.planning.mdp.merging import merge_plateaus
from plywise.planning.mdp.model import EPSILON, Floats, Indices, Model, available, matrix
from plywise.planning.mdp.policy_iteration import ending, policy_iteration, too_slow

ROUND_UP = 1 + 16 * EPSILON
ATTEMPTS = 4
SMALLEST_MARGIN = 1e-200
LEVEL_STEPS = (1e-14, 1e-12, 1e-10, 1e-8)
"""As shares of the largest value."""


class Proof(NamedTuple):
    values: Floats
    policy: Indices
    bound: float


def prove(model: Model, table: Backup, tolerance: float, limit: float = 0.0) -> Proof:
    """The table with a bound within `tolerance`. It is corrected only if it is not that close.

    If no such bound can be proved, the best that can will do, up to `limit`.
    """
    bound = table.residual / (1 - model.gamma) * ROUND_UP if model.gamma < 1 else np.inf
    if bound >= tolerance:
        bound = min(bound, _bound_by_costs(model, table))
    proof = Proof(table.values, table.policy, bound)
    if bound < tolerance:
        return proof
    try:
        proof = min(_enclosed(model, table, tolerance), proof, key=lambda found: found.bound)
    except ConvergenceError:
        if bound > limit:
            raise
    if proof.bound > (limit := max(limit, tolerance)):
        raise ConvergenceError(
            f"double precision can vouch for these values only to within {proof.bound:.2g}, not "
            f"{limit:g}; raise the tolerance, or scale the rewards down"
        )
    return proof


def _enclosed(model: Model, table: Backup, tolerance: float) -> Proof:
    below, policy = _enclose(model, table.values, ending(model, table.policy), -1)
    corrected = table.values + below
    below, policy = _enclose(model, corrected, policy, -1)
    error = max(-below.min(), _enclose_above(model, corrected, policy, tolerance).max())
    if (bound := (np.abs(corrected - table.values).max() + error) * ROUND_UP) <= tolerance:
        return Proof(table.values, policy, bound)
    return Proof(corrected, policy, error)


def _bound_by_costs(model: Model, table: Backup) -> float:
    """A bound for models in which each step either costs something or may end; else infinity.

    There, the height h = K − V falls at every good step. So V + c·h cannot be improved on, and
    V − c·h is improved on, once c times that fall outweighs the residual.
    """
    rows, values = available(model), table.values
    if not rows.any():
        return 0.0
    top = 2 * _ceiling(model, np.where(model.rewards >= 0, model.rewards + np.ptp(values), 0))
    if top == np.inf:
        return np.inf
    height = np.where(model.ends, 0.0, top - values)
    gains, slack = advantages(model, values)
    rises, rise_slack = advantages(model._replace(rewards=np.zeros(len(rows))), height)
    falls, excess = -(rises + rise_slack), gains + slack
    taken, falling = table.policy[~model.ends], rows & (falls > 0)
    if height.min() < 0 or not falling[taken].all():
        return np.inf
    shortfall = (slack[taken] - gains[taken]) / falls[taken]
    scale = max(shortfall.max(), (excess[falling] / falls[falling]).max(), 0) * ROUND_UP
    others = rows & ~falling
    if (excess[others] >= scale * falls[others] * ROUND_UP).any():
        return np.inf
    return float(scale * height.max() * ROUND_UP)


def _ceiling(model: Model, prizes: Floats) -> float:
    """The most that `prizes` can add up to, if none is won without a chance of ending."""
    if not (rows := available(model) & (prizes > 0)).any():
        return 0.0
    chance_of_end = (matrix(model) @ model.ends.astype(np.float64))[rows]
    if chance_of_end.min() < EPSILON:
        return np.inf
    return float((prizes[rows] / chance_of_end).max()) * (1 + model.rounding)


def _enclose_above(model: Model, values: Floats, policy: Indices, tolerance: float) -> Floats:
    """Corrections that put the table above the optimal values, within `tolerance` if any do.

    On a plateau of nearly equal values, as on a large FrozenLake, a policy can dawdle for 1e20
    steps at no loss, and any margin for each step adds up to too much. So plateaus are taken out:
    first the highest, and then all, with ever larger steps counted as level.
    """
    attempts = [partial(_above_the_summit, model, values, policy)]
    if model.gamma == 1 and (model.rewards[available(model)] == 0).any():
        size = np.abs(values).max()
        attempts += [partial(_above_plateaus, model, values, size * step) for step in LEVEL_STEPS]
    found, failure = [], too_slow()
    for attempt in attempts:
        try:
            found.append(attempt())
        except ConvergenceError as error:
            failure = error
        if found and found[-1].max() <= tolerance:
            break
    if not found:
        raise failure
    return min(found, key=np.max)


def _above_plateaus(model: Model, values: Floats, step: float) -> Floats:
    """Letting a policy move about each plateau for free can only raise the values."""
    merged, groups = merge_plateaus(model, values, step)
    raised = np.where(merged.ends, 0.0, -np.inf)
    np.maximum.at(raised, groups, values)
    above, _ = _enclose(merged, raised, ending(merged, backup(merged, raised).policy), +1)
    return above[groups] + (raised[groups] - values) * ROUND_UP


def _above_the_summit(model: Model, values: Floats, policy: Indices) -> Floats:
    """States that are all but sure of the greatest prize are bounded by it, and count as ends."""
    ceiling = _ceiling(model, model.rewards)
    sure = ~model.ends & (values >= ceiling * (1 - 4096 * EPSILON))
    raised = np.where(sure, np.maximum(ceiling, values), values)
    above, _ = _enclose(model._replace(ends=model.ends | sure), raised, policy, +1)
    return above + (raised - values) * ROUND_UP


def _enclose(model: Model, values: Floats, policy: Indices, side: int) -> tuple[Floats, Indices]:
    """Corrections that put the table above (+1) or below (−1) the optimal values, for certain.

    The exact corrections are the values of the same model with the advantages as its rewards.
    They are tiny, so solving for them yields digits that the table itself has no room for. Each
    reward is pushed to `side` by its rounding, and by a margin that absorbs this solve's own.
    """
    gains, slack = advantages(model, values)
    errors = model._replace(rewards=gains + side * slack)
    residual = (np.abs(gains) + slack)[policy[~model.ends]].max(initial=0)
    margin = max(1024 * EPSILON * residual, SMALLEST_MARGIN)
    for _ in range(ATTEMPTS):
        pushed = errors._replace(rewards=errors.rewards + side * (margin + slack))
        corrections, policy = policy_iteration(pushed, policy, Iterations(len(policy) + 1000))
        gains, rounding = advantages(errors, corrections)
        rows = available(model) if side > 0 else policy[~model.ends]
        if (miss := (side * gains[rows] + rounding[rows]).max(initial=-1)) < 0:
            return corrections, policy
        margin = 8 * (margin + miss + EPSILON * np.abs(corrections).max())
    raise too_slow()
