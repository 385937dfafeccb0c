"""The six functions, on every kind of game."""

import json
import runpy
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import gymnasium
import numpy as np
import pytest
from blockblast.reference import EXAMPLE, cells
from distributed import LocalCluster
from gymnasium.wrappers import FlattenObservation as Flatten
from PIL import Image, ImageColor
from search.reference import EXAMPLES, TICTACTOE, minimax
from textbook.lookahead import bellman

import plywise
from plywise.catalog import training
from plywise.errors import InputError
from plywise.games.go import Go
from plywise.views.gym import ACROSS, DOWN, MARKED
from plywise.views.gym import frame as gym_frame

GAMES = [
    ("blockblast", {}, {}),
    ("maze", {"size": 7, "slip": 0.1}, {}),
    ("snake", {"size": 6}, {}),
    ("go", {"size": 5}, {"simulations": 20}),
    ("connect4", {}, {"simulations": 20}),
    (TICTACTOE, {}, {"simulations": 20}),
]
NIM = """
from typing import NamedTuple
import numpy as np

MOST = 3

def is_legal(state, action):
    return action < state[0]

class Nim(NamedTuple):
    stones: int = 10
    def num_actions(self): return MOST
    def initial(self): return np.array([self.stones, 0])
    def to_play(self, state): return state[1]
    def legal(self, state, out):
        for action in range(MOST):
            out[action] = is_legal(state, action)
    def step(self, state, action):
        state[0] -= action + 1
        state[1] ^= 1
    def outcome(self, state): return state[0] == 0, -1.0
    def planes_shape(self): return 1, 1, 16
    def observe(self, state, out): out[0, 0, state[0]] = 1
    def move_name(self, action): return str(action + 1)
    def draw(self, state): return "|" * state[0]
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def nim():
    return in_a_cell(NIM)["Nim"]


def in_a_cell(source):
    exec(compile(source, "<cell>", "exec"), names := {"__name__": "__main__"})
    return names


class Coin(gymnasium.Env):
    """Naming the side that is shown pays 1."""

    action_space = gymnasium.spaces.Discrete(2, start=5)
    observation_space = gymnasium.spaces.Box(0, 1, (2,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.side = int(self.np_random.integers(2))
        return np.eye(2, dtype="f")[self.side], {}

    def step(self, action):
        return np.zeros(2, "f"), float(action - 5 == self.side), True, False, {}


def test_importing_it_imports_nothing_heavy():
    code = "import plywise, sys; sys.exit(len({'numpy', 'numba', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("name", "options", "effort"), GAMES)
def test_an_agent_acts_on_its_values_and_positions_do_not_change(name, options, effort):
    game = plywise.make(name, **options)
    agent, start = plywise.load(game, **effort), game.start(3)
    shown, values, action = str(start), agent.values(start), agent.act(start)
    assert np.isfinite(values[action])
    assert str(start.after(action)) != shown == str(start)
    assert start._repr_png_().startswith(b"\x89PNG")
    for illegal in (-1, len(values)):
        with pytest.raises(InputError, match="not a legal action"):
            start.after(illegal)


@pytest.mark.parametrize(("name", "options", "effort"), GAMES)
def test_it_reports_what_the_command_does(name, options, effort, plywise_command):
    given = options | effort | {"games": 2, "max-moves": 12, "seed": 4}
    flags = [word for key, value in given.items() for word in (f"--{key}", value)]
    (row,) = plywise_command("eval", name, *flags, "--json").rows
    game = plywise.make(name, **options)
    report = plywise.evaluate(game, games=2, max_moves=12, seed=4, **effort)
    assert json.loads(json.dumps(report.as_json())) | {"ms_per_move": 0} == row | {"ms_per_move": 0}
    assert "95% interval" in report._repr_html_()


@pytest.mark.parametrize(("name", "options", "effort"), [*GAMES, ("gym:FrozenLake-v1", {}, {})])
def test_a_game_is_played_and_saved(name, options, effort):
    played = plywise.play(plywise.make(name, **options), max_moves=5, **effort)
    played.save("game.gif")
    with Image.open("game.gif") as gif:
        assert gif.n_frames >= 6
    assert "data:image/gif" in played._repr_html_()


def test_values_are_those_of_independent_searches():
    game = plywise.make(TICTACTOE)
    position = game.read("a1,b1,b2")
    values = plywise.load(game, simulations=5000).values(position)
    assert np.isneginf(values).tolist() == (~position.legal()).tolist()
    assert np.nanmax(values) == pytest.approx(-minimax(position), abs=0.05)

    position = plywise.make("blockblast").read(EXAMPLE)
    puzzle = position.game.position
    lines, _ = bellman(cells(puzzle.board), tuple(map(cells, puzzle.hand)), 2, 0.5)
    assert plywise.load("blockblast", "dp2", gamma=0.5).values(position).max() == lines

    corridor = plywise.make("maze").read(EXAMPLES / "corridor.txt")
    assert plywise.load("maze").values(corridor) == pytest.approx([-4, -3, -4, -4])


def test_a_table_is_loaded_by_its_own_names(plywise_command):
    (row,) = plywise_command("solve", "mdp", EXAMPLES / "commute.csv", "--json").rows
    agent = plywise.load(plywise.make("mdp", file=EXAMPLES / "commute.csv"))
    assert [agent.act(state) for state in row["states"]] == row["policy"]
    assert agent.values(row["states"][0]).max() == pytest.approx(row["values"][0])


def test_a_picture_of_text_marks_where_the_player_is():
    def marked(state):
        env = gymnasium.make("FrozenLake-v1", render_mode="ansi").unwrapped
        env.reset(seed=0)
        env.s = state
        pixels = np.asarray(gym_frame(env.render(), state, "").as_picture())
        return np.argwhere((pixels == ImageColor.getrgb(MARKED)).all(axis=2)).min(axis=0)

    assert (marked(6) - marked(0)).tolist() == [DOWN, 2 * ACROSS]


def test_a_lake_is_played_by_its_exact_solution():
    lake = plywise.make("gym:FrozenLake-v1", is_slippery=False)
    assert plywise.evaluate(lake, games=3).estimates["return"].value == 1


def test_a_class_in_no_file_learns_on_workers_and_resumes(nim, plywise_command):
    run = plywise.train(plywise.make(nim, stones=9), episodes=200, workers=2, seed=1)
    assert plywise.resume(run, episodes=10, workers=1).metrics()[-1]["episode"] == 210
    agent = plywise.load(nim, run, simulations=200)
    assert (agent.game.game.stones, agent.act(agent.game.start())) == (9, 0)  # It leaves 8.
    assert run._repr_png_().startswith(b"\x89PNG")
    for file in run.path.iterdir():
        assert not any(word in file.read_bytes() for word in (b"is_legal", b"cloudpickle"))

    assert "game=" in plywise_command("resume", run.path).err
    assert plywise.resume(run.path, game=nim, episodes=5, workers=1).path == run.path
    with pytest.raises(InputError, match="these weights play Nim"):
        plywise.resume(run.path, game="connect4", episodes=5)


@pytest.mark.slow
def test_a_cluster_needs_no_copy_of_a_game_or_its_neighbours():
    helper = "def is_legal(state, action):\n    return action < state[0]\n"
    Path("own").mkdir()
    Path("own/nim_helper.py").write_text(helper)
    Path("own/nim.py").write_text(NIM.replace(helper, "from nim_helper import is_legal\n"))
    private = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **private) as cluster:

        def remove_files(status):
            for file in Path("own").glob("*.py"):
                file.unlink()

        resources = training.Resources(scheduler=cluster.scheduler_address)
        budget = training.Budget(20)
        status = training.train(
            "own/nim.py:Nim", None, budget, resources=resources, watch=remove_files
        )
    assert status.latest["episode"] == 20


@pytest.mark.slow
def test_a_script_needs_no_guard():
    Path("script.py").write_text(
        f"{NIM}\nimport plywise\nplywise.train(Nim, episodes=40, workers=2)"
    )
    subprocess.run([sys.executable, "script.py"], check=True, capture_output=True)
    assert len(list(Path("runs").iterdir())) == 1


def test_a_changed_global_is_never_played_by_its_old_value():
    names = in_a_cell(NIM)
    plywise.make(names["Nim"])
    names["MOST"] = 2
    with pytest.raises(InputError, match="has changed since it was compiled"):
        plywise.make(names["Nim"])


@pytest.mark.parametrize("env", [Coin, Coin()])
def test_an_environment_in_no_registry_is_learned(env):
    run = plywise.resume(plywise.train(env, steps=3000, config={"gamma": 0.5}), steps=100)
    assert plywise.evaluate(env, run).estimates["return"].value == 1
    assert plywise.load(env, run).act(np.array([0, 1])) == 6
    assert not hasattr(env, "side")


def test_a_run_is_itself_under_any_name_and_from_any_folder(monkeypatch):
    run = plywise.train("snake", size=6, steps=np.int64(10), out="best")
    monkeypatch.chdir(run.path)
    assert plywise.evaluate("snake", run, games=2).estimates["score"].value < 33
    assert plywise.resume(run, game="snake", steps=5).game.options.size == 6
    with pytest.raises(InputError, match="other settings"):
        plywise.resume(run, game=plywise.make("snake", size=8), steps=5)


def test_a_loaded_solution_is_not_solved_again_for_other_ice():
    firm = plywise.load(gymnasium.make("FrozenLake-v1", is_slippery=False))
    assert plywise.evaluate("gym:FrozenLake-v1", firm).estimates["return"].value < 0.2


def test_an_option_at_its_default_still_counts():
    slippery = plywise.load(plywise.make("maze", slip=0.4))
    firm = plywise.evaluate("maze", games=3).estimates
    assert plywise.evaluate("maze", slippery, slip=0, games=3).estimates == firm


def test_a_made_environment_takes_a_run_that_has_settings():
    run = plywise.train("gym:CartPole-v1", sutton_barto_reward=True, steps=50)
    env = gymnasium.make("CartPole-v1", sutton_barto_reward=True)
    agent = plywise.load("gym:CartPole-v1", plywise.resume(run, game=env, steps=10))
    assert plywise.evaluate(env, agent, games=2).estimates["return"].value == -1


def test_a_saved_list_of_moves_is_read_again():
    plywise.play("connect4", "random", against=None).save("game.txt")
    assert plywise.make("connect4").read(Path("game.txt")).is_over


def test_an_instance_brings_its_settings():
    assert plywise.make(Go(7, 0.5)).start().game == Go(7, 0.5)
    agent = plywise.load(plywise.make("go", size=5), simulations=5)
    plywise.play("go", agent, against="random").save("game.sgf")
    assert "SZ[5]" in Path("game.sgf").read_text()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plywise.make("chess"), "there is no game 'chess'"),
        (lambda: plywise.make(3), "a game is a name"),
        (lambda: plywise.make("snake", size=99), "size must be from 4 to 32"),
        (lambda: plywise.make("snake", size="6"), "size must be of the type int"),
        (lambda: plywise.make("snake", sise=6), "there is no option sise; there are size"),
        (lambda: plywise.make(NamedTuple("Empty", [])), "num_actions"),
        (lambda: plywise.load("go", "nobody"), "no agent 'nobody'"),
        (lambda: plywise.load("go", plywise.load("snake")), "this agent plays snake"),
        (lambda: plywise.load("go").act("D4"), "no position of go"),
        (lambda: plywise.train("snake", method="value"), "must be dqn or selfplay"),
        (lambda: plywise.train("snake", minutes=1, steps=1), "give either"),
        (lambda: plywise.train("snake", config={"gama": 1}), "did you mean gamma"),
        (lambda: plywise.load("gym:FrozenLake-v1").act(-1), "no observation"),
        (lambda: plywise.load("gym:CartPole-v1", "random").act(([0] * 4, {})), "no observation"),
        (lambda: plywise.load(Flatten(gymnasium.make("FrozenLake-v1"))), "the wrapper Flatten"),
        (lambda: plywise.evaluate("maze", games=2.5), "number of games"),
        (lambda: plywise.train("snake", workers=0), "at least 1"),
        (lambda: plywise.train("maze", method="selfplay"), "must be qlearning or sarsa"),
        (lambda: plywise.play("maze").save("game.sgf"), "must end in .gif"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["value_iteration", "lookahead"])
def test_a_textbook_planner_runs(name, capsys):
    runpy.run_path(str(EXAMPLES / "textbook" / f"{name}.py"), run_name="__main__")
    assert {"value_iteration": "-14.2v", "lookahead": "Depth 3 sees"}[
        name
    ] in capsys.readouterr().out


@pytest.mark.slow
def test_the_textbook_learners_learn():
    from textbook import alphazero, dqn

    returns = dqn.main(steps=5000)
    assert np.mean(returns[-10:]) > 2 * np.mean(returns[:20])
    assert np.mean(alphazero.main(rounds=4)) > 0.3
