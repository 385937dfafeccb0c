import csv
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array, diags_array, vstack

from plywise.errors import InputError
from plywise.formats.mdp import read_mdp
from plywise.planning import solve_mdp

MACHINE = Path(__file__).parent / "samples" / "machine_costs.csv"


def sparse_model(seed, states=7, actions=3, whole=False):
    """With one or two successors, most of these are periodic or have several chains."""
    rng = np.random.default_rng(seed)
    transitions = np.zeros((states, actions, states))
    for row in transitions.reshape(-1, states):
        count = rng.choice([1, 1, 1, 2])
        np.add.at(row, rng.integers(states, size=count), 1 / count)
    rewards = (
        rng.integers(-1, 2, (states, actions)) * 1.0
        if whole
        else rng.normal(size=(states, actions))
    )
    rewards[:, 1:][rng.random((states, actions - 1)) < 0.5] = -np.inf
    return transitions, rewards


def dense_model(seed, states=40):
    rng = np.random.default_rng(seed)
    return rng.dirichlet(np.ones(states), (states, 3)), rng.normal(size=(states, 3))


@pytest.mark.parametrize("gamma", [1.0, 0.9, 0.0])
@pytest.mark.parametrize("make", [sparse_model, dense_model])
def test_a_horizon_agrees_with_plain_backward_induction(make, gamma):
    for seed in range(10):
        transitions, rewards = make(seed)
        found, values = solve_mdp(transitions, rewards, gamma, horizon=60), np.zeros(len(rewards))
        assert (found.values.shape, found.policy.shape) == ((61, len(values)), (60, len(values)))
        for step in reversed(range(60)):
            q = rewards + gamma * transitions @ values
            values = q.max(axis=1)
            assert abs(found.values[step] - values).max() <= found.error_bound + 1e-13 < 1e-8
            assert q[np.arange(len(q)), found.policy[step]] == pytest.approx(values, abs=1e-9)


def gain_by_linear_program(transitions, rewards):
    """Puterman's, for several chains: the least g with g ≥ Pg and g + h ≥ r + Ph."""
    count, (states, actions) = len(rewards), np.nonzero(np.isfinite(rewards))
    own, steps = np.eye(count)[states], transitions[states, actions]
    rows = np.block([[steps - own, 0 * own], [-own, steps - own]])
    limits = np.append(np.zeros(len(states)), -rewards[states, actions])
    return linprog(np.repeat([1, 0], count), rows, limits, bounds=(None, None)).x[:count]


def gain_and_bias(transitions, rewards, policy):
    steps, paid = (
        transitions[np.arange(len(policy)), policy],
        rewards[np.arange(len(policy)), policy],
    )
    limit = np.linalg.matrix_power((steps + np.eye(len(steps))) / 2, 2**14)
    return limit @ paid, np.linalg.solve(np.eye(len(steps)) - steps + limit, paid - limit @ paid)


@pytest.mark.parametrize("make", [sparse_model, dense_model])
def test_the_average_agrees_with_a_linear_program(make):
    chains = 0
    for seed in range(60 if make is sparse_model else 4):
        model = make(seed)
        found = solve_mdp(*model, 1.0, average=True)
        gain, bias = gain_and_bias(*model, found.policy)
        assert found.gain == pytest.approx(gain_by_linear_program(*model), abs=1e-6)
        assert (*found.gain, *found.values) == pytest.approx((*gain, *bias), abs=2e-5)
        chains += np.ptp(found.gain) > 1e-3
    assert chains > 5 or make is dense_model


def test_among_the_policies_with_the_best_gain_it_has_the_best_bias():
    for seed in range(40):
        transitions, rewards = sparse_model(seed, 5, whole=True)
        found = solve_mdp(transitions, rewards, 1.0, average=True)
        for policy in product(*(np.flatnonzero(np.isfinite(row)) for row in rewards)):
            gain, bias = gain_and_bias(transitions, rewards, list(policy))
            assert (gain <= found.gain + 1e-6).all()
            assert not np.allclose(gain, found.gain) or (bias <= found.values + 1e-5).all()


def test_a_long_queue_has_its_closed_form():
    """Its mean length is r / (1 − r), for r = up / down."""
    size, up, down = 3000, 0.3, 0.4
    steps = diags_array([np.full(size - 1, down), np.full(size - 1, up)], offsets=[-1, 1])
    steps = csr_array(steps + diags_array(1 - steps.sum(axis=1)))
    found = solve_mdp(vstack([steps]), -np.arange(size)[:, None], 1.0, average=True)
    assert found.gain == pytest.approx(np.full(size, -3.0))


@pytest.mark.parametrize(
    ("gamma", "asked", "message"),
    [
        (0.9, {"average": True}, "no discount"),
        (1.0, {"average": True, "horizon": 3}, "no horizon"),
        (1.0, {"horizon": 0}, "from 1 to"),
        (1.0, {"horizon": 2.5}, "whole number"),
        (1.0, {"horizon": 10**12}, "from 1 to"),
    ],
)
def test_what_cannot_be_asked(gamma, asked, message):
    with pytest.raises(InputError, match=message):
        solve_mdp(*sparse_model(0), gamma, **asked)


def test_a_table_of_costs_is_answered_in_costs(plywise, tmp_path):
    process = read_mdp(MACHINE.read_bytes())
    model = process.transitions.toarray().reshape(*process.rewards.shape, -1), process.rewards
    (row,) = plywise("solve", "mdp", MACHINE, "--average", "--json").rows
    assert row["gain"] == pytest.approx(-gain_by_linear_program(*model))
    assert (row["costs"], min(row["gain"]) > 0) == (True, True)
    assert "cost per step" in plywise("solve", "mdp", MACHINE, "--average").out
    assert "-inf" not in plywise("solve", "mdp", MACHINE).out

    files = "--out", tmp_path / "v.csv", "--action-values", tmp_path / "q.csv"
    (row,) = plywise("solve", "mdp", MACHINE, "--horizon", 4, *files, "--json").rows
    assert row["values"][3] == pytest.approx(-process.rewards.max(axis=1))
    values, actions = (
        [*csv.DictReader(f.read_text("utf-8-sig").splitlines())] for f in files[1::2]
    )
    chosen = [line for line in actions if line["chosen"] == "1"]
    assert [float(line["cost"]) for line in chosen] == pytest.approx(np.ravel(row["values"][:4]))
    assert [line["action"] for line in values] == [line["action"] for line in chosen]
    assert len(actions) == 4 * np.isfinite(process.rewards).sum()


def test_frozen_lake_within_its_time_limit(plywise):
    (row,) = plywise("solve", "gym:FrozenLake-v1", "--horizon", 100, "--json").rows
    assert row["values"][0][0] == pytest.approx(0.7442, abs=1e-4)


def test_a_large_model_with_tied_actions_and_repeated_targets_has_its_chains_gain():
    rng, size = np.random.default_rng(1), 3000
    targets = rng.integers(size, size=(size, 6))
    targets[:, 1] = targets[:, 0]
    starts = np.arange(0, 2 * targets.size + 1, 6)
    twice = csr_array(
        (np.full(2 * targets.size, 1 / 6), targets.repeat(2, axis=0).ravel(), starts),
        (2 * size, size),
    )
    rewards, mass = rng.random(size), np.full(size, 1 / size)
    for _ in range(200):
        mass = mass @ twice[::2]
    found = solve_mdp(twice, np.c_[rewards, rewards], 1.0, average=True)
    assert found.gain == pytest.approx(mass @ rewards, abs=1e-8)
