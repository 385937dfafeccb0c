"""Finite horizons and average reward, input checks included, against QuantEcon and pymdptoolbox.

The peers' set-up is free. QuantEcon has no average reward, and pymdptoolbox's needs one chain.
"""

from timing import side_by_side  # isort: skip

import warnings
from contextlib import redirect_stdout
from functools import partial
from unittest.mock import patch

import numpy as np
from mdp import random_model
from mdptoolbox import mdp as toolbox
from quantecon.markov import DiscreteDP, backward_induction
from scipy.sparse import csr_array, csr_matrix

from plywise.games.maze import generate_maze
from plywise.planning import solve_mdp

TOLERANCE = 1e-6


def inventory(capacity=200, largest_order=30, mean_demand=8):
    """Order, then sell. Unmet demand is lost."""
    demands = np.arange(3 * mean_demand)
    chances = np.cumprod(np.r_[1, mean_demand / demands[1:]])
    chances /= chances.sum()
    stock, order = np.indices((capacity + 1, largest_order + 1))
    held = np.minimum(stock + order, capacity).reshape(-1, 1)
    left, rows = np.maximum(held - demands, 0), np.repeat(np.arange(held.size), len(demands))
    transitions = csr_array(
        (np.tile(chances, held.size), (rows, left.ravel())), (held.size, len(stock))
    )
    sales = ((held - left) @ chances).reshape(stock.shape)
    return transitions, 3 * sales - order - 8 * (order > 0) - 0.1 * stock


def for_toolbox(kind, model, *settings):
    """Its check of a sparse model takes longer than any solving, so that is left out."""
    transitions, rewards = model
    actions = rewards.shape[1]
    by_action = [csr_matrix(transitions[action::actions]) for action in range(actions)]
    with patch("mdptoolbox.util.check"), redirect_stdout(None):
        return kind(by_action, rewards, *settings)


def report(title, rivals):
    for work in rivals.values():
        work()
    ours, *others = (seconds := side_by_side(rivals)).values()
    times = ", ".join(f"{name} {1000 * taken:.3g} ms" for name, taken in seconds.items())
    print(f"{title}: {times}; {min(others) / ours:.1f}×", flush=True)


def finite(name, model, horizon):
    transitions, rewards = model
    pairs = np.indices(rewards.shape).reshape(2, -1)
    quantecon = DiscreteDP(rewards.ravel(), csr_matrix(transitions), 1, *pairs)
    peer = for_toolbox(toolbox.FiniteHorizon, model, 1, horizon)
    rivals = {
        "Plywise": partial(solve_mdp, *model, 1.0, horizon=horizon),
        "QuantEcon": partial(backward_induction, quantecon, horizon),
        "pymdptoolbox": peer.run,
    }
    report(f"{name}, {len(rewards):,} states, horizon {horizon}", rivals)
    for theirs in (rivals["QuantEcon"]()[0][0], peer.V[:, 0]):
        np.testing.assert_allclose(rivals["Plywise"]().values[0], theirs, atol=1e-8)


def average(name, model):
    peer = for_toolbox(toolbox.RelativeValueIteration, model, TOLERANCE, 10**6)

    def theirs():
        peer.V, peer.gain, peer.iter = np.zeros(len(model[1])), 0, 0
        peer.run()

    ours = partial(solve_mdp, *model, 1.0, TOLERANCE, average=True)
    report(f"{name}, {len(model[1]):,} states, average", {"Plywise": ours, "pymdptoolbox": theirs})
    np.testing.assert_allclose(ours().gain, peer.average_reward, atol=10 * TOLERANCE)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "infinite horizon")
    MODELS = {"random": random_model(100_000), "inventory": inventory()}
    MODELS["large inventory"] = inventory(2000, 60, 20)
    for each in MODELS.items():
        finite(*each, 20)
        finite(*each, 200)
        average(*each)
    finite("maze with slip", generate_maze(301, seed=1, slip=0.2).model(), 200)
