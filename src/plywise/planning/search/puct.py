"""PUCT: the rule that AlphaGo Zero descends by."""

import math
from typing import Any

import numpy as np

from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import NONE, Floats, Records, kernel

PROVEN = 1e12


@kernel
def puct(node: Any, edges: Records, rule: Rule, noise: Floats, share: float) -> int:
    """The edge with the highest Q + U. A tie goes to the larger prior."""
    scale = rule.exploration * math.sqrt(node.visits + node.pending)
    unvisited = 0.0
    if not rule.classic:
        mean = (node.value + node.total) / (1 + node.visits)
        unvisited = mean - rule.doubt * math.sqrt(node.explored)
    best, best_score, best_prior, untried = NONE, -math.inf, 0.0, NONE
    for index in range(node.first, node.first + node.count):
        edge = edges[np.uint64(index)]
        prior = np.float64(edge.prior)
        if share:
            prior += share * (noise[edge.action] - prior)
        visits = edge.visits + edge.pending
        if edge.proof:
            score = PROVEN * edge.proof
        elif visits:
            score = (edge.total - edge.pending) / visits + scale * prior / (1 + visits)
        else:
            score, untried = unvisited + scale * prior, index
        if score > best_score or (score == best_score and prior > best_prior):
            best, best_score, best_prior = index, score, prior
    # With a win in hand, each other move gets one visit, in case it wins at once.
    return untried if best_score >= PROVEN and untried != NONE else best
