import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from rich.console import Console

from plywise import models
from plywise.catalog import snake
from plywise.formats.weights import read_weights
from plywise.games.snake import Boards


def evaluate(plywise, *words):
    outcome = plywise("eval", "snake", "--json", *words)
    assert outcome.status == 0
    return outcome.rows


def test_the_agents_rank_as_the_manual_says(plywise):
    agents = [f"--agent={name}" for name in snake.AGENTS if name != "rollout"]
    best, grid, classic, greedy, cycle, random = evaluate(plywise, *agents, "--games", 60)
    assert best["win_rate"] >= 0.98
    assert best["steps_to_win"] < 1120 < 2300 < cycle["steps_to_win"]
    assert grid["win_rate"] >= 0.95
    assert grid["steps_to_win"] < 950
    assert (cycle["win_rate"], cycle["score"]) == (1, 97)
    assert random["score"] < 1 < 15 < min(classic["score"], greedy["score"])
    assert (greedy["steps_to_win"], greedy["steps_to_win_ci"]) == (None, None)


@pytest.mark.parametrize("size", range(4, 10))
def test_cycle_fills_boards_of_even_and_odd_size(plywise, size):
    (row,) = evaluate(plywise, "--agent", "cycle", "--size", size, "--games", 300)
    assert (row["games"], row["win_rate"]) == (300, 1)


def test_a_seed_gives_one_result_and_max_moves_cuts_games_short(plywise):
    words = "--agent", "greedy", "--games", 30, "--max-moves", 20, "--seed"
    first, again, other = (evaluate(plywise, *words, seed)[0]["score_ci"] for seed in (1, 1, 2))
    assert first == again != other
    assert first[1] < 5


def test_best_plays_the_argmax_of_its_network_and_frames_show_the_game():
    agent, arrays = snake.load_agent("best"), read_weights(models.shipped("snake"), "snake").arrays
    boards = Boards([3], 6, agent.observation)
    for frame in list(snake.play(agent, 6, seed=3)):
        scene = frame.as_text()
        assert scene.position == boards.position()
        if scene.position.outcome == "playing":
            values = boards.observations[0]
            for depth in range(len(arrays) // 2):
                values = values.clip(0) if depth else values
                values = values @ arrays[f"{depth}.weight"] + arrays[f"{depth}.bias"]
            values = np.where(boards.allowed[0], values[:, 0], np.nan)
            assert np.array(scene.values, float) == pytest.approx(values, abs=1e-5, nan_ok=True)
            boards.step(np.array([np.nanargmax(np.array(scene.values, float))]))
    assert scene.position.score > 25


def test_play_shows_three_values_and_records(plywise, tmp_path):
    outcome = plywise("play", "snake", "--max-moves", 12, "--record", tmp_path / "game.gif")
    assert all(word in outcome.out for word in ("Q left", "Q straight", "Q right", "steps 12"))
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == 13


def test_a_person_steers_and_cannot_turn_back(plywise, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("a?Ws\n" + " " * 9))
    assert "steps 5   died" in plywise("play", "snake", "--agent", "human").out


def test_a_terminal_without_utf8_gets_ascii():
    file = io.TextIOWrapper(io.BytesIO(), "ascii")
    Console(file=file).print(next(snake.play(snake.load_agent("cycle"), 4)).as_text())
    file.seek(0)
    assert "o--->" in file.read()


def test_bad_agents_get_clear_errors(plywise, tmp_path):
    weights = read_weights(models.shipped("snake"), "snake")
    faults = {
        "do not fit": replace(weights, arrays={**weights.arrays, "0.bias": np.zeros(3, "f")}),
        "what they observe": replace(weights, config={}),
        "play go, not snake": replace(weights, game="go"),
    }
    for message, faulty in faults.items():
        (tmp_path / "agent").write_bytes(faulty.to_bytes())
        outcome = plywise("eval", "snake", "--agent", tmp_path / "agent")
        assert outcome.status == 2
        assert message in outcome.err
    assert "no agent 'human'" in plywise("eval", "snake", "--agent", "human").err


def test_playing_needs_no_torch():
    words = "-X importtime -m plywise play snake --max-moves 1"
    done = subprocess.run([sys.executable, *words.split()], capture_output=True, check=True)
    assert b"plywise.views.played" in done.stderr
    assert b"torch" not in done.stderr
