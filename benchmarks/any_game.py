"""Users' games against OpenSpiel, on one thread: dice, exact values, and plain Python."""

import sys
from pathlib import Path

from timing import side_by_side

# isort: split
import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts, value_iteration

from plywise.catalog import twoplayer
from plywise.catalog.twoplayer.agents import new_search
from plywise.games.loading import load_game
from plywise.games.position import Position
from plywise.planning.exact import Solver
from plywise.planning.search.evaluators import Rollouts

ROOT = Path(__file__).parents[1]
PIG, DRAFT = f"{ROOT}/examples/pig.py:Pig", f"{ROOT}/tests/turns/othello_draft.py:Othello"


class PythonState:
    """What OpenSpiel's Python search asks of a state, over the same rules and nothing more."""

    def __init__(self, rules, state):
        self.rules, self.state = rules, state

    def clone(self):
        return PythonState(self.rules, self.state.copy())

    def current_player(self):
        return int(self.rules.to_play(self.state))

    def is_chance_node(self):
        return False

    def is_terminal(self):
        return self.rules.outcome(self.state)[0]

    def legal_actions(self, player=None):
        self.rules.legal(self.state, mask := np.zeros(self.rules.num_actions(), bool))
        return np.flatnonzero(mask).tolist()

    def apply_action(self, action):
        self.rules.step(self.state, int(action))

    def returns(self):
        return Position(self.rules, self.state).payoffs()


def race(title, ours, theirs, amount=None, rounds=5):
    ours()
    times = side_by_side({"Plywise": ours, "OpenSpiel": theirs}, rounds=rounds)
    shown = (
        f"{name} {amount / seconds:,.0f} a second" if amount else f"{name} {seconds:.3g} s"
        for name, seconds in times.items()
    )
    print(f"{title}: {', '.join(shown)}; {times['OpenSpiel'] / times['Plywise']:.2f}x", flush=True)


def searching(positions, simulations):
    """Each side builds its searcher once, and starts each position from an empty tree."""
    game, agent = positions[0].game, twoplayer.Agent("rollout", simulations)
    search = new_search(game, agent, Rollouts(game), room=simulations)

    def run():
        for position in positions:
            search.set_position(position, moves=position.legal())
            search.run(simulations)

    return run


def pig_search(simulations):
    theirs, positions, states = pyspiel.load_game("pig"), [], []
    position, state = Position.start(load_game(PIG)), theirs.new_initial_state()
    for action in (0, 5, 0, 3, 0, 4, 1, 0, 2):
        if not position.is_chance:
            positions.append(position)
            states.append(state.clone())
        position = position.after(action)
        state.apply_action(action)
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(theirs, rollouts, 1.5, simulations, 1000, False, 0, False)
    ours, total = searching(positions, simulations), len(states) * simulations
    race(
        f"Pig, {simulations:,} rollouts against C++",
        ours,
        lambda: list(map(bot.step, states)),
        total,
    )


def pig_values(goal=30):
    sys.setrecursionlimit(100_000)
    game, theirs, found = (
        load_game(PIG, {"goal": goal}),
        pyspiel.load_game(f"pig(winscore={goal})"),
        {},
    )

    def ours():
        found["Plywise"] = Solver(game).rank(Position.start(game)).values[0]

    def peer():
        values = value_iteration.value_iteration(theirs, -1, 1e-6, cyclic_game=True)
        found["OpenSpiel"] = values[str(theirs.new_initial_state())]

    race(f"Pig to {goal}, solved", ours, peer, rounds=2)
    print("  the first player's value:", ", ".join(f"{k} {v:.6f}" for k, v in found.items()))


def plain_python(simulations=400):
    position = Position.start(load_game(DRAFT))
    rollouts = mcts.RandomRolloutEvaluator(1, np.random.RandomState(0))
    # It reads only the kind of game from this one.
    bot = mcts.MCTSBot(pyspiel.load_game("othello"), 1.5, simulations, rollouts, solve=False)
    state = PythonState(position.game, position.state)
    ours = searching([position], simulations)
    race("Othello in plain Python", ours, lambda: bot.mcts_search(state), simulations, 3)


if __name__ == "__main__":
    pig_search(1_600)
    pig_search(20_000)
    pig_values()
    plain_python()
