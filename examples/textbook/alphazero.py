"""AlphaGo Zero, on tic-tac-toe. Run it: python examples/textbook/alphazero.py

A network guides a tree search. The search plays better than the network does, so its own games
teach the network: the visits teach the priors, and the result teaches the value.
"""

import math
import random
from pathlib import Path

import numpy as np
import torch
from torch import nn

import plywise

TICTACTOE = f"{Path(__file__).parents[1] / 'tictactoe.py'}:TicTacToe"
SIMULATIONS, GAMES_PER_ROUND, UPDATES, BATCH_SIZE, WINDOW = 25, 20, 50, 64, 2000
NOISE, NOISE_SHARE, SAMPLED_MOVES = 1.0, 0.25, 4


class Node:
    """A position. Each of its moves has a prior P, a count N and a total value W."""

    def __init__(self, position, evaluate):
        """Expand. `evaluate` takes states, and gives priors and the value for the mover."""
        self.position, self.evaluate, self.children = position, evaluate, {}
        if position.is_over:
            self.value = position.result(position.to_play)
            return
        priors, values = evaluate(position.state[None])
        legal = np.flatnonzero(position.legal()).tolist()
        total = sum(float(priors[0, a]) for a in legal)
        self.p = {a: float(np.float32(float(priors[0, a]) / total)) for a in legal}
        self.n, self.w = dict.fromkeys(legal, 0), dict.fromkeys(legal, 0.0)
        self.value = float(values[0])

    def select(self, c):
        """PUCT: the move with the highest Q + c P √ΣN / (1 + N). A tie goes to the prior."""
        root = math.sqrt(sum(self.n.values()))

        def score(a):
            q = self.w[a] / self.n[a] if self.n[a] else 0.0
            return q + c * self.p[a] * root / (1 + self.n[a]), self.p[a]

        return max(self.p, key=score)

    def simulate(self, c=1.5):
        """Select down to a new position, expand it, and back its value up."""
        if self.position.is_over:
            return self.value
        action = self.select(c)
        if action in self.children:
            value = self.children[action].simulate(c)
        else:
            self.children[action] = Node(self.position.after(action), self.evaluate)
            value = self.children[action].value
        if self.children[action].position.to_play != self.position.to_play:
            value = -value
        self.n[action] += 1
        self.w[action] += value
        return value


def search(position, evaluate, rng):
    """Each move's share of the visits. Noise in the root's priors has it try every move."""
    root = Node(position, evaluate)
    for action, noise in zip(root.p, rng.dirichlet([NOISE] * len(root.p)), strict=True):
        root.p[action] += NOISE_SHARE * (noise - root.p[action])
    for _ in range(SIMULATIONS):
        root.simulate()
    return np.array([root.n.get(a, 0) for a in range(position.game.num_actions())]) / SIMULATIONS


def self_play(position, evaluate, rng):
    """One game, as an example for each move: what the mover saw, the visits, and their result."""
    turns = []
    while not position.is_over:
        turns.append((position, visits := search(position, evaluate, rng)))
        is_early = len(turns) <= SAMPLED_MOVES
        position = position.after(
            rng.choice(len(visits), p=visits) if is_early else visits.argmax()
        )
    return [(seen.planes(), visits, position.result(seen.to_play)) for seen, visits in turns]


def predict(network, planes):
    """The last output is the value, and the others are the priors' logits."""
    outputs = network(torch.tensor(np.array(planes)).flatten(1))
    return outputs[:, :-1].log_softmax(1), outputs[:, -1].tanh()


def loss_of(network, examples):
    """(z − v)² − π · log p"""
    planes, visits, results = zip(*examples, strict=True)
    log_priors, values = predict(network, planes)
    policy_loss = -(torch.tensor(np.array(visits)) * log_priors).sum(1)
    return ((torch.tensor(results) - values) ** 2 + policy_loss).mean()


def train(start, rounds, seed=0):
    """Yields the evaluator after each round of playing and learning."""
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # More only slow so small a network down.
    game, rng, examples = start.game, np.random.default_rng(seed), []
    inputs, outputs = math.prod(game.planes_shape()), game.num_actions() + 1
    network = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))
    optimiser = torch.optim.Adam(network.parameters(), 3e-3, weight_decay=1e-4)

    @torch.no_grad()
    def evaluate(states):
        log_priors, values = predict(network, [type(start)(game, s).planes() for s in states])
        return log_priors.exp().numpy(), values.numpy()

    for _ in range(rounds):
        for _ in range(GAMES_PER_ROUND):
            examples += self_play(start, evaluate, rng)
        del examples[:-WINDOW]
        for _ in range(UPDATES):
            optimiser.zero_grad()
            loss_of(network, random.choices(examples, k=BATCH_SIZE)).backward()
            optimiser.step()
        yield evaluate


def against_chance(position, evaluate, side):
    """The result for the network's first choice, with no search, against random moves."""
    while not position.is_over:
        priors = Node(position, evaluate).p
        mine = position.to_play == side
        position = position.after(max(priors, key=priors.get) if mine else random.choice([*priors]))
    return position.result(side)


def main(rounds=15):
    start = plywise.make(TICTACTOE).start()
    for number, evaluate in enumerate(train(start, rounds), 1):
        results = [against_chance(start, evaluate, game % 2) for game in range(100)]
        print(
            f"Round {number}: {results.count(1)} wins and {results.count(-1)} losses in 100 games"
        )
    return results


if __name__ == "__main__":
    main()
