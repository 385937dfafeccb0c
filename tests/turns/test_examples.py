"""The example games and Snake, move for move against other people's rules."""

import numpy as np
import pyspiel
import pytest
from turns.small_games import OTHELLO, PIG, RACE, TWENTY48, example

from plywise.games.position import Position
from plywise.games.snake import Boards, rules
from plywise.games.snake.protocol import SnakeGame, unseeded


@pytest.mark.parametrize("name", [PIG, TWENTY48, OTHELLO, RACE])
def test_it_passes_the_check_and_compiles(plywise, name):
    outcome = plywise("check", name, "--games", 3)
    assert "passed" in outcome.out
    assert "slowly" not in outcome.out + outcome.err


def test_othello_is_openspiels():
    rng = np.random.default_rng(0)
    for _ in range(6):
        ours, theirs = (
            Position.start(example(OTHELLO)),
            pyspiel.load_game("othello").new_initial_state(),
        )
        while not theirs.is_terminal():
            assert (ours.options(), ours.to_play) == (
                theirs.legal_actions(),
                theirs.current_player(),
            )
            theirs.apply_action(action := ours.draw_one(rng))
            ours = ours.after(action)
        assert ours.is_over
        assert ours.payoffs().tolist() == theirs.returns()


def test_pig_is_openspiels_but_for_the_last_hold():
    rng = np.random.default_rng(0)
    for _ in range(40):
        ours = Position.start(example(PIG, goal=30))
        theirs = pyspiel.load_game("pig(winscore=30)").new_initial_state()
        while not ours.is_over:
            assert (ours.options(), ours.to_play) == (
                theirs.legal_actions(),
                theirs.current_player(),
            )
            if ours.is_chance:
                assert ours.chances() == pytest.approx([p for _, p in theirs.chance_outcomes()])
            theirs.apply_action(action := ours.draw_one(rng))
            ours = ours.after(action)
        (hold,) = theirs.legal_actions()
        theirs.apply_action(hold)
        assert ours.payoffs().tolist() == theirs.returns()


def test_2048_is_openspiels():
    rng = np.random.default_rng(0)
    for _ in range(10):
        ours, theirs = (
            Position.start(example(TWENTY48)),
            pyspiel.load_game("2048").new_initial_state(),
        )
        while not theirs.is_terminal():
            if not ours.is_chance:
                # It overlooks a move that only merges a tile which the last move made.
                overlooked = set(ours.options()) ^ set(theirs.legal_actions())
                assert all(ours.legal()[a] and ours.after(a).score > ours.score for a in overlooked)
                assert theirs.observation_tensor(0) == [
                    n and 2**n for n in ours.state[:16].tolist()
                ]
            elif ours.events > 1:
                assert dict(enumerate(ours.chances())) == pytest.approx(
                    dict.fromkeys(range(32), 0) | dict(theirs.chance_outcomes())
                )
            action = ours.draw_one(rng) if ours.is_chance else rng.choice(theirs.legal_actions())
            theirs.apply_action(action)
            ours = ours.after(action)
        assert (ours.is_over, ours.score) == (True, theirs.returns()[0])


def test_a_lone_runner_is_sent_back_and_a_pair_is_safe():
    game = example(RACE)
    after = Position(game, np.array([0, 2, 1, 5, 5, 5, 0, 3], np.int8)).after(1)
    assert after.state.tolist() == [0, 5, 0, 1, 5, 5, 1, 0]
    won = Position(game, np.array([0, 0, 11, 13, 0, 0, 1, 2], np.int8)).after(0)
    assert won.payoffs().tolist() == [-1, 1, -1]


def test_snake_in_the_protocol_is_the_same_snake():
    game, rng = SnakeGame(4), np.random.default_rng(0)
    cells = [game.cell_of(event) for event in range(16)]
    for seed in range(60):
        boards, position = Boards([seed], 4, None), Position.start(game)
        while not position.is_over:
            if position.is_chance:
                free = 16 - boards.states[0, rules.LENGTH]
                event = cells.index(boards.states[0, rules.FOOD])
                assert (len(position.options()), position.chances()[event]) == (free, 1 / free)
                position = position.after(event)
            move = game.random_move(position.state, int(rng.integers(2**63)))
            boards.step(np.array([move]))
            position = position.after(move)
        assert np.array_equal(position.state, unseeded(boards.states[0]))
        assert position.score == boards.scores[0]


def test_the_search_plays_snake(plywise):
    words = (
        "eval",
        "snake",
        "--size",
        6,
        "--games",
        8,
        "--agent=rollout",
        "--agent=random",
        "--json",
    )
    searched, random = plywise(*words).rows
    assert searched["score"] > 12 > 2 > random["score"]
