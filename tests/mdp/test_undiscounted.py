"""γ = 1: free cycles, states with no way out, cycles that pay, and policies that must end."""

import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from mdp.reference import lake_chances, total_reward

from plywise.envs.making import make_env
from plywise.errors import InputError
from plywise.formats.mdp.gym import process_of
from plywise.planning import evaluate_policy, solve_mdp
from plywise.planning.mdp import NO_ACTION, Method, ModelError, value_iteration_tables

every_method = pytest.mark.parametrize("method", Method)
SWEEPS_STALL = 1e-12
"""Rounding stops plain sweeps on a large lake about this far short."""


def gym_process(env_id, options=None):
    return process_of(make_env(env_id, **(options or {})))


def sure_moves(*states):
    """Each state is a list of (next state, reward)."""
    width = max(map(len, states))
    transitions = np.zeros((len(states), width, len(states)))
    rewards = np.full((len(states), width), -np.inf)
    for state, actions in enumerate(states):
        for action, (target, reward) in enumerate(actions):
            transitions[state, action, target], rewards[state, action] = 1, reward
    return transitions, rewards


def tiny_model(seed):
    random = np.random.default_rng(seed)
    count = random.integers(1, 6)
    transitions = np.zeros((count, 2, count))
    for row in transitions.reshape(-1, count):
        targets = random.integers(count, size=random.integers(1, 3))
        np.add.at(row, targets, 1 / len(targets))
    rewards = random.choice([-np.inf, -3, -2, -1, 0, 0, 0, 1], (count, 2))
    rewards[np.isinf(rewards).all(axis=1), 0] = -1
    if seed % 3:
        transitions[0], rewards[0] = np.eye(count)[0], 0
    return transitions, rewards


def test_tiny_models_of_every_kind_agree_with_trying_every_policy():
    seen = Counter()
    for seed in range(300):
        transitions, rewards = tiny_model(seed)
        here = np.arange(len(rewards))
        worth = {
            policy: total_reward(transitions[here, policy], rewards[here, policy])
            for policy in itertools.product(*map(np.flatnonzero, np.isfinite(rewards)))
        }
        for method in Method:
            if any(values is None for values in worth.values()):
                with pytest.raises(ModelError, match="cycle"):
                    solve_mdp(transitions, rewards, 1.0, method=method)
                seen["pays"] += 1
                continue
            best = np.max(list(worth.values()), axis=0)
            solution = solve_mdp(transitions, rewards, 1.0, method=method)
            assert solution.values == pytest.approx(best, abs=solution.error_bound + 1e-13)
            assert ((solution.policy == NO_ACTION) == np.isinf(best)).all()
            policy = np.where(np.isinf(best), rewards.argmax(axis=1), solution.policy)
            assert worth[tuple(policy)] == pytest.approx(best)
            seen["lost" if np.isinf(best).any() else "finite"] += 1
    assert min(seen[kind] for kind in ("pays", "lost", "finite")) > 50


@every_method
def test_a_risk_of_never_ending_is_reported_and_avoided(method):
    transitions, rewards = sure_moves([(0, 0)], [(1, -1)], [(0, -1)], [(2, -1), (0, -1000)])
    transitions[2, 0] = [0.999, 0.001, 0, 0]
    solution = solve_mdp(transitions, rewards, 1.0, method=method)
    assert solution.values.tolist() == [0, -np.inf, -np.inf, -1000]
    assert solution.policy[3] == 1


@every_method
def test_a_free_wait_cannot_put_off_the_price_of_a_prize(method):
    # Plain sweeps from zeros settle on 1: wait, and take the prize on the very last step.
    model = sure_moves([(0, 0), (1, 1)], [(2, -2)], [(2, 0)])
    assert solve_mdp(*model, 1.0, method=method).values.tolist() == [0, -2, 0]


@every_method
def test_a_way_out_is_taken_when_it_ties_with_a_free_cycle(method):
    model = sure_moves([(0, 0), (1, 0)], [(0, 0), (2, 0)], [(2, 0)])
    assert solve_mdp(*model, 1.0, method=method).policy.tolist() == [1, 1, 0]


@every_method
@pytest.mark.parametrize("gamma", [0.9, 1.0])
def test_zero_rewards_give_zero_values(method, gamma):
    transitions = np.random.default_rng(0).dirichlet(np.ones(6), (6, 2))
    assert not solve_mdp(transitions, np.zeros((6, 2)), gamma, method=method).values.any()


@every_method
@pytest.mark.parametrize("back", [-1 + 1e-9, -1])
@pytest.mark.parametrize("way_out", [[], [(0, -5)]])
def test_a_cycle_that_pays_however_little_or_cancels_is_an_error(method, back, way_out):
    model = sure_moves([(0, 0)], [(2, -1)], [(3, 1), *way_out], [(2, back)])
    with pytest.raises(ModelError, match=r"state [23]: .*rewarding cycle"):
        solve_mdp(*model, 1.0, method=method)


