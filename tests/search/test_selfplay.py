import os

import dask
import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from search.reference import MANCALA, TICTACTOE

from plywise import models
from plywise.catalog import training, twoplayer
from plywise.catalog.training import Budget, Resources
from plywise.errors import PlywiseError
from plywise.formats.runs import open_run
from plywise.formats.weights import Weights, read_weights
from plywise.games.go import Go
from plywise.games.go.positions import count
from plywise.games.position import Position
from plywise.learning.selfplay.games import play_games
from plywise.learning.selfplay.job import Job
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.replay import Replay
from plywise.learning.selfplay.settings import SelfPlaySettings

SMALL = {"network": {"blocks": 1}, "learner": {"batch": 64}, "rating_games": 8}
ONE = Resources(workers=1)
PRIVATE = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
    "silence_logs": 50,
}


def train(out, episodes, resources=ONE, **more):
    budget = Budget(episodes)
    return training.train(
        TICTACTOE, None, budget, out, overrides=SMALL, resources=resources, **more
    )


def arrays(run):
    return read_weights(run, "tictactoe.py:TicTacToe").arrays


def results_without_search(run):
    """The network's own move against random ones, as either player."""
    rules, rng = twoplayer.open_game(TICTACTOE), np.random.default_rng(0)
    judge, results = twoplayer.load_judge(rules, twoplayer.Agent(str(run))), []
    for number in range(300):
        position = Position.start(rules.game)
        while not position.is_over:
            own = position.to_play == number % 2
            scores = judge(position.state[None])[0][0] if own else rng.random(9)
            position = position.after(np.where(position.legal(), scores, -1).argmax())
        results.append(position.result(number % 2))
    return np.array(results)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("run") / "run", 1500).run.path


def test_the_networks_own_move_becomes_far_better_than_random(trained):
    results = results_without_search(trained)  # Random play wins 44% and loses 44%.
    assert (results > 0).mean() > 0.75
    assert (results < 0).mean() < 0.06
    rows = list(open_run(trained).metrics())
    assert rows[-1]["episode"] == 1500
    assert any("elo" in row for row in rows)


def test_a_resumed_run_goes_on_exactly_as_it_would_have(tmp_path):
    first_rounds = 16 + 20 + 25
    whole = arrays(train(tmp_path / "whole", first_rounds + 100).run.path)
    part = train(tmp_path / "parts", first_rounds).run.path
    assert not np.array_equal(arrays(part)["hidden.weight"], whole["hidden.weight"])
    training.resume(part, Budget(100), resources=ONE)
    assert all(np.array_equal(array, whole[name]) for name, array in arrays(part).items())


def worker_processes():
    children = (child for child in psutil.Process().children() if child.status() != "zombie")
    return [child for child in children if "learning.processes" in " ".join(child.cmdline())]


def test_a_worker_is_killed_and_the_run_goes_on(tmp_path):
    killed = []

    def kill_one(status):
        if status.latest["episode"] and not killed:
            killed.append(worker_processes()[0])
            killed[0].kill()

    assert train(tmp_path / "run", 150, Resources(2), watch=kill_one).latest["episode"] == 150
    assert not killed[0].is_running()
    assert not worker_processes()


def test_a_cluster_loses_a_worker_and_the_run_goes_on(tmp_path):
    with LocalCluster(n_workers=2, threads_per_worker=1, **PRIVATE) as cluster:
        killed = []

        def kill_one(status):
            if status.latest["episode"] and not killed:
                killed.append(psutil.Process(next(iter(cluster.workers.values())).pid))
                killed[0].kill()

        resources = Resources(scheduler=cluster.scheduler_address)
        assert train(tmp_path / "run", 150, resources, watch=kill_one).latest["episode"] == 150
        assert not killed[0].is_running()


def test_workers_that_die_at_every_job_are_an_error(tmp_path, monkeypatch):
    def die(job):
        os._exit(1)

    monkeypatch.setattr("plywise.learning.selfplay.cluster.play_games", die)
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=1, threads_per_worker=1, **PRIVATE) as cluster,
        pytest.raises(PlywiseError, match="the workers die at every job"),
    ):
        train(tmp_path / "run", 10, Resources(scheduler=cluster.scheduler_address))


@pytest.mark.parametrize(
    "learner", ["{weight_decay: 1e30}", "{optimizer: sgd, rate: 1, weight_decay: 10}"]
)
def test_a_checkpoint_is_replaced_only_by_one_that_plays(plywise, tmp_path, learner):
    (config := tmp_path / "a.yaml").write_text(f"learner: {learner}")
    words = ("--config", config, "--episodes", 300, "--workers", 1, "--out", tmp_path / "run")
    outcome = plywise("train", TICTACTOE, *words)
    assert (outcome.status, "diverged" in outcome.err) == (2, True)
    (row,) = plywise("solve", TICTACTOE, "a1,b1,a2,b2", "--agent", tmp_path / "run", "--json").rows
    assert row["moves"][0]["move"] == "a3"
    assert max(move["prior"] for move in row["moves"]) < 0.9


