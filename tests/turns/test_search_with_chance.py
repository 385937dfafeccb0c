import numpy as np
import pytest
from turns.small_games import END, PIG, Graph, example, expectimax, random_graph

from plywise import CHANCE
from plywise.games.position import Position
from plywise.planning.exact import Solver
from plywise.planning.search import search as search_module
from plywise.planning.search.analysis import Analysis
from plywise.planning.search.evaluators import Rollouts
from plywise.planning.search.rule import Rule
from plywise.planning.search.search import Search


def analysed(position, evaluator, simulations, width=1, rule=Rule(exploration=3)):  # noqa: B008
    analysis = Analysis(position, evaluator, Search(position.game, evaluator, rule, width=width))
    analysis.think(simulations)
    return analysis


class Blind:
    """Values only, and all 0."""

    def __init__(self, afterstates):
        self.afterstates = afterstates

    def __call__(self, states):
        return np.ones((1, 3), np.float32), np.zeros(len(states), np.float32)


@pytest.mark.parametrize("width", [1, 8])
@pytest.mark.parametrize(("players", "scale"), [(1, 1e-6), (1, 1e6), (2, 1), (4, 1)])
def test_rollouts_converge_on_expectimax(players, scale, width):
    errors = []
    for seed in range(12):
        start = Position.start(random_graph(seed, players, scale=scale))
        found = analysed(start, Rollouts(start.game), 30_000, width).values
        errors.append(abs(found - expectimax(start))[start.to_play] / scale)
    assert np.median(errors) < 0.02
    assert max(errors) < 0.15


@pytest.mark.parametrize("afterstates", [False, True])
def test_looking_ahead_backs_up_the_best_move_and_the_true_odds(afterstates):
    errors = []
    for seed in range(12):
        start = Position.start(random_graph(seed, 1, scale=100))
        errors.append(abs(analysed(start, Blind(afterstates), 20_000).value - expectimax(start)[0]))
    assert np.median(errors) < 1e-3


def test_a_chance_node_has_no_luck_left_once_each_event_is_seen():
    game = Graph([(CHANCE, [1, 2, 3], [0.2, 0.3, 0.5]), (END, [1]), (END, [-1]), (END, [0.5])])
    assert analysed(Position.start(game), Rollouts(game), 11).values == pytest.approx([0.15, -0.15])


def test_a_first_draw_is_fair():
    game = Graph([(CHANCE, [1, 2], [0.1, 0.9]), (END, [1]), (END, [0])])
    values = Search(game, Rollouts(game), games=4000, simulations=1).run(1).all_values
    assert values.mean() == pytest.approx(0.1, abs=0.015)


def test_the_search_cannot_see_an_event_before_it_happens():
    """Calling a coin would win every time if it could, and a sure quarter beats a guess."""
    calls = [(CHANCE, ends, [0.5, 0.5]) for ends in ([4, 5], [5, 4])]
    game = Graph([(0, [1, 2, 3]), *calls, (END, [0.25]), (END, [1]), (END, [-1])])
    assert set(Search(game, Rollouts(game), games=50, simulations=60).run(60).actions) == {2}


@pytest.mark.parametrize("memory", [None, 20_000])
def test_pig_is_played_as_the_exact_values_say_even_in_a_full_tree(monkeypatch, memory):
    monkeypatch.setattr(search_module, "MEMORY", memory or search_module.MEMORY)
    game = example(PIG, goal=20)
    solver = Solver(game)
    for state in ([0, 0, 3, 0, 0], [0, 18, 12, 0, 0], [15, 2, 2, 1, 0]):
        position = Position(game, np.array(state, np.int32))
        analysis = analysed(position, Rollouts(game), 20_000, 8)
        assert analysis.moves()[0].action == solver.rank(position).actions[0]
        assert analysis.simulations == 20_000


def test_a_subtree_is_kept_through_an_event():
    game = example(PIG, goal=20)
    search, start = Search(game, Rollouts(game), simulations=600), Position.start(game)
    search.run(600)
    search.set_position(start.after(0).after(3))
    assert 50 < search.forest.nodes[0, 0]["visits"] < 110
