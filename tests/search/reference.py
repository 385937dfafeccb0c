"""Slow and plain answers to test against, and positions that several tests share."""

import math
import os
import shutil
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from plywise.games.go import Go
from plywise.games.go.positions import with_stones, with_turn
from plywise.games.loading import load_game
from plywise.games.position import Position

EXAMPLES = Path(__file__).parents[2] / "examples"
TICTACTOE = f"{EXAMPLES / 'tictactoe.py'}:TicTacToe"
MANCALA = f"{EXAMPLES / 'mancala.py'}:Mancala"

# Each side has one dead stone in the other's area. Black has 45 points and White 36.
FINISHED = """
    . . . X X O O . .
    X X X X X O O O O
    . . . X X O . . .
    . O . X X O . X .
    . . . X X O . . .
    X X X X X O O O O
    . X . X X O . O .
    X X X X X O O O O
    . X . X X O . O .
"""


def gnugo():
    path = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")
    if not path and os.environ.get("CI") != "true":
        pytest.skip("GNU Go is not installed")
    assert path, "CI must install GNU Go"
    rules = "--chinese-rules --positional-superko --forbid-suicide --capture-all-dead"
    return f"{path} --mode gtp --level 0 {rules}"


def go_position(diagram, to_play=0, komi=7.5):
    stones = np.array(["XO.".index(mark) for mark in diagram.split()])
    start = Position.start(Go(math.isqrt(len(stones)), komi))
    return with_turn(with_stones(start, stones), to_play)


def after(position, moves):
    for name in moves.split():
        position = position.after(position.action_named(name))
    return position


def tictactoe():
    return load_game(TICTACTOE)


def hashed(game):
    """An evaluator whose answers look random, but depend on the position alone."""

    def evaluate(states):
        seeds = [zlib.crc32(Position(game, state).planes().tobytes()) for state in states]
        draws = np.array([np.random.default_rng(s).random(game.num_actions() + 1) for s in seeds])
        return (draws[:, 1:] ** 3).astype(np.float32), (2 * draws[:, 0] - 1).astype(np.float32)

    return evaluate


def minimax(position):
    """The exact value for the first player."""

    @cache
    def solve(key):
        here = Position(position.game, np.array(key))
        if here.is_over:
            return here.result(0)
        values = [solve(tuple(here.after(a).state)) for a in np.flatnonzero(here.legal())]
        return min(values) if here.to_play else max(values)

    return solve(tuple(position.state))
