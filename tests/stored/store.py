"""Stores a tiny run from each trainer, and what its agent answers.

Run `python tests/stored/store.py` once for each new format version. Once a version is released,
its folder never changes.
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import softmax

import plywise
from plywise.catalog import blockblast, snake, twoplayer
from plywise.catalog.training import Budget, Resources, train
from plywise.catalog.twoplayer.networks import fitted
from plywise.formats import runs
from plywise.formats.qweights import q_function
from plywise.formats.weights import read_weights
from plywise.games.snake import Boards
from plywise.games.twoplayer import all_symmetries
from plywise.inference.model import Model
from plywise.learning.selfplay.settings import NetworkSettings
from plywise.planning.blockblast.value import log_costs
from plywise.planning.snake import YARDSTICKS

Q = {"envs": 2, "replay_size": 32, "batch_size": 8, "update_every": 8, "updates": 1}
Q |= {"network": {"hidden_layers": [4]}}
SELF_PLAY = {"network": {"blocks": 2, "channels": 4}, "search": {"simulations": 4}}
SELF_PLAY |= {"learner": {"batch": 8}}
RUNS = {
    "snake": {**Q, "size": 6},
    "gym:CartPole-v1": Q,
    "maze": {"game": {"size": 5}},
    "blockblast": {"hidden_layers": [8, 8], "hands_per_episode": 8, "batch_size": 32},
    "go": {**SELF_PLAY, "game": {"size": 5}},
    "connect4": SELF_PLAY,
}
MOVES = {"go": "A2,A1,C3,B2,B3,D4,C2", "connect4": "445366217"}


def two_player_answer(model, position):
    """The priors and the value, in the symmetry that the seed 0 picks."""
    cells, actions = all_symmetries(position.game)
    symmetry, planes = np.random.default_rng(0).integers(len(cells)), position.planes()
    board = planes.reshape(len(planes), -1).T[cells[symmetry]].reshape(1, *planes.shape[1:], -1)
    out = model(board.copy())
    return np.append(softmax(out.policy[0])[actions[symmetry].argsort()], np.tanh(out.value))


def answers(game, path):
    """Numbers that would change if the features or the network were read in another way."""
    if game == "snake":
        agent = snake.load_learned(str(path))
        boards = Boards([1], agent.size, agent.observation)
        for _ in range(150):
            boards.step(YARDSTICKS["cycle"].moves(boards))
        return agent.values(boards)
    if game == "maze":
        maze = plywise.make("maze", size=5, maze_seed=0)
        return plywise.load(maze, path).values(maze.start())
    if game == "blockblast":
        return log_costs(blockblast.load_agent(str(path))(0).value, np.array([0, 0x7F3C00180E81]))
    if game in MOVES:
        rules = twoplayer.open_game(game).as_learned_by([str(path)])
        weights, position = (
            read_weights(path, game),
            twoplayer.read_moves(rules.game, MOVES[game]).end,
        )
        network = NetworkSettings(**weights.config["network"]).network_for(rules.game)
        return two_player_answer(Model(network, fitted(weights, network), quantise=False), position)
    return q_function(read_weights(path, game), path, [4], 2)(np.float32([[0.1, -0.2, 0.3, 0.4]]))


if __name__ == "__main__":
    for game, settings in RUNS.items():
        out = Path(__file__).parent / f"format-{runs.FORMAT_VERSION}" / game.split(":")[0]
        budget = Budget(episodes=17 if game == "blockblast" else 3)
        train(game, None, budget, out, overrides=settings, resources=Resources(1))
        (out / "answers.json").write_text(json.dumps(answers(game, out).tolist()) + "\n")
        for name in (runs.CURVES, runs.LOCK):
            (out / name).unlink(missing_ok=True)
