"""PUCT: the rule that AlphaGo Zero descends by."""

import math
from typing import Any

import numpy as np

from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import NONE, Floats, Records, kernel

PROVEN = 1e12


@kernel
def terms(tree: Any, node: Any, rule: Rule) -> tuple[float, float, float]:
    """c·√ΣN, the Q of an unvisited move, and what a simulation on its way counts as."""
    mean, unit, loss = (node.value + node.total) / (1 + node.visits), 1.0, -1.0
    if rule.players == 1:  # Rewards have any scale.
        unit = max((tree.high - tree.low) / 2, 1e-6 * abs(mean), 1e-30)
        loss = mean - unit
    scale = rule.exploration * unit * math.sqrt(node.visits + node.pending)
    if rule.classic and rule.players > 1:
        return scale, 0.0, loss
    return scale, mean - rule.doubt * unit * math.sqrt(node.explored), loss


@kernel
def puct(tree: Any, node: Any, edges: Records, rule: Rule, noise: Floats, share: float) -> int:
    """The edge with the highest Q + U. A tie goes to the larger prior."""
    scale, unvisited, loss = terms(tree, node, rule)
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
            score = (edge.total + loss * edge.pending) / visits + scale * prior / (1 + visits)
        else:
            score, untried = unvisited + scale * prior, index
        if score > best_score or (score == best_score and prior > best_prior):
            best, best_score, best_prior = index, score, prior
    # With a win in hand, each other move gets one visit, in case it wins at once.
    return untried if best_score >= PROVEN and untried != NONE else best
