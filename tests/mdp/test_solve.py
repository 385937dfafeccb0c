from fractions import Fraction

import numpy as np
import pytest
from mdp.reference import exact_optimum, linear_programme, random_model
from scipy import sparse

from plywise.errors import InputError
from plywise.formats.maze import parse_maze
from plywise.games.maze import generate_maze
from plywise.planning import action_values, discounted_return, evaluate_policy, solve_mdp
from plywise.planning.mdp import ConvergenceError, Method
from plywise.planning.mdp.bellman import backup
from plywise.planning.mdp.bounds import prove
from plywise.planning.mdp.checks import checked_model

every_method = pytest.mark.parametrize("method", Method)
KINDS = ["costs", "mixed", "prizes"]
SETTINGS = [(0.0, 1), (0.9, 0), (0.999, 0), (0.99, 1), (1 - 1e-9, 1), (1.0, 1), (1.0, 3)]
UP, RIGHT, DOWN, LEFT = range(4)


def test_the_return_discounts_each_later_reward():
    assert discounted_return([1, 2, 4], 0.5) == 3
    assert discounted_return([-1, -1, -1]) == -3
    assert discounted_return([5, 7], 0) == 5
    assert discounted_return([], 0.9) == 0


def test_the_corridor():
    model = parse_maze("S..G").model()
    values = evaluate_policy(*model, 1.0, [RIGHT] * 4)
    assert values.tolist() == [-3, -2, -1, 0]
    assert action_values(*model, 1.0, values)[1].tolist() == [-3, -2, -3, -4]
    assert evaluate_policy(*model, 1.0, [LEFT, LEFT, RIGHT, UP]).tolist() == [-np.inf] * 2 + [-1, 0]


def test_a_random_walk_down_the_corridor():
    values = evaluate_policy(*parse_maze("S..G").model(), 1.0, np.full((4, 4), 0.25))
    assert values == pytest.approx([-24, -20, -12, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_a_stochastic_policy_agrees_with_its_linear_system(seed):
    transitions, rewards = random_model(seed, ends=0)
    policy = np.random.default_rng(seed).random(rewards.shape) * np.isfinite(rewards)
    policy /= policy.sum(axis=1, keepdims=True)
    chain = np.einsum("sa,sat->st", policy, transitions)
    earned = (policy * np.nan_to_num(rewards, neginf=0)).sum(axis=1)
    expected = np.linalg.solve(np.eye(len(chain)) - 0.95 * chain, earned)
    assert evaluate_policy(transitions, rewards, 0.95, policy) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("gamma", "ends"), SETTINGS)
def test_every_method_agrees_with_a_linear_programme(kind, gamma, ends):
    for seed in range(3):
        model = random_model(seed, states=40, rewards=kind, ends=ends)
        expected = linear_programme(*model, gamma, ends)
        for method in Method:
            solution = solve_mdp(*model, gamma, method=method)
            assert solution.error_bound <= 1e-6
            # HiGHS rounds too, and drops coefficients as small as 1e-9.
            own_error = 1e-7 if 0 < 1 - gamma < 1e-6 else 1e-9
            assert np.abs(solution.values - expected).max() <= solution.error_bound + own_error
            achieved = evaluate_policy(*model, gamma, solution.policy)
            assert achieved == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("gamma", "ends"), SETTINGS)
def test_the_bound_holds_to_the_last_digit(kind, gamma, ends):
    for seed in range(3):
        model = random_model(seed, states=7, rewards=kind, ends=ends)
        exact = exact_optimum(*model, gamma, [0] * 7)
        for method in Method:
            for tolerance in (1e-1, 1e-9):
                solution = solve_mdp(*model, gamma, tolerance, method=method)
                errors = [abs(Fraction(v) - x) for v, x in zip(solution.values, exact, strict=True)]
                assert max(errors) <= solution.error_bound <= tolerance


