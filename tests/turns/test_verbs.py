import io

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from search.reference import TICTACTOE
from turns.small_games import END, PIG, RACE, TWENTY48, Graph, PaidGraph, example

import plywise
from plywise import CHANCE
from plywise.envs.oneplayer import OnePlayerEnv, OnePlayerVectorEnv
from plywise.envs.twoplayer import TwoPlayerEnv
from plywise.formats.settings import DEFAULT
from plywise.games.position import Position, move_limit
from plywise.games.setup import GameKey
from plywise.learning.selfplay.settings import presets_for
from plywise.learning.selfplay.survey import survey


def gamble(scale):
    """A sure 1, a long shot that is worth 1.5, or a toll of 2 and then a choice of 0 or 3.2."""
    nodes = [(0, [3, 1, 2]), (CHANCE, [3, 3], [0.1, 0.9]), (0, [3, 3]), (END, [0])]
    rewards = {(0, 0): 1, (1, 0): 15, (0, 2): -2, (2, 1): 3.2}
    return Graph(nodes, 1, {place: scale * reward for place, reward in rewards.items()})


def test_solve_at_chances_turn_gives_the_values_and_the_events(plywise_command):
    solve = "solve", PIG, "--set", "goal=4", "--agent", "exact", "--json"
    start, rolled, wrong = plywise_command(*solve, "", "roll", "roll,hold").rows
    assert rolled["values"] == pytest.approx(start["values"])
    assert (rolled["to_play"], rolled["moves"]) == (CHANCE, [])
    assert rolled["events"][5] == {"event": "6", "chance": pytest.approx(1 / 6)}
    assert "step 2: 'hold' cannot happen here; chance is to choose from 1, 2" in wrong["error"]


def test_a_review_blames_the_move_and_not_the_dice(plywise_command):
    words = "solve", PIG, "roll,1,roll,2,hold", "--set", "goal=10", "--agent=exact", "--review"
    (row,) = plywise_command(*words, "--json").rows
    assert [(each["number"], each["better"]) for each in row["mistakes"]] == [(3, "roll")]


def test_the_usual_loop_plays_a_game_with_chance():
    game = plywise.make(TWENTY48)
    agent, position = plywise.load(game, simulations=20), game.start()
    while not position.is_over:
        position = position.after(agent.act(position))
    assert position.score > 1500
    assert position.events == position.length + 2
    assert move_limit(game.game) >= 60_000


def test_eval_gives_wins_by_seat_and_a_saved_game_reads_back(plywise_command, tmp_path):
    words = "eval", RACE, "--simulations", 50, "--against", "random", "--json"
    (row,) = plywise_command(*words, "--games", 90, "--save", tmp_path).rows
    assert sum(row["seat_wins"]) * 30 == pytest.approx(row["wins"])
    assert row["wins"] + row["losses"] == 90
    assert len(row["seat_wins_ci"]) == 3
    ends = [plywise.make(RACE).read(file) for file in sorted(tmp_path.iterdir())]
    assert sum(end.result(number % 3) > 0 for number, end in enumerate(ends)) == row["wins"]


def test_a_lone_player_has_a_return_and_no_opponent(plywise_command):
    row = plywise.evaluate(gamble(10), "exact", games=3000).as_json()
    assert row["return_ci"][0] < 15 < row["return_ci"][1]
    assert plywise.evaluate(TWENTY48, "random", games=3, max_moves=7).as_json()["length"] == 7
    assert "no one to play against" in plywise_command("eval", TWENTY48, "--against", "random").err


def test_balance_finds_the_exact_edge_of_the_first_seat(plywise_command, tmp_path):
    words = "balance", PIG, "--agent", "exact", "--vary", "goal=2,15", "--games", 1500, "--json"
    short, longer = plywise_command(*words, "--plot", tmp_path / "a.png").rows
    assert short["variant"] == {"goal": 2}
    # To 2, the first to roll anything but a 1 wins.
    assert short["seat_wins_ci"][0][0] < 6 / 7 < short["seat_wins_ci"][0][1]
    assert short["length_ci"][0] < 6 / 5 < short["length_ci"][1] < longer["length"]
    assert (short["choices"], short["draws"], short["thinking"]) == (2, 0, None)
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_balance_plays_from_the_true_start_and_sees_that_thinking_helps(plywise_command):
    (perfect,) = plywise_command(
        "balance", TICTACTOE, "--agent=exact", "--games", 20, "--json"
    ).rows
    assert (perfect["draws"], perfect["length"], perfect["choices"]) == (1, 9, 5)
    (weak,) = plywise_command(
        "balance", "connect4", "--agent=rollout", "--simulations", 20, "--json"
    ).rows
    assert weak["thinking_ci"][0] > 0.5
    assert "no setting gaol" in plywise_command("balance", PIG, "--vary", "gaol=1,2").err


