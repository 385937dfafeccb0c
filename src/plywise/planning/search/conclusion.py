"""What a search has found: a move, a policy to learn from, and a value."""

import math
from typing import Any

from plywise.chance import CHANCE
from plywise.planning.search.backup import best_value
from plywise.planning.search.chance import expectation
from plywise.planning.search.gumbel import (
    best_with_picks,
    completed,
    improved_logit,
    mixed_value,
    value_weight,
)
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import ROOT, Floats, Forest, Reals, Records, kernel

CONTENDING = 0.2
"""The share of the most visits that a move needs, for a wary rule to go by its value."""


def standing(total: Any, visits: Any, most_visits: Any, rule: Rule) -> Any:
    """What ranks the moves that are not proved. It takes one edge's figures, or arrays of them."""
    divisor = visits + (visits == 0)
    if rule.lookahead:
        return total / divisor
    contends = (rule.wariness > 0) & (visits >= CONTENDING * most_visits)
    bound = total / divisor - rule.wariness / divisor**0.5
    return visits / (most_visits + 1) * ~contends + contends * (bound + 3 + rule.wariness)


_standing = kernel(standing)


@kernel
def _rank(edge: Any, most_visits: int, rule: Rule) -> tuple[int, float, float, float]:
    total = 0.0 if rule.lookahead else edge.total
    return edge.proof, _standing(edge.total, edge.visits, most_visits, rule), total, edge.prior


@kernel
def conclude(forest: Forest, rule: Rule, out: Any) -> None:
    """Fill a `SearchResult` for each tree that was searched."""
    for game in range(len(forest.trees)):
        root, edges, returns = forest.nodes[game, ROOT], forest.edges[game], forest.returns[game]
        if forest.trees[game].nodes == 0 or root.count == 0:
            continue
        everyones = out.all_values[game]
        if root.player == CHANCE:
            expectation(root, edges, returns, everyones)
            out.values[game] = everyones[0]
            continue
        best = _best(root, edges, rule, forest.noise[game])
        value = _policy(root, edges, rule, best, out.policies[game])
        out.actions[game] = edges[best].action
        out.values[game] = best_value(root, edges) if rule.lookahead else value
        if len(everyones) == 1:
            everyones[0] = -out.values[game] if root.player == 1 else out.values[game]
        else:
            _mean_values(root, edges, returns, out.policies[game], everyones)


@kernel
def _best(root: Any, edges: Records, rule: Rule, noise: Floats) -> int:
    best = most_picks = most_visits = 0
    for index in range(root.count):
        most_picks = max(most_picks, edges[index].picks)
        most_visits = max(most_visits, edges[index].visits)
    for index in range(root.count):
        if _rank(edges[index], most_visits, rule) > _rank(edges[best], most_visits, rule):
            best = index
    return best_with_picks(root, edges, rule, noise, most_picks) if rule.considered else best


@kernel
def _policy(root: Any, edges: Records, rule: Rule, best: int, out: Floats) -> float:
    """Returns its value for the mover."""
    unvisited, trust = mixed_value(root, edges), value_weight(root, edges, rule)
    highest, total, value = -math.inf, 0.0, 0.0
    for index in range(root.count if rule.considered else 0):
        highest = max(highest, improved_logit(edges[index], unvisited, trust))
    for index in range(root.count):
        edge = edges[index]
        weight = edge.visits if edges[best].visits else edge.prior
        weight *= edge.proof == edges[best].proof
        if rule.considered:
            weight = math.exp(improved_logit(edge, unvisited, trust) - highest)
        out[edge.action] = weight
        total += weight
        value += weight * completed(edge, unvisited)
    for index in range(root.count):
        out[edges[index].action] /= total
    return value / total


@kernel
def _mean_values(root: Any, edges: Records, returns: Reals, policy: Floats, out: Reals) -> None:
    total = 1e-300
    for index in range(root.count):
        visits = edges[index].visits
        if visits:
            weight = policy[edges[index].action] + 1e-9
            total += weight
            for player in range(len(out)):
                out[player] += weight * returns[index, player] / visits
    for player in range(len(out)):
        out[player] /= total