@pytest.mark.parametrize("kind", ["costs", "mixed"])
@pytest.mark.parametrize("noise", [1e-9, 1e-3, 10])
@pytest.mark.parametrize("tolerance", [1e-6, 1e6])
def test_the_proof_trusts_nothing_of_the_table_that_it_is_given(kind, noise, tolerance):
    for seed in range(4):
        transitions, rewards = random_model(seed, rewards=kind)
        expected = linear_programme(transitions, rewards, 1.0)
        model = checked_model(transitions, rewards, 1.0)
        wrong = expected + noise * np.random.default_rng(seed).normal(size=12) * ~model.ends
        proof = prove(model, backup(model, wrong), tolerance)
        assert np.abs(proof.values - expected).max() - 1e-11 <= proof.bound <= tolerance


@every_method
def test_a_slow_leak_does_not_pass_for_convergence(method):
    # No sweep changes the value by 1e-10, and yet it is 1e-3 from zero.
    transitions = [[[1 - 1e-8, 1e-8]], [[0, 1]]]
    solution = solve_mdp(transitions, [[-1e-11], [0]], 1.0, method=method)
    assert solution.values[0] == pytest.approx(-1e-3, abs=1e-6)


def test_a_long_slippery_corridor_is_proved_beyond_what_its_residual_shows():
    cells = 30_000
    ahead = np.minimum(np.arange(cells) + 1, cells - 1)
    forward = sparse.csr_array((np.ones(cells), ahead, np.arange(cells + 1)))
    rewards = np.append(np.full(cells - 1, -1.0), 0)[:, None]
    solution = solve_mdp(0.75 * forward + 0.25 * sparse.eye_array(cells), rewards, 1.0, 1e-8)
    exact = -np.arange(cells)[::-1] * 4 / 3
    assert np.abs(solution.values - exact).max() <= solution.error_bound + 4e-12 <= 1e-8


@pytest.mark.parametrize(("gamma", "ends"), [(0.99, 0), (0.99, 2), (1.0, 2)])
def test_models_too_large_to_factorise_satisfy_the_bellman_equation(gamma, ends):
    random, states = np.random.default_rng(0), 2000
    targets = random.integers(states, size=(states, 2, 3))
    targets[:ends] = np.arange(ends)[:, None, None]
    parts = random.dirichlet(np.ones(3), 2 * states).ravel(), targets.ravel()
    transitions = sparse.csr_array((*parts, np.arange(0, targets.size + 1, 3)))
    rewards = -random.random((states, 2)) * (np.arange(states) >= ends)[:, None]
    quick, exact = (
        solve_mdp(transitions, rewards, gamma, method=m) for m in ("auto", "policy_iteration")
    )
    best = (rewards + gamma * (transitions @ exact.values).reshape(states, 2)).max(axis=1)
    assert best == pytest.approx(exact.values, abs=1e-10)
    assert np.abs(quick.values - exact.values).max() <= quick.error_bound + exact.error_bound


def test_a_ring_with_no_end_mixes_slowly_and_is_solved_all_the_same():
    states, gamma = 700, 0.999
    ring = sparse.csr_array(np.roll(np.eye(states), 1, axis=1))
    solution = solve_mdp(ring, np.eye(states, 1), gamma)
    exact = gamma ** (-np.arange(states) % states) / (1 - gamma**states)
    assert np.abs(solution.values - exact).max() <= solution.error_bound + 1e-13


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_sparse_and_dense_models_give_the_same_answer_and_are_left_alone(form):
    transitions, rewards = random_model(1)
    given = form(transitions.reshape(-1, 12).astype(np.float32))
    before = given.toarray()
    solution = solve_mdp(given, rewards, 1.0)
    assert solution.values == pytest.approx(solve_mdp(transitions, rewards, 1.0).values, abs=1e-5)
    assert (given.toarray() == before).all()


def test_a_stored_zero_is_no_way_out():
    transitions = sparse.csr_array(([1.0, 0.0, 1.0], [0, 1, 1], [0, 2, 3]))
    assert solve_mdp(transitions, [[-1], [0]], 1.0).values.tolist() == [-np.inf, 0]
    assert transitions.nnz == 3


@every_method
def test_a_missing_action_is_never_chosen_and_needs_no_row(method):
    transitions = [[[0, 0], [0, 1]], [[0, 0], [0, 1]]]
    solution = solve_mdp(transitions, [[-np.inf, -5], [-np.inf, 0]], 1.0, method=method)
    assert (solution.values.tolist(), solution.policy.tolist()) == ([-5, 0], [1, 1])


