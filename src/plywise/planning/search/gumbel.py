"""Sequential halving at the root, which finds a better policy than the prior in a few simulations.

It is from Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel"
(2022).
"""

import math
from typing import Any

from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import NONE, Floats, Records, kernel

GUMBEL_VISITS = 50
SMALLEST_PRIOR = 1e-12


@kernel
def _picks_so_far(considered: int, budget: int, simulation: int) -> int:
    """Under sequential halving, how often the move that is now due has been picked."""
    if considered == 1:
        return simulation
    rounds, picks = math.ceil(math.log2(considered)), 0
    while True:
        each = max(1, budget // (rounds * considered))
        if simulation < each * considered:
            return picks + simulation // considered
        simulation -= each * considered
        picks += each
        considered = max(2, considered // 2)


@kernel
def mixed_value(root: Any, edges: Records) -> float:
    """The value of an unvisited move: the evaluator's, corrected by the visited moves'."""
    weighted = mass = 0.0
    for index in range(root.count):
        if edges[index].visits:
            prior = max(edges[index].prior, SMALLEST_PRIOR)
            weighted += prior * edges[index].total / edges[index].visits
            mass += prior
    searched = root.visits * weighted / mass if mass else 0.0
    return (root.value + searched) / (1 + root.visits)  # type: ignore[no-any-return]


@kernel
def value_weight(root: Any, edges: Records, rule: Rule) -> float:
    most = 0
    for index in range(root.count):
        most = max(most, edges[index].visits)
    return rule.value_scale * (GUMBEL_VISITS + most)


@kernel
def completed(edge: Any, unvisited: float) -> float:
    if edge.proof:
        return 1.0 if edge.proof > 0 else -1.0
    return edge.total / edge.visits if edge.visits else unvisited


@kernel
def improved_logit(edge: Any, unvisited: float, trust: float) -> float:
    return math.log(max(edge.prior, SMALLEST_PRIOR)) + trust * completed(edge, unvisited)


@kernel
def best_with_picks(root: Any, edges: Records, rule: Rule, noise: Floats, picks: int) -> int:
    unvisited, trust = mixed_value(root, edges), value_weight(root, edges, rule)
    best, best_score = NONE, -math.inf
    for index in range(root.count):
        edge = edges[index]
        if edge.picks == picks:
            # The moves are first sampled by noise and prior alone.
            score = noise[edge.action] + improved_logit(edge, unvisited, trust if picks else 0.0)
            if score > best_score:
                best, best_score = index, score
    return best


@kernel
def gumbel(tree: Any, root: Any, edges: Records, rule: Rule, noise: Floats) -> int:
    """The root edge that sequential halving visits next."""
    considered = min(rule.considered, root.count, max(2, tree.budget // 2))
    picks = _picks_so_far(considered, tree.budget, tree.started)
    return best_with_picks(root, edges, rule, noise, picks)
