"""The learner in a run folder, as users call it."""

import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from plywise.catalog import training
from plywise.catalog.training import Budget, Resources, resume, train
from plywise.formats.weights import read_weights
from plywise.learning.dqn.snake import SnakeWorld
from plywise.learning.driver import Driver
from plywise.learning.trainer import Progress

SMALL = {"envs": 32, "update_every": 64, "updates": 2, "target_every": 128, "batch_size": 32}
ENDLESS = Progress(0, None, 1, lambda: False)


@pytest.fixture(autouse=True)
def in_a_folder_without_curves(monkeypatch, tmp_path):
    monkeypatch.setattr(Driver, "_draw_curves", lambda self: None)
    monkeypatch.chdir(tmp_path)


def weights(status):
    arrays = read_weights(status.run.path, status.run.game).arrays
    return {name: array.tobytes() for name, array in arrays.items()}


@pytest.mark.parametrize(
    ("game", "preset", "changes"),
    [
        ("snake", "classic", {"target_every": 70, "replay_size": 200}),
        ("snake", None, {**SMALL, "size": 4, "replay_size": 128}),
        ("snake", "grid", {**SMALL, "size": 4, "replay_size": 128, "learning_rate_steps": 999}),
        ("gym:CartPole-v1", None, SMALL),
        ("gym:plywise/BlockBlast-v0", None, SMALL),
    ],
)
def test_twenty_episodes_and_twenty_more_are_forty(game, preset, changes):
    whole = train(game, preset, Budget(episodes=40), overrides=changes)
    half = train(game, preset, Budget(episodes=20), overrides=changes)
    halfway = weights(half)
    rest = resume(half.run.path, Budget(episodes=20))
    assert halfway != weights(rest) == weights(whole)
    for key in ("episode", "steps", "epsilon", "score"):
        assert rest.latest[key] == whole.latest[key]
    assert rest.latest["episode"] == 40
    assert len(rest.trainer.learner.replay) == len(whole.trainer.learner.replay) > 0


def test_agents_in_one_process_each_reproduce_from_their_own_seed():
    def new(seed):
        settings = training.settings_for("snake", "classic", {"seed": seed, "batch_size": 8})
        return training.new_trainer("snake", settings, Resources())

    with closing(new(1)) as first, closing(new(2)) as other, closing(new(1)) as again:
        for _ in range(60):
            first.learner.play_round()
            other.learner.play_round()
            next(first.demonstration())
        for _ in range(60):
            again.learner.play_round()
        assert first.checkpoint().to_bytes()[-9999:] == again.checkpoint().to_bytes()[-9999:]
        first, other, again = (
            t.learner.network.parameters.tobytes() for t in (first, other, again)
        )
    assert first == again != other


def test_workers_do_not_change_the_result():
    one, three = (
        train(
            "snake",
            None,
            Budget(episodes=30),
            overrides=SMALL | {"size": 4},
            resources=Resources(workers),
        )
        for workers in (1, 3)
    )
    assert weights(one) == weights(three)


def test_a_students_file_trains_resumes_and_plays(plywise):
    Path("config.yaml").write_text(
        "rewards: {eat_food: 10.0, die: -10.0, step: -0.01, move_towards_food: 0.1,"
        " move_away_food: -0.1}\nnetwork: {hidden_layers: [128, 128, 64], activation: 'relu'}\n"
    )
    words = "train snake --config config.yaml --size 5 --episodes 5 --json --render"
    run = Path(plywise(*words.split()).rows[0]["run"])
    shapes = [read_weights(run, "snake").arrays[f"{n}.weight"].shape[1] for n in range(4)]
    assert shapes == [128, 128, 64, 1]
    assert plywise("resume", "--latest", "--episodes", 50, "--json").rows[0]["episode"] == 55
    assert plywise("eval", "snake", "--agent", run, "--games", 3, "--json").rows[0]["score"] <= 22
    again = training.settings_for("snake", run / "config.yaml", {})
    assert again == training.settings_for("snake", "config.yaml", {"size": 5})


def test_classic_has_a_row_of_figures_for_each_episode():
    rows = list(train("snake", "classic", Budget(episodes=30)).run.metrics())
    assert [row["episode"] for row in rows] == list(range(1, 31))
    assert sum(row["length"] for row in rows) == rows[-1]["steps"]
    assert rows[-1].keys() >= {"reward", "loss", "epsilon", "score", "steps_per_second"}
    assert rows[-1]["epsilon"] == pytest.approx(1 - 0.95 * 30 / 800)


