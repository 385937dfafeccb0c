"""Q-learning and SARSA, several seeds, and `compare`."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from PIL import Image

import plywise
from plywise.envs.states import Numbering
from plywise.errors import InputError
from plywise.formats.weights import read_weights
from plywise.learning.tabular.rules import VALUE, Recipe, learn, new_table

EXAMPLES = Path(__file__).parents[2] / "examples"
MAZE, COMMUTE = EXAMPLES / "maze.txt", EXAMPLES / "commute.csv"
CLIFF = "gym:CliffWalking-v1"


@pytest.mark.parametrize("is_sarsa", [False, True])
def test_one_update_is_the_textbooks(is_sarsa):
    for seed in range(20):
        table = new_table(np.ones((2, 3), bool))
        table[..., VALUE] = [[1, 0, 0], [2, 6, -4]]
        chosen = learn(table, Recipe(is_sarsa, 0.9, 1.0, 0.5, 0.0, 0.0), 0, 0, -1.0, 1, seed, 1)
        future = (2, 6, -4)[chosen] if is_sarsa else 6
        assert table[0, 0, VALUE] == pytest.approx(1 + 0.5 * (-1 + 0.9 * future - 1))


@pytest.mark.parametrize(("slip", "error"), [(0, 1e-3), (0.2, 0.5)])
def test_a_mazes_values_are_learned(plywise_command, tmp_path, slip, error):
    run = tmp_path / "run"
    assert (
        plywise_command(
            "train", "maze", MAZE, "--slip", slip, "--steps", 5_000_000, "--out", run
        ).status
        == 0
    )
    (learned,) = plywise_command(
        "solve", "maze", "--agent", run, "--plot", tmp_path / "a.png", "--json"
    ).rows
    (exact,) = plywise_command("solve", "maze", MAZE, "--slip", slip, "--json").rows
    found, wanted = (np.array(row["values"], float) for row in (learned, exact))
    assert found == pytest.approx(wanted, abs=error, nan_ok=True)
    assert len(learned["path"]) == len(exact["path"])
    assert Image.open(tmp_path / "a.png").width > 800
    assert plywise_command("eval", "maze", "--agent", run, "--json").rows[0]["win_rate"] == 1
    other = plywise_command("solve", "maze", EXAMPLES / "corridor.txt", "--agent", run)
    assert "learned on other states" in other.err


def test_a_file_is_learned_and_resumes_exactly(plywise_command, tmp_path):
    whole, halves = (
        plywise.train("mdp", file=COMMUTE, episodes=n, out=tmp_path / str(n))
        for n in (60_000, 20_001)
    )
    plywise.resume(halves.path, episodes=39_999)
    np.testing.assert_equal(*(read_weights(run.path, "mdp").arrays["q"] for run in (whole, halves)))
    learned, exact = (
        plywise_command("solve", "mdp", COMMUTE, "--agent", a, "--json").rows[0]
        for a in (whole.path, "best")
    )
    assert learned["policy"] == exact["policy"]
    assert learned["values"] == pytest.approx(exact["values"], abs=0.3)
    assert plywise.load("mdp", whole).act("home") == "go to the station"


def test_on_the_cliff_q_learning_takes_the_edge_and_sarsa_earns_more_while_it_learns(tmp_path):
    rows, rewards = {}, {}
    for method in ("qlearning", "sarsa"):
        slower = {"preset": "classic", "step_size": 0.2}
        run = plywise.train(
            CLIFF, method=method, config=slower, episodes=1500, out=tmp_path / method
        )
        agent, env = plywise.load(CLIFF, run), gymnasium.make("CliffWalking-v1")
        path = [env.reset(seed=0)[0]]
        while path[-1] != 47 and len(path) < 30:
            path.append(env.step(agent.act(path[-1]))[0])
        rows[method] = path[-1], min(path) // 12
        rewards[method] = np.mean([row["reward"] for row in run.metrics() if row["episode"] > 500])
    assert rows["qlearning"] == (47, 2)
    assert rows["sarsa"] in ((47, 0), (47, 1))
    assert rewards["sarsa"] > -30 > -40 > rewards["qlearning"]


def test_a_table_is_the_default_where_states_are_few(tmp_path):
    run = plywise.train("gym:Blackjack-v1", episodes=20_000, out=tmp_path / "run")
    agent = plywise.load("gym:Blackjack-v1", run)
    assert (run.stored.header.method, agent.act((20, 10, 0)), agent.act((9, 10, 0))) == (
        "qlearning",
        0,
        1,
    )
    with pytest.raises(InputError, match="can be counted"):
        plywise.train("gym:CartPole-v1", method="sarsa", out=tmp_path / "other")


def test_every_observation_has_a_number_of_its_own():
    space = spaces.Dict(
        a=spaces.Discrete(3, start=-1),
        b=spaces.Tuple([spaces.MultiBinary(2), spaces.MultiDiscrete([2, 2], start=[1, 5])]),
        c=spaces.Box(-1, 0, (1,), int),
        seed=0,
    )
    number, samples = Numbering(space), [space.sample() for _ in range(1500)]
    assert {number(each) for each in samples} == set(range(96))
    assert len({(number(each), repr(each)) for each in samples}) == 96
    with pytest.raises(InputError, match="too many"):
        Numbering(spaces.Box(0, 255, (84, 84), np.uint8))


def test_seeds_are_trained_side_by_side_and_compared_by_what_differs(plywise_command, tmp_path):
    for method in ("qlearning", "sarsa"):
        words = (
            "train",
            "maze",
            MAZE,
            "--method",
            method,
            "--episodes",
            300,
            "--out",
            tmp_path / method,
        )
        assert len(plywise_command(*words, "--seeds", 3, "--seed", 4, "--json").rows) == 3
    alone = plywise.train("maze", file=MAZE, episodes=300, seed=5, out=tmp_path / "alone")
    np.testing.assert_equal(
        *(read_weights(p, "maze").arrays["q"] for p in (alone.path, tmp_path / "qlearning/seed-5"))
    )
    assert "exists already" in plywise_command(*words, "--seeds", 2, "--seed", 6).err

    folders = tmp_path / "qlearning", tmp_path / "sarsa"
    rows = plywise_command("compare", *folders, "--plot", tmp_path / "a.png", "--json").rows
    assert [(row["label"], len(row["runs"])) for row in rows] == [("qlearning", 3), ("sarsa", 3)]
    finals = [plywise_command("compare", run, "--json").rows[0]["error"] for run in rows[0]["runs"]]
    margin = 4.303 * np.std(finals, ddof=1) / 3**0.5
    assert rows[0]["error_ci"] == pytest.approx(
        np.mean(finals) + np.array([-margin, margin]), rel=1e-3
    )
    classic = plywise.train("maze", file=MAZE, episodes=9, config="classic", out=tmp_path / "c")
    rows = plywise_command("compare", folders[0], classic.path, "--json").rows
    assert [row["label"] for row in rows] == ["default", "classic"]
    assert "not a run folder" in plywise_command("compare", tmp_path / "none").err


def test_seeds_run_on_a_cluster_that_lacks_the_game(plywise_command, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        words = "train", f"{EXAMPLES / 'tictactoe.py'}:TicTacToe", "--episodes", 2, "--seeds", 2
        outcome = plywise_command(
            *words, "--scheduler", cluster.scheduler_address, "--out", tmp_path, "--json"
        )
    assert [row["episode"] for row in outcome.rows] == [2, 2]
    assert (
        plywise_command(
            "resume", tmp_path / "seed-1", "--episodes", 1, "--workers", 1, "--json"
        ).rows[0]["episode"]
        == 3
    )