def test_a_lost_scheduler_is_an_error(tmp_path):
    with LocalCluster(n_workers=0, **PRIVATE) as cluster:
        resources = Resources(scheduler=cluster.scheduler_address)
        with pytest.raises(PlywiseError, match="the scheduler has gone"):
            train(tmp_path / "run", 10, resources, watch=lambda _: cluster.close())


def test_a_bad_scheduler_address_is_an_error(tmp_path):
    with pytest.raises(PlywiseError, match="cannot reach a Dask scheduler"):
        train(tmp_path / "run", 1, Resources(scheduler="nonsense://127.0.0.1"))


def test_the_classic_preset_and_a_game_whose_moves_are_not_cells(plywise, tmp_path):
    classic = training.settings_for("go", "classic", {"game": {"size": 19}}).search
    rule = classic.as_rule(361)
    assert (rule.classic, rule.exploration, rule.noise, rule.considered) == (True, 1.5, 0.25, 0)
    assert (classic.simulations, rule.concentration, classic.sampled_moves(361)) == (1600, 0.03, 30)
    assert classic.as_rule(81).concentration == pytest.approx(0.03 * 361 / 81)
    (config := tmp_path / "a.yaml").write_text(
        "preset: classic\nsearch: {simulations: 8}\nnetwork: {blocks: 1}"
    )
    words = ("--config", config, "--episodes", 4, "--workers", 1, "--out", tmp_path / "run")
    assert plywise("train", MANCALA, "--set", "seeds=3", *words, "--json").rows[0]["episode"] == 4
    solve = ("solve", MANCALA, "3", "--simulations", 9, "--json")
    by_the_run, with_three = (
        plywise(*solve, *more).rows[0]
        for more in (("--agent", tmp_path / "run"), ("--set", "seeds=3"))
    )
    assert by_the_run["board"] == with_three["board"] != plywise(*solve).rows[0]["board"]


def test_go_targets_belong_to_the_mover_in_every_symmetry():
    game, search = Go(5), {"simulations": 4, "varied_starts": False}
    settings = SelfPlaySettings(game={"size": 5}, search=search, learner={"search_value": 0})
    weights = TorchNetwork(settings.network.network_for(game)).arrays()
    games = play_games(Job(Parcel(Go(**settings.game)), settings, weights, 1, 0)).games
    line = [Position.start(game)]
    for action in games.actions:
        line.append(line[-1].after(action))
    final, expected = count(line[-1]), set()
    for position, policy in zip(line, games.policies, strict=False):
        sign = 1 - 2 * position.to_play
        stack = [
            position.planes(),
            policy[:25].reshape(1, 5, 5),
            sign * final.owners.reshape(1, 5, 5),
        ]
        stack = np.concatenate(stack, dtype=np.float32)
        for view in (np.rot90(s, k, (1, 2)) for s in (stack, stack[:, ::-1]) for k in range(4)):
            expected.add((*view.ravel(), np.sign(sign * final.lead), round(sign * final.lead, 1)))
    replay = Replay(game, symmetries=True)
    replay.add(games, 1000)
    for board, policy, _, (value,), lead, owners in zip(
        *next(replay.batches(1, 100, np.random.default_rng(0))), strict=True
    ):
        assert (
            *board.transpose(2, 0, 1).ravel(),
            *policy[:25],
            *owners,
            value,
            round(6.25 * float(lead), 1),
        ) in expected
    for _ in range(5):
        replay.add(games, 2 * len(games.actions))
    assert len(replay.games.lengths) == 2


def test_weights_for_another_game_or_damaged_are_refused(plywise, trained, tmp_path):
    weights = read_weights(models.shipped("connect4"), "connect4")
    with_nan = {name: array * np.nan for name, array in weights.arrays.items()}
    for data, message in [
        ((trained / "model.safetensors").read_bytes(), "play tictactoe.py:TicTacToe, not connect4"),
        (weights.to_bytes()[:-100], "damaged"),
        (Weights("connect4", weights.config, with_nan).to_bytes(), "damaged"),
        (Weights("connect4", {}, arrays(trained)).to_bytes(), "do not fit"),
    ]:
        (path := tmp_path / "a.safetensors").write_bytes(data)
        outcome = plywise("solve", "connect4", "4", "--agent", path)
        assert outcome.status == 2
        assert message in outcome.err


@pytest.mark.parametrize("game", ["go", "connect4"])
def test_the_shipped_network_beats_rollouts_that_search_longer(plywise, game):
    assert models.shipped(game).stat().st_size < 10_000_000
    words = ("--simulations", 50, "--against-simulations", 300, "--games", 6, "--json")
    assert plywise("eval", game, *words).rows[0]["wins"] >= 5
