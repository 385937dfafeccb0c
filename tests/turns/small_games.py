"""Games that are given as graphs, and plain answers to test against."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plywise import CHANCE
from plywise.games.loading import load_game
from plywise.games.position import Position

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG, RACE = f"{EXAMPLES / 'pig.py'}:Pig", f"{EXAMPLES / 'race.py'}:Race"
TWENTY48, OTHELLO = f"{EXAMPLES / 'twenty48.py'}:Twenty48", f"{EXAMPLES / 'othello.py'}:Othello"
DRAFT = f"{Path(__file__).parent / 'othello_draft.py'}:Othello"
END, WIDTH = -2, 3


class Graph:
    """`nodes` has (mover, [targets]), (CHANCE, [targets], [chances]) or (END, [payoffs]).

    `rewards` maps (node, step) to a lone player's reward.
    """

    def __init__(self, nodes, players=2, rewards=()):
        self.players, self.movers = players, np.array([node[0] for node in nodes])
        self.targets = np.full((len(nodes), WIDTH), -1)
        self.odds, self.rewards = np.zeros((2, len(nodes), WIDTH))
        self.results = np.zeros((len(nodes), players))
        for number, (mover, first, *more) in enumerate(nodes):
            (self.results if mover == END else self.targets)[number, : len(first)] = first
            self.odds[number, : len(first) * len(more)] = more[0] if more else ()
        for place, reward in dict(rewards).items():
            self.rewards[place] = reward

    def num_players(self):
        return self.players

    def num_actions(self):
        return WIDTH

    def num_events(self):
        return WIDTH

    def initial(self):
        return [0]

    def to_play(self, state):
        return 0 if self.movers[state[0]] == END else self.movers[state[0]]

    def legal(self, state, out):
        for step in range(WIDTH):
            out[step] = self.targets[state[0], step] >= 0

    def chances(self, state, out):
        for step in range(WIDTH):
            out[step] = self.odds[state[0], step]

    def step(self, state, action):
        reward, state[0] = self.rewards[state[0], action], self.targets[state[0], action]
        return reward

    def outcome(self, state):
        return self.movers[state[0]] == END, self.results[state[0], 0]

    def planes_shape(self):
        return len(self.movers), 1, 1

    def observe(self, state, out):
        out[state[0], 0, 0] = 1

    def move_name(self, action):
        return "abc"[action]

    def draw(self, state):
        return str(state[0])


class PaidGraph(Graph):
    def payoffs(self, state, out):
        for player in range(self.players):
            out[player] = self.results[state[0], player]


def random_graph(seed, players, size=14, cycles=False, scale=1.0):
    rng, nodes = np.random.default_rng(seed), []
    for number in range(size):
        if number >= size - 4:
            nodes.append((END, rng.uniform(-1, 1, players).round(2) * scale))
            continue
        targets = rng.integers(0 if cycles else number + 1, size, rng.integers(2, WIDTH + 1))
        if number and rng.random() < 0.35:
            nodes.append((CHANCE, targets, rng.dirichlet(np.full(len(targets), 3))))
        else:
            nodes.append((rng.integers(players), targets))
    places = [(node, step) for node in range(size) for step in range(WIDTH)] * (players == 1)
    rewards = {place: scale * rng.uniform(-1, 1 - cycles) for place in places}
    return (PaidGraph if players > 2 else Graph)(nodes, players, rewards)


class SmallFour(NamedTuple):
    """Connect Four on 4×4."""

    def num_actions(self):
        return 4

    def initial(self):
        return np.zeros(17, np.int8)

    def to_play(self, state):
        return state[16] % 2

    def legal(self, state, out):
        for column in range(4):
            out[column] = state[12 + column] == 0

    def step(self, state, action):
        while state[action]:
            action += 4
        state[action] = 1 + state[16] % 2
        state[16] += 1

    def outcome(self, state):
        for cell, step in (
            (0, 1),
            (4, 1),
            (8, 1),
            (12, 1),
            (0, 4),
            (1, 4),
            (2, 4),
            (3, 4),
            (0, 5),
            (3, 3),
        ):
            if (
                0
                != state[cell]
                == state[cell + step]
                == state[cell + 2 * step]
                == state[cell + 3 * step]
            ):
                return True, -1.0
        return state[16] == 16, 0.0

    def planes_shape(self):
        return 1, 4, 4

    def observe(self, state, out):
        for cell in range(16):
            out[0, cell // 4, cell % 4] = state[cell]

    def move_name(self, action):
        return str(action + 1)

    def draw(self, state):
        return str(state[:16].reshape(4, 4)[::-1])


def expectimax(position):
    """Each player's value in a game with no cycle, straight from the definition."""

    @cache
    def solve(key):
        here = Position(position.game, np.array(key))
        if here.is_over:
            return here.payoffs()
        after = [here.after(option) for option in here.options()]
        values = np.array([each.score + solve(tuple(each.state)) for each in after])
        if here.is_chance:
            return here.chances()[here.options()] @ values
        return values[values[:, here.to_play].argmax()]

    return solve(tuple(position.state))


def example(name, **settings):
    return load_game(name, settings)