@every_method
def test_reaching_the_iteration_limit_is_an_error(method):
    model = generate_maze(21, slip=0.4, loops=0.5).model()
    with pytest.raises(ConvergenceError, match="limit of 1 iterations"):
        solve_mdp(*model, 0.99, method=method, max_iterations=1)


@every_method
def test_a_tolerance_finer_than_the_values_last_digit_is_an_error(method):
    with pytest.raises(ConvergenceError, match="double precision"):
        solve_mdp([[[1]]], [[1e15]], 0.9, 1e-6, method=method)


@pytest.mark.parametrize(
    ("row", "reward", "message"),
    [
        ([0.5, 0.4], -1, "sum to 0.9, not 1"),
        ([0.5, 0.50001], -1, "sum to 1.00001, not 1"),
        ([0, 0], -1, "sum to 0, not 1"),
        ([1.5, -0.5], -1, "a probability is -0.5"),
        ([np.nan, 1], -1, "a probability is NaN"),
        ([np.nan, 1], -np.inf, "a probability is NaN"),
        ([0, 1], np.nan, "the reward is NaN"),
        ([0, 1], np.inf, "the reward inf"),
    ],
)
def test_a_bad_row_is_an_error_that_names_it(row, reward, message):
    with pytest.raises(InputError, match=f"state 0, action 1: .*{message}"):
        solve_mdp([[[0, 1], row], [[0, 1], [0, 1]]], [[-1, reward], [0, 0]], 0.9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve_mdp([[[1]]], [[0]], 1.5), "gamma"),
        (lambda: solve_mdp([[[1]]], [[0]], np.nan), "gamma"),
        (lambda: solve_mdp([[[1]]], [[0]], 1, tolerance=0), "tolerance"),
        (lambda: solve_mdp([[[1]]], [[0]], 1, method="guess"), "one of auto"),
        (lambda: solve_mdp([[[1]]], [0], 1), "shape"),
        (lambda: solve_mdp([[[1]]], [["a"]], 1), "real numbers"),
        (lambda: solve_mdp(np.ones((3, 2, 2)) / 2, np.ones((2, 3)), 0.5), r"dense \(2, 3, 2\)"),
        (lambda: solve_mdp([[[1]]], [[-np.inf]], 1), "state 0: it has no action"),
        (lambda: evaluate_policy([[[1]]], [[0]], 1, [1]), "from 0 to 0"),
        (lambda: evaluate_policy([[[1]]], [[0]], 1, [[0.5]]), "sum to 1"),
        (lambda: evaluate_policy([[[1], [1]]], [[0, -np.inf]], 1, [1]), "lacks"),
        (lambda: action_values([[[1]]], [[0]], 1, [0, 0]), "one for each state"),
        (lambda: discounted_return([np.nan]), "finite"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@every_method
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("gamma", "ends"), [(0.9, 0), (0.999, 0), (1.0, 1)])
def test_the_default_tolerance_follows_the_size_of_the_values(method, kind, gamma, ends):
    transitions, rewards = random_model(2, states=7, rewards=kind, ends=ends)
    exact = exact_optimum(transitions, rewards, gamma, [0] * 7)
    for scale in (2.0**-100, 2.0**-30, 1.0, 2.0**13, 2.0**30, 2.0**200):
        model = transitions, rewards * scale, gamma
        size = float(max(map(abs, exact))) * scale
        solution = solve_mdp(*model, method=method)
        pairs = zip(solution.values, exact, strict=True)
        assert max(abs(Fraction(v) - x * Fraction(scale)) for v, x in pairs) <= solution.error_bound
        assert solution.error_bound <= max(min(1e-6, 1.01e-6 * size), 1.01e-12 * size, 1e-150)
        achieved = evaluate_policy(*model, solution.policy) / scale
        assert achieved == pytest.approx(np.array(exact, float), abs=1e-5 * size / scale)


@every_method
def test_a_tiny_cost_is_avoided_beside_a_huge_one(method):
    transitions = [[[0, 1]] * 3, [[0, 1]] * 3]
    for best in (0, -1e-12):
        solution = solve_mdp(transitions, [[-1e9, -1e-9, best], [0, 0, 0]], 1.0, method=method)
        assert (solution.policy[0], solution.values[0]) == (2, pytest.approx(best, abs=1e-18))