def test_a_person_can_take_a_move_back_and_ask_for_a_hint(plywise_command, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("undo\na1\na2\nundo\nundo\nb2\nhint\nq\n"))
    outcome = plywise_command("play", TICTACTOE, "--agent=exact", "--record", tmp_path / "a.txt")
    assert "no move to take back" in outcome.err
    assert "Hint: " in outcome.out
    assert (tmp_path / "a.txt").read_text() == "b2,a3\n"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [PIG, RACE, TWENTY48])
def test_pettingzoo_accepts_it(name):
    api_test(TwoPlayerEnv(example(name)), 300)
    seed_test(lambda: TwoPlayerEnv(example(name)))


@pytest.mark.filterwarnings("ignore")
def test_gymnasium_accepts_a_game_for_one_and_pays_its_rewards():
    check_env(OnePlayerEnv(plywise.make(TWENTY48)), skip_render_check=True)
    envs = OnePlayerVectorEnv(4000, game=gamble(2))
    envs.reset(seed=0)
    _, rewards, ended, _, _ = envs.step(np.ones(4000, int))
    assert (ended.all(), set(rewards)) == (True, {0, 30})
    assert rewards.mean() == pytest.approx(3, abs=0.4)


@pytest.mark.parametrize("scale", [1e-4, 1e5])
def test_self_play_learns_rewards_of_any_scale_and_takes_a_fair_risk(tmp_path, scale):
    game = plywise.make(gamble(scale))
    small = {"network": {"channels": 16}, "learner": {"rate": 0.02}}
    run = plywise.train(game, episodes=60_000, config=small, workers=1, out=tmp_path / "run")
    values = plywise.load(game, run, simulations=1).values(game.start())
    assert values / scale == pytest.approx([1, 1.5, 1.2], abs=0.28)
    assert run.metrics()[-1]["episode"] == 60_000


def test_q_learning_trains_a_game_for_one(tmp_path):
    game = plywise.make(Graph([(0, [2, 1]), (0, [2, 2]), (END, [0])], 1, {(0, 0): 1, (1, 1): 2}))
    run = plywise.train(game, method="dqn", steps=20_000, out=tmp_path / "run")
    assert plywise.load(game, run).values(game.start()) == pytest.approx(
        [1, 1.98, -np.inf], abs=0.2
    )
    assert plywise.evaluate(game, run, games=2).as_json()["return"] == 2


def test_self_play_learns_each_players_own_value(tmp_path):
    ends = [(END, [0.8, -0.5, 0.2]), (END, [-0.6, 0.4, 0.6]), (END, [0.3, 0.9, -0.9])]
    nodes = [(0, [1, 2]), (CHANCE, [3, 2], [0.8, 0.2]), (2, [4, 5]), (1, [4, 6]), *ends]
    game = plywise.make(PaidGraph(nodes, 3))
    small = {"network": {"channels": 16}, "learner": {"batch": 64}, "rating_games": 6}
    run = plywise.train(game, episodes=3000, config=small, workers=1, out=tmp_path / "run")
    judge = plywise.catalog.twoplayer.load_judge(game, game.agent_type(str(run.path)))
    priors, values = judge(np.array([[0], [2], [3]]))
    assert priors.argmax(axis=1).tolist() == [0, 1, 1]
    # Each row begins with its mover's.
    expected = [[0.12, 0.8, -0.6], [0.6, -0.6, 0.4], [0.9, -0.9, 0.3]]
    assert values == pytest.approx(np.array(expected), abs=0.2)


def test_afterstates_are_used_only_where_the_planes_show_them():
    class Hidden(Graph):
        def observe(self, state, out):
            out[0, 0, 0] = state[0] > 0

    nodes = [(0, [1, 2]), *((CHANCE, [3], [1.0]),) * 2, (END, [0])]
    assert survey(GameKey(Graph(nodes, 1, {(1, 0): 5}))).afterstates
    assert not survey(GameKey(Hidden(nodes, 1, {(1, 0): 5}))).afterstates
    assert survey(GameKey(example(TWENTY48))).afterstates


def test_a_tiny_board_is_not_taken_for_go():
    game = example(PIG)
    assert game.num_actions() == Position.start(game).planes()[0].size + 1
    assert presets_for(game)[DEFAULT]["network"]["dense"]
