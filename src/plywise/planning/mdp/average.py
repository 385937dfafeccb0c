"""The most reward per step in the long run, in models that may be periodic or have several chains.

A policy's *gain* is that rate. Its *bias* is all that it earns above the gain, on the way to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from plywise.planning.mdp.bellman import best_rows
from plywise.planning.mdp.faults import ConvergenceError, Iterations
from plywise.planning.mdp.horizon import Leaders, look_ahead
from plywise.planning.mdp.model import MISSING, Floats, Indices, Model, matrix, owners
from plywise.planning.mdp.policy_iteration import Evaluator

DAMPING = 0.9
"""A sweep goes this far towards its answer, or a periodic model's would never settle."""
CHECK_EVERY, LEAST_SHRINKING = 16, 0.5
"""Sweeps go on for as long as each so many of them shrink the error by this factor."""
TIE = 1e-11
FLOWS = 100
REFINEMENTS = 3


class Average(NamedTuple):
    gain: Floats
    bias: Floats
    policy: Indices
    bound: float
    """On the gain's error."""


def best_average(model: Model, tolerance: float, iterations: Iterations) -> Average:
    """Relative value iteration, which is quick if the states mix well; else policy iteration."""
    model = model._replace(ends=np.zeros_like(model.ends))
    count = len(model.ends)
    values, swept = np.zeros(count), np.empty(count)
    spreads, leaders, drift = [np.inf] * CHECK_EVERY, Leaders.of(model), 0.0
    while True:
        iterations.spend()
        least, greatest, size = look_ahead(model, values, swept, leaders, drift)
        spreads.append(spread := greatest - least)
        policy = (model.first_row[:-1] + leaders.actions).astype(np.uint32)
        # A tie may hide a better bias. Sweeping on tells a true one from two rows that are close.
        if spread <= tolerance / 8 and leaders.until.min() > drift + 8 * spread:
            if (mean := _long_run_mean(model, policy, values, tolerance)) is not None:
                return Average(
                    np.full(count, (least + greatest) / 2), values - mean, policy, spread
                )
            break
        if spread <= TIE * size or spread > LEAST_SHRINKING * spreads[-1 - CHECK_EVERY]:
            break
        values += DAMPING * (swept - values - least)
        drift += spread + 8 * model.rounding * (size + drift)
    return _policy_iteration(model, policy, iterations)


def _long_run_mean(
    model: Model, policy: Indices, values: Floats, tolerance: float
) -> Floats | None:
    """None if the states mix too slowly."""
    steps, mean = matrix(model)[policy], values
    for _ in range(4 * FLOWS):
        if np.ptp(mean := mean + DAMPING * (steps @ mean - mean)) <= tolerance:
            return np.asarray(mean)
    return None


def _policy_iteration(model: Model, policy: Indices, iterations: Iterations) -> Average:
    """It improves the gain if it can, else the bias, else what breaks the bias's ties (Veinott)."""
    steps, states, tried = matrix(model), owners(model), set[bytes]()
    while True:
        iterations.spend()
        tried.add(policy.tobytes())
        chain = _Chain(model, policy)
        gain = chain.limit(model.rewards[policy])
        bias = chain.deviation(model.rewards[policy] - gain)
        rows, bound = model.rewards != MISSING, 0.0
        for level in range(3):
            values = (gain, bias)[level] if level < 2 else chain.deviation(-bias)
            scores = np.where(rows, steps @ values + (model.rewards if level == 1 else 0), -np.inf)
            best = best_rows(model, scores)
            tie = TIE * max(np.abs(values).max(), np.abs(model.rewards[policy]).max())
            better = np.where(scores[best] > scores[policy] + tie, best, policy)
            if level == 1:
                bound = float(np.abs(scores[best] - bias - gain).max())
            if better.tobytes() not in tried:
                policy = better
                break
            rows &= scores >= scores[best][states] - tie
        else:
            return Average(gain, bias, policy, bound)


class _Chain:
    """One policy's Markov chain. Each closed class has a hub, and sums run until a hub is met."""

    def __init__(self, model: Model, policy: Indices) -> None:
        self._steps = matrix(model)[policy]
        self._steps.sum_duplicates()  # SciPy's search for components may never end on those.
        self._hubs = _hubs(self._steps)
        self._live = np.flatnonzero(~self._hubs)
        evaluator = Evaluator(model._replace(ends=self._hubs))
        self._system = evaluator.system(policy)
        self._solve = evaluator.solver(self._system)
        self._tours = (1 + self._steps @ self._until_a_hub(np.ones(len(policy))))[self._hubs]

    def limit(self, rewards: Floats) -> Floats:
        """Their mean per step in the long run, from each state."""
        means = np.zeros(len(rewards))
        means[self._hubs] = (rewards + self._steps @ self._until_a_hub(rewards))[
            self._hubs
        ] / self._tours
        if len(self._tours) == 1:
            return np.full(len(rewards), means[self._hubs][0])
        return means + self._until_a_hub(self._steps @ means)

    def deviation(self, rewards: Floats) -> Floats:
        """The sum of rewards whose limit is 0."""
        sums = self._until_a_hub(rewards)
        return sums - self.limit(sums)

    def _until_a_hub(self, rewards: Floats) -> Floats:
        sums = np.zeros(len(rewards))
        for _ in range(REFINEMENTS):
            residuals = (rewards + self._steps @ sums - sums)[self._live]
            if scale := np.abs(residuals).max(initial=0):
                sums[self._live] += scale * self._solve(residuals / scale)
        if not np.isfinite(sums).all():
            raise ConvergenceError("the states mix too slowly for double precision")
        return sums


def _hubs(steps: csr_array) -> NDArray[np.bool_]:
    """In each closed class, a state that is often visited, so that no tour is very long."""
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    count, labels = connected_components(steps, connection="strong")
    sources, targets = steps.nonzero()
    is_closed = np.bincount(labels[sources], labels[sources] != labels[targets], count) == 0
    mass, backwards = np.ones(len(labels)), steps.T.tocsr()
    for _ in range(FLOWS):
        mass = (mass + backwards @ mass) / 2
    order = np.lexsort((-mass, labels))
    hubs = np.zeros(len(labels), bool)
    hubs[order[np.searchsorted(labels[order], np.flatnonzero(is_closed))]] = True
    return hubs
