"""Making a model at γ = 1 into one whose Bellman equation has a single solution.

Three things stand in the way. A cycle that is free to stay in makes the equation hold for too many
tables, so its states become one, with the choice of stopping. A state that may never end is worth
−inf, so it is set aside. A cycle that pays has no value at all, and is an error. In what remains,
some policy ends from everywhere, and every other policy loses without limit.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.planning.mdp import graph
from plywise.planning.mdp.auto import auto
from plywise.planning.mdp.bellman import advantages, best_rows
from plywise.planning.mdp.bounds import Proof, prove
from plywise.planning.mdp.faults import EndlessPolicyError, Iterations, ModelError
from plywise.planning.mdp.merging import STOP, Merger, merge
from plywise.planning.mdp.model import MISSING, Floats, Mask, Model, available, matrix, owners
from plywise.planning.mdp.policy_iteration import ending
from plywise.planning.mdp.value_iteration import sweeps, sweeps_beside_traps

NO_ACTION = -1


class Reduction:
    """`model` is the one to solve. At γ < 1 it is the original."""

    def __init__(self, original: Model) -> None:
        self.original = self.model = original
        self.lost = np.zeros(len(original.ends), bool)
        """The original's states that are worth −inf."""
        self._merger: Merger | None = None
        if original.gamma < 1:
            return
        self._free = available(original) & (original.rewards == 0)
        if self._free.any():
            self._free, labels = graph.end_components(original, self._free)
        if self._free.any():
            self._merger = merge(original, labels, available(original) & ~self._free, self._free)
            self.model = self._merger.model
        self._refuse_cycles_that_pay()
        lost = graph.lost_states(self.model)
        self.model, self.lost = _without(self.model, lost), self._spread(lost)

    def settling_sweeps(self, iterations: Iterations) -> Iterator[Floats]:
        """Value iteration's tables for the original's states, with the lost ones set aside."""
        model, lost, spread = self._swept()
        return map(spread, sweeps(_without(model, lost), iterations))

    def classic_sweeps(self, iterations: Iterations) -> Iterator[Floats]:
        """The same with the lost states swept too, whose values fall for ever."""
        model, lost, spread = self._swept()
        if not lost.any():
            return self.settling_sweeps(iterations)
        return map(spread, sweeps_beside_traps(model, _without(model, lost), iterations))

    def _swept(self) -> tuple[Model, Mask, Callable[[Floats], Floats]]:
        """The model to sweep, its lost states, and the way from its tables to the original's.

        Groups are swept as one only if there are rewards of both signs. A free wait would then let
        each sweep take a prize on its last step, and put the price beyond its horizon.
        """
        if self._merger:
            rewards = self.original.rewards[available(self.original)]
            if rewards.min() < 0 < rewards.max():
                merged = self._merger.model
                return merged, self.model.ends & ~merged.ends, self._spread
        return self.original, self.lost, np.asarray

    def reduce(self, values: Floats) -> Floats:
        """The original's values, as `model`'s."""
        reduced = np.zeros(len(self.model.ends))
        reduced[self._spread(np.arange(len(reduced)))] = np.where(self.lost, 0, values)
        return reduced

    def expand(self, values: Floats) -> Floats:
        """`model`'s values, as the original's."""
        return np.where(self.lost, -np.inf, self._spread(values))

    def actions(self, proof: Proof) -> NDArray[np.intp]:
        """`model`'s policy as the original's: free moves lead to each group's best way out."""
        original, policy = self.original, proof.policy
        if self._merger:
            origins = self._merger.origins
            # Where a way out is as good as staying for ever, take it.
            greedy = best_rows(self.model, advantages(self.model, proof.values)[0])
            leaving = ending(self.model, np.where(origins[policy] == STOP, greedy, policy))
            exits = origins[leaving[~self.model.ends]]
            exits = exits[exits != STOP]
            doors = np.zeros(len(original.ends), bool)
            doors[owners(original)[exits]] = True
            policy = graph.toward(original, self._free, doors)
            policy[owners(original)[exits]] = exits
        actions = (policy - original.first_row[:-1]).astype(np.intp)
        actions[self.lost] = NO_ACTION
        return actions

    def _spread(self, per_group: NDArray[Any]) -> NDArray[Any]:
        return per_group[self._merger.groups] if self._merger else per_group

    def _refuse_cycles_that_pay(self) -> None:
        """Solve the cycles that hold a prize, with leave to stop anywhere. Stopping must win."""
        model = self.model
        if model.rewards.max() <= 0:
            return
        cycles, labels = graph.end_components(model, available(model))
        prized = labels[owners(model)[cycles & (model.rewards > 0)]]
        if not prized.size:
            return
        cycles &= np.isin(labels, prized)[owners(model)]
        stoppable = merge(model, np.arange(len(model.ends)), cycles, cycles).model
        tolerance = 1e-3 * float(np.abs(model.rewards[cycles]).max())
        try:
            prove(stoppable, auto(stoppable, tolerance, Iterations(2**62)), np.inf)
        except EndlessPolicyError as error:
            cause = (
                "it lies on a rewarding cycle, or on one whose rewards cancel out, so at gamma = 1 "
                "the return has no limit; use a gamma below 1"
            )
            first = np.argmax(self._spread(np.arange(len(model.ends))) == error.state)
            raise ModelError(cause, int(first)) from error


def _without(model: Model, lost: Mask) -> Model:
    """Take away the actions that risk a lost state, which then costs nothing as an end."""
    if not lost.any():
        return model
    risky = matrix(model) @ lost.astype(np.float64) > 0
    return model._replace(rewards=np.where(risky, MISSING, model.rewards), ends=model.ends | lost)