@every_method
def test_a_cycle_that_holds_a_prize_but_loses_is_fine(method):
    model = sure_moves([(0, 0)], [(2, 3), (0, -5)], [(1, -4), (0, -1)])
    assert solve_mdp(*model, 1.0, method=method).values.tolist() == [0, 2, -1]


@every_method
@pytest.mark.parametrize(("name", "chance"), [("4x4", 14 / 17), ("8x8", 1)])
def test_frozen_lakes_policy_really_wins_as_often_as_its_value_says(method, name, chance):
    lake = gym_process("FrozenLake-v1", {"map_name": name})
    solution = solve_mdp(lake.transitions, lake.rewards, 1.0, method=method)
    assert abs(solution.values[0] - chance) <= solution.error_bound + 1e-14
    here = np.arange(len(lake.rewards))
    chain = lake.transitions.toarray()[4 * here + solution.policy]
    after_long = np.linalg.matrix_power(chain, 2**14)
    assert after_long[:, solution.ends].sum(axis=1) == pytest.approx(1)
    wins = total_reward(chain, lake.rewards[here, solution.policy])
    assert wins == pytest.approx(solution.values, abs=1e-6)


@pytest.mark.parametrize(("ice", "seed"), [(0.8, 0), (0.91, 0), (0.93, 3)])
def test_a_large_lake_where_a_policy_can_dawdle_for_ages(ice, seed):
    lake = gym_process("FrozenLake-v1", {"desc": generate_random_map(32, ice, seed)})
    model = lake.transitions, lake.rewards, 1.0
    solution = solve_mdp(*model)
    assert evaluate_policy(*model, solution.policy) == pytest.approx(solution.values, abs=2e-6)
    assert (solution.values >= solve_mdp(*model[:2], 1 - 1e-7).values - 2e-6).all()


def test_sweeps_on_frozen_lake_are_the_textbooks():
    lake = gym_process("FrozenLake-v1")
    plain = np.zeros(len(lake.rewards))
    for table in value_iteration_tables(lake.transitions, lake.rewards, 1.0):
        assert table == pytest.approx(plain, abs=1e-12)
        plain = (lake.rewards + (lake.transitions @ plain).reshape(-1, 4)).max(axis=1)


def test_the_sample_lake_is_solved(plywise):
    desc = Path(__file__).with_name("samples").joinpath("lake48.txt").read_text().strip()
    (row,) = plywise("solve", "gym:FrozenLake-v1", "--set", f"desc={desc}", "--json").rows
    expected = lake_chances(desc[1:-1].split(","))
    assert np.abs(row["values"] - expected).max() - SWEEPS_STALL <= row["error_bound"] <= 1e-6


def test_a_lake_whose_plateau_lies_below_the_prize():
    rows = [list(row) for row in generate_random_map(48, 0.9, 0)]
    rows[-1][-2] = rows[-3][-1] = rows[-2][-3] = "H"
    rows[-2][-1] = rows[-2][-2] = "F"
    lake = gym_process("FrozenLake-v1", {"desc": (desc := list(map("".join, rows)))})
    expected = lake_chances(desc)
    assert 0.1 < expected[0] < 0.9
    for method in Method:
        solution = solve_mdp(lake.transitions, lake.rewards, 1.0, method=method)
        error = np.abs(solution.values[:-1] - expected).max()
        assert error - SWEEPS_STALL <= solution.error_bound <= 1e-6


def test_sweeps_with_no_way_out_fall_from_zeros():
    tables = list(value_iteration_tables(*sure_moves([(0, -1)]), 1.0))
    assert [table.item() for table in tables] == list(range(0, -11, -1))


@pytest.mark.parametrize("wait", [[], [(3, 0)]])
def test_sweeps_beside_a_trap_are_the_textbooks_until_the_rest_has_settled(wait):
    # The trap charges every other step, so state 0 rests at each value on its way to -6.
    model = sure_moves([(1, 0), (3, -6)], [(2, -1)], [(1, 0)], [(4, 0), *wait], [(4, 0)])
    plain = np.zeros(5)
    for table in value_iteration_tables(*model, 1.0):
        assert table.tolist() == plain.tolist()
        plain = (model[1] + model[0] @ plain).max(axis=1)
    assert table[0] == -6


def test_a_solutions_missing_actions_can_be_evaluated_and_no_others():
    model = sure_moves([(0, 0)], [(1, -1)], [(1, -1), (0, -5)])
    policy = solve_mdp(*model, 1.0).policy
    assert policy.tolist() == [0, NO_ACTION, 1]
    assert evaluate_policy(*model, 1.0, policy).tolist() == [0, -np.inf, -5]
    with pytest.raises(InputError, match=r"state 2: .* from 0 to 1"):
        evaluate_policy(*model, 1.0, [0, 0, NO_ACTION])
