"""`solve_mdp`, input checks included, against QuantEcon's best method for each problem.

python benchmarks/mdp.py          # about six minutes, nearly all of it QuantEcon's
python benchmarks/mdp.py --quick  # without the million-state mazes
"""

from timing import cpu_seconds, side_by_side  # isort: skip

import argparse
import tracemalloc
from functools import partial

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_array, csr_matrix

from plywise.games.maze import generate_maze
from plywise.planning import solve_mdp

TOLERANCE = 1e-3
SMALL_SIDE, LARGE_SIDE = 617, 1381
# Its policy iteration, which factorises a matrix in every round, is left out: it is far behind
# already at 30,000 states. k is the number of policy sweeps in a round, and 20 is the default.
PEER_METHODS = {
    "value iteration": {"method": "vi"},
    "modified policy iteration, k=5": {"method": "mpi", "k": 5},
    "modified policy iteration, k=20": {"method": "mpi", "k": 20},
}


def random_model(states, actions=4, successors=5):
    random, rows = np.random.default_rng(1), states * actions
    chances = random.dirichlet(np.ones(successors), rows).ravel()
    targets = random.integers(states, size=rows * successors, dtype=np.int32)
    starts = np.arange(0, len(targets) + 1, successors, dtype=np.int32)
    return csr_array((chances, targets, starts), (rows, states)), random.random((states, actions))


def compare(name, model, gamma, methods, rounds=1):
    """Print a line for each of the peer's methods, and return its fastest. Its set-up is free."""
    transitions, rewards = model
    pairs = np.indices(rewards.shape).reshape(2, -1)
    peer = DiscreteDP(rewards.ravel(), csr_matrix(transitions), gamma, *pairs)
    ours = partial(solve_mdp, *model, gamma, TOLERANCE)
    solution, seconds = ours(), {}

    def theirs(options):
        values = peer.solve(epsilon=TOLERANCE, max_iter=10**7, **options).v
        assert np.abs(values - solution.values).max() <= TOLERANCE + solution.error_bound

    for method in methods:
        rivals = {
            "peer": partial(theirs, PEER_METHODS[method]),
            "five of ours": lambda: [ours() for _ in range(5)],
        }
        seconds[method], five = side_by_side(rivals, rounds).values()
        if name:
            print(
                f"{name}, {len(rewards):,} states: {five / 5:.3f} s, against {seconds[method]:.2f} "
                f"s by QuantEcon's {method}: {5 * seconds[method] / five:.1f}×",
                flush=True,
            )
    return min(seconds, key=seconds.get)


def report_memory(side):
    tracemalloc.start()
    transitions, rewards = generate_maze(side, seed=1, slip=0.2).model()
    solve_mdp(transitions, rewards, 0.999, TOLERANCE)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    undiscounted = cpu_seconds(partial(solve_mdp, transitions, rewards, 1.0, TOLERANCE))
    print(
        f"slip 0.2, {len(rewards):,} states: {peak / 1e6:.0f} MB to build and solve, "
        f"{peak / transitions.nnz:.0f} bytes a transition; at γ = 1, {undiscounted:.3f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    sides = [SMALL_SIDE] if parser.parse_args().quick else [SMALL_SIDE, LARGE_SIDE]
    for model in (random_model(9), generate_maze(9).model()):  # Both sides compile.
        compare("", model, 0.9, PEER_METHODS)
    solve_mdp(*model, 1.0)

    compare("random", random_model(300_000), 0.99, list(PEER_METHODS)[1:], rounds=5)
    for slip in (0, 0.2):
        methods = PEER_METHODS
        for side in sides:
            model = generate_maze(side, seed=1, slip=slip).model()
            methods = [compare(f"maze, slip {slip}", model, 0.999, methods)]
    for side in sides:
        report_memory(side)


if __name__ == "__main__":
    main()
