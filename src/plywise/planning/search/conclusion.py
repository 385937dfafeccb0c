"""What a search has found: a move, a policy to learn from, and a value."""

import math
from typing import Any

from plywise.planning.search.gumbel import (
    best_with_picks,
    completed,
    improved_logit,
    mixed_value,
    value_weight,
)
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import ROOT, Floats, Records, kernel


@kernel
def _rank(edge: Any) -> tuple[int, int, float, float]:
    return edge.proof, edge.visits, edge.total, edge.prior


@kernel
def conclude(
    trees: Records, nodes: Records, edges: Records, noise: Floats, rule: Rule, out: Any
) -> None:
    """Fill a `SearchResult` for each tree that was searched."""
    for game in range(len(trees)):
        root, own = nodes[game, ROOT], edges[game]
        if trees[game].nodes == 0 or root.count == 0:
            continue
        unvisited, trust = mixed_value(root, own), value_weight(root, own, rule)
        best, most_picks, highest = 0, 0, -math.inf
        for index in range(root.count):
            edge = own[index]
            if _rank(edge) > _rank(own[best]):
                best = index
            most_picks = max(most_picks, edge.picks)
            highest = max(highest, improved_logit(edge, unvisited, trust))
        if rule.considered:
            best = best_with_picks(root, own, rule, noise[game], most_picks)
        out.actions[game] = own[best].action
        total = value = 0.0
        for index in range(root.count):
            edge = own[index]
            weight = edge.visits if own[best].visits else edge.prior
            weight *= edge.proof == own[best].proof
            if rule.considered:
                weight = math.exp(improved_logit(edge, unvisited, trust) - highest)
            out.policies[game, edge.action] = weight
            total += weight
            value += weight * completed(edge, unvisited)
        for index in range(root.count):
            out.policies[game, own[index].action] /= total
        out.values[game] = value / total
