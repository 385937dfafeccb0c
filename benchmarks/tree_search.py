"""The tree search against OpenSpiel's, in simulations per second on one thread.

Each side searches the same positions from a fresh tree. The network's share of self-play follows.
"""

import gc
import time
from functools import partial

from timing import cpu_seconds, side_by_side

# isort: split
import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from plywise import models
from plywise.formats.weights import read_weights
from plywise.games.connect4 import ConnectFour
from plywise.games.go import Go
from plywise.games.position import Position
from plywise.inference.evaluator import NetworkEvaluator
from plywise.inference.model import Model
from plywise.learning.selfplay.settings import NetworkSettings
from plywise.planning.search.evaluators import Rollouts
from plywise.planning.search.rule import Rule
from plywise.planning.search.search import Search

OPENING = (24, 3, 30, 4)


class ConstantForOpenSpiel(mcts.Evaluator):
    def evaluate(self, state):
        return [0.0, 0.0]

    def prior(self, state):
        moves = state.legal_actions()
        return [(move, 1 / len(moves)) for move in moves]


def constant(game):
    priors, values = np.ones((1, game.num_actions()), np.float32), np.zeros(1, np.float32)
    return lambda states: (priors, values)


def positions(game, theirs):
    position, state = Position.start(game), theirs.new_initial_state()
    for action in OPENING:
        yield position, state.clone()
        position = position.after(action % game.num_actions())
        state.apply_action(action % game.num_actions())


def race(title, game, theirs, evaluator, bot, simulations):
    pairs = list(positions(game, theirs))

    def ours(search):
        for position, _ in pairs:
            search.set_position(position, moves=position.legal())
            search.run(simulations)

    rivals = {"OpenSpiel": lambda: [bot.step(state) for _, state in pairs]}
    for width in (1, 8):
        search = Search(game, evaluator, Rule(classic=True), width=width, simulations=simulations)
        rivals[f"{width} at a time"] = partial(ours, search)
        ours(search)
    gc.freeze()  # Or OpenSpiel's many small objects pay for collecting all that is imported.
    times = side_by_side(rivals, rounds=3)
    speeds = (
        f"{name} {len(pairs) * simulations / seconds:,.0f} ({times['OpenSpiel'] / seconds:.1f}x)"
        for name, seconds in times.items()
    )
    print(f"{title}, {simulations} simulations: {'; '.join(speeds)}", flush=True)


class Timed:
    def __init__(self, work):
        self.work, self.seconds = work, 0.0

    def __call__(self, given):
        start = time.process_time()
        result = self.work(given)
        self.seconds += time.process_time() - start
        return result


def network_share(title, quantise):
    """64 games at once with the shipped network."""
    game, moves = Go(), 12
    weights = read_weights(models.shipped("go"), "go")
    network = NetworkSettings(**weights.config["network"]).network_for(game)
    evaluator = NetworkEvaluator(Model(network, weights.arrays, quantise))
    search = Search(game, evaluator, Rule(considered=16), games=64, simulations=24)
    for _ in range(20):
        search.advance(search.run(2).actions)
    inner = evaluator.model = Timed(evaluator.model)
    outer = search.evaluator = Timed(evaluator)
    total = cpu_seconds(lambda: [search.advance(search.run(24).actions) for _ in range(moves)])
    print(
        f"{title}: {64 * 24 * moves / total:,.0f} simulations a second; "
        f"{inner.seconds / total:.0%} in the network, {outer.seconds / total:.0%} with its planes"
    )


def main():
    games = {
        "Go 9x9": (Go(9), "go(board_size=9,komi=7.5)", 1600),
        "Go 19x19": (Go(19), "go(board_size=19,komi=7.5)", 200),
        "Connect Four": (ConnectFour(), "connect_four", 1600),
    }
    for title, (game, name, simulations) in games.items():
        theirs = pyspiel.load_game(name)
        rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
        bot = pyspiel.MCTSBot(theirs, rollouts, 1.5, simulations, 1000, False, 0, False)
        race(f"{title}, rollouts", game, theirs, Rollouts(game), bot, simulations)
    game, theirs = Go(9), pyspiel.load_game(games["Go 9x9"][1])
    for simulations in (200, 1600):
        puct = mcts.SearchNode.puct_value
        bot = mcts.MCTSBot(
            theirs, 1.5, simulations, ConstantForOpenSpiel(), False, child_selection_fn=puct
        )
        race("Go 9x9, constant", game, theirs, constant(game), bot, simulations)
    network_share("float32", False)
    network_share("8 bits", True)


if __name__ == "__main__":
    main()
