"""The agent `best` under the uniform dealer: its survival, time, score and stated risk.

python benchmarks/blockblast_agent.py survival [--agent RUN] [--deaths 100]
python benchmarks/blockblast_agent.py score [--games 100]
python benchmarks/blockblast_agent.py risk --games 6000
"""

import argparse
import time
from itertools import pairwise

import timing  # isort: skip
import numpy as np
from plain_enumeration import most_lines
from scipy.stats import chi2

from plywise.arena import evaluate
from plywise.arena.blockblast import MEASURES
from plywise.arena.report import game_seeds
from plywise.catalog.blockblast import Setup, contestant, load_agent
from plywise.games.blockblast import Dealer, Game, Rules
from plywise.games.blockblast.board import can_place_all
from plywise.games.blockblast.pieces import STANDARD
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.risk import death_risk

RULES = Rules(Dealer.UNIFORM)
TIMED_HANDS = 5000


def hands_of(agent, seed):
    """The position at the start of each hand. The last one is the death."""
    game = Game(RULES, seed)
    while True:
        yield (position := game.position)
        moves = agent(position)
        if len(moves) < 3:
            return
        for move in moves:
            game.advance(move)


def survival(options):
    agent, hands, timed = load_agent(options.agent, Setup(RULES))(0), 0, []
    for deaths, seed in enumerate(game_seeds(options.seed, options.deaths), 1):
        positions = list(hands_of(agent, seed))
        hands += len(positions) - 1
        timed += positions[: TIMED_HANDS - len(timed)]
        if deaths % 10 == 0 or deaths == options.deaths:
            low, high = 2 * hands / chi2.ppf([0.975, 0.025], 2 * deaths)
            print(f"{deaths} deaths: {hands / deaths:,.0f} hands each ({low:,.0f} to {high:,.0f})")
    rivals = {
        "best": lambda: [agent(position) for position in timed],
        "plain": lambda: [most_lines(board, hand) for board, hand, _ in timed],
    }
    ours, plain = (1e3 * t / len(timed) for t in timing.side_by_side(rivals, 1).values())
    print(f"per hand: best {ours:.3f} ms, plain enumeration {plain:.3f} ms, {ours / plain:.1f}×")


def score(options):
    setup = Setup(RULES, Goal.SCORE)
    report = evaluate("", contestant(options.agent, setup), MEASURES, options.games, options.seed)
    for key, (value, (low, high)) in report.estimates.items():
        print(f"{key}: {value:,.0f} ({low:,.0f} to {high:,.0f})")


def risk(options):
    """The risk that `solve` states after a plan, against what the next hand then does.

    The agent seldom meets a risky board, so each game starts from a cluttered one.
    """
    agent, rng, rows = load_agent(options.agent, Setup(RULES))(0), np.random.default_rng(0), []
    for seed in game_seeds(options.seed, options.games):
        game = Game(RULES, seed)
        while not game.over and game.totals["hands"] < 2:
            game.advance(rng.choice(np.fromiter(game.position.legal_moves(), object)))
        for hand in range(4 * (not game.over)):
            stated, moves = death_risk(game.position.board, STANDARD), agent(game.position)
            assert (len(moves) == 3) == can_place_all(*game.position[:2])
            rows += [(stated, len(moves) < 3)] * (hand > 0)
            if len(moves) < 3:
                break
            for move in moves:
                game.advance(move)
    stated, died = np.array(rows).T
    for low, high in pairwise((0, 0.001, 0.01, 0.1, 1.01)):
        band = (low <= stated) & (stated < high)
        expected, found = stated[band].sum(), died[band].sum()
        print(f"risk {low} to {high}: {band.sum()} hands, {expected:.1f} due, {found:.0f} deaths")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (survival, score, risk)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--agent", default="best")
    parser.add_argument("--deaths", type=int, default=100)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)
    print(f"({time.process_time():.0f} s of processor time)")