def test_the_default_recipe_learns_to_fill_a_small_board(plywise):
    run = train("snake", None, Budget(episodes=6000), overrides={"size": 4}).run
    assert plywise("eval", "snake", "--agent", run.path, "--json").rows[0]["win_rate"] > 0.9


def test_the_bare_board_is_enough_to_fill_a_small_one_and_plays_on_no_other(plywise):
    quick = {
        "size": 4,
        "update_every": 2048,
        "target_every": 2048,
        "replay_size": 2048,
        "batch_size": 128,
    }
    run = train("snake", "grid", Budget(steps=400_000), overrides=quick).run
    assert plywise("eval", "snake", "--agent", run.path, "--json").rows[0]["win_rate"] > 0.9
    assert "only on 4×4" in plywise("eval", "snake", "--agent", run.path, "--size", 6).err


def test_a_network_learns_the_values_of_a_maze_and_of_no_other(plywise):
    words = "maze", "--size", 7, "--maze-seed", 1
    assert (
        plywise("train", *words, "--method", "dqn", "--steps", 40_000, "--out", "run").status == 0
    )
    (row,) = plywise("solve", *words, "--agent", "run", "--json").rows
    learned, exact = (np.array(row[key], float) for key in ("values", "exact"))
    assert np.nanmax(abs(learned - exact)) < 1
    assert len(row["path"]) == len(plywise("solve", *words, "--json").rows[0]["path"])
    assert "other states" in plywise("solve", *words[:-1], 2, "--agent", "run").err


def test_steps_are_a_budget():
    assert train("gym:CartPole-v1", None, Budget(steps=3200)).latest["steps"] == 3200


def test_cartpole_is_learned(plywise):
    run = train("gym:CartPole-v1", None, Budget(steps=80_000)).run
    words = "eval", "gym:CartPole-v1", "--agent", run.path, "--agent", "random", "--games", 10
    learned, random = plywise(*words, "--json").rows
    assert random["return"] < 40 < 300 < learned["return"]


@pytest.mark.parametrize(
    ("env_id", "message"),
    [
        ("Pendulum-v1", "needs discrete actions, and its actions are a Box"),
        ("CartPoll-v1", "Did you mean: `CartPole`"),
    ],
)
def test_other_environments_are_refused_before_a_run_is_made(plywise, env_id, message):
    outcome = plywise("train", f"gym:{env_id}")
    assert outcome.status == 2
    assert message in outcome.err
    assert not Path("runs").exists()


def test_an_environment_in_the_working_directory_plays_under_either_id(plywise, monkeypatch):
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    Path("my_pole.py").write_text(
        "import gymnasium\n"
        "gymnasium.register('Pole-v0', 'gymnasium.envs.classic_control:CartPoleEnv')"
    )
    assert plywise("train", "gym:my_pole:Pole-v0", "--episodes", 5, "--out", "run").status == 0
    long, short = (
        plywise("eval", f"gym:{name}", "--agent", "run", "--games", 3, "--json").rows[0]["return"]
        for name in ("my_pole:Pole-v0", "Pole-v0")
    )
    assert long == short > 0


def test_memory_stays_flat():
    settings = training.settings_for("gym:CartPole-v1", None, {"learning_rate": 1e-9})
    with closing(training.new_trainer("gym:CartPole-v1", settings, Resources())) as trainer:

        def held_at(steps):
            while trainer.steps < steps:
                trainer.advance(ENDLESS)
            return tracemalloc.get_traced_memory()[0]

        held_at(3000)
        tracemalloc.start()
        try:
            before = held_at(6000)
            assert held_at(16_000) - before < 30_000
        finally:
            tracemalloc.stop()


@pytest.mark.parametrize(("preset", "is_end"), [("default", True), ("classic", False)])
def test_starving_is_a_true_end_only_where_the_agent_sees_its_hunger(preset, is_end):
    settings = training.settings_for("snake", preset, {"size": 8, "envs": 1})
    with closing(SnakeWorld(settings)) as world:
        while world.position().outcome == "playing":
            (reward,), (terminated,), (truncated,) = world.step(np.array([0]))
    assert (truncated, terminated, reward == settings.rewards.die) == (True, is_end, is_end)
