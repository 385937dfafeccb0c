import numpy as np
import pytest
from search.reference import MANCALA, TICTACTOE, after, hashed, minimax, tictactoe
from textbook.alphazero import Node

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.games.connect4 import ConnectFour
from plywise.games.go import Go
from plywise.games.loading import load_game
from plywise.games.position import Position
from plywise.planning.search import search as search_module
from plywise.planning.search.analysis import Analysis, ranked_moves
from plywise.planning.search.evaluators import Rollouts
from plywise.planning.search.rule import Rule
from plywise.planning.search.search import Search

CLASSIC = Rule(classic=True)


def analysis_of(position, judge, rule):
    return Analysis(position, judge, Search(position.game, judge, rule))


def constant(game, value=0.0):
    ones = np.ones((1, game.num_actions()), np.float32)
    return lambda states: (ones, np.full(len(states), value, np.float32))


@pytest.mark.parametrize("game", [tictactoe(), load_game(MANCALA), ConnectFour(), Go(5)], ids=str)
def test_visits_equal_a_plain_puct_with_the_subtree_kept(game):
    search = Search(game, hashed(game), CLASSIC, simulations=2000)
    node = Node(Position.start(game), hashed(game))
    for _ in range(5):
        action = search.run(200).actions[0]
        for _ in range(200):
            node.simulate()
        edges = ranked_moves(search)
        assert {edge.action: edge.visits for edge in edges} == node.n
        assert {edge.action: edge.total for edge in edges} == pytest.approx(node.w)
        assert node.n[action] == max(node.n.values())
        search.advance(action)
        node = node.children[action]


def test_a_wary_search_plays_and_lists_first_the_best_lower_bound():
    game, surprises = Go(5), 0
    position, rule = Position.start(game), Rule(exploration=0.9, wariness=0.7)
    for _ in range(12):
        analysis = analysis_of(position, hashed(game), rule)
        action = analysis.search.run(300).actions[0]
        most = max(edge.visits for edge in analysis.moves())
        bounds = {
            edge.action: edge.value - 0.7 / edge.visits**0.5
            for edge in analysis.moves()
            if 5 * edge.visits >= most
        }
        assert action == analysis.moves()[0].action
        assert bounds[action] == pytest.approx(max(bounds.values()))
        surprises += analysis.moves()[0].visits < most
        position = position.after(action)
    assert surprises


def test_an_edge_averages_what_it_sees():
    game, values = ConnectFour(), iter([0, -0.9, 0.6, -0.3])
    only_first = np.eye(1, 7, dtype=np.float32)
    search = Search(game, lambda _: (only_first, np.float32([next(values)])), CLASSIC)
    seen = [search.run(1) and ranked_moves(search)[0].value for _ in range(3)]
    assert seen == pytest.approx([0.9, 0.75, 0.6])


def test_games_searched_together_match_each_alone():
    game = ConnectFour()
    together = Search(game, hashed(game), games=7, simulations=60)
    together.advance(np.arange(7))
    policies = together.run(np.arange(7) + 50).policies
    for column in range(7):
        alone = Search(game, hashed(game), simulations=60)
        alone.advance(column)
        assert np.array_equal(alone.run(50 + column).policies[0], policies[column])


@pytest.mark.parametrize("side", [0, 1])
def test_rollout_never_loses_at_tic_tac_toe(side):
    rules = twoplayer.open_game(TICTACTOE)
    with rules.open_player(twoplayer.Agent("rollout")) as player:

        def worst(position):
            if position.is_over:
                return position.result(side)
            if position.to_play == side:
                return worst(position.after(player.choose({0: position})[0]))
            return min(worst(position.after(a)) for a in np.flatnonzero(position.legal()))

        assert worst(Position.start(rules.game)) == 0


def test_proofs_agree_with_minimax_and_the_soonest_win_comes_first():
    game, proved = tictactoe(), 0
    for moves in ("b2 b1", "a1 a2", "a1 b2 c3", "a1 a2 b2 b1", "a1 b1 a3 c2 b2 c3"):
        position = after(Position.start(game), moves)
        analysis = analysis_of(position, hashed(game), Rule(exploration=5))
        analysis.think(1500)
        for edge in (edge for edge in analysis.moves() if edge.proof):
            assert edge.proof == minimax(position.after(edge.action)) * (1 - 2 * edge.player)
            proved += 1
    assert proved >= 5
    assert position.after(analysis.moves()[0].action).is_over


def test_an_extra_turn_in_mancala_is_valued_for_the_same_player():
    game = load_game(MANCALA)
    position = Position(game, np.array([0, 1, 0, 0, 2, 1, 19, 1, 0, 1, 3, 0, 0, 20, 0]))
    assert position.after(5).to_play == 0
    exact = {a: minimax(position.after(a)) for a in np.flatnonzero(position.legal()).tolist()}
    assert exact[5] == 1 > min(exact.values())
    analysis = analysis_of(position, Rollouts(game), Rule(exploration=3))
    analysis.think(5000)
    best = analysis.moves()[0]
    assert exact[best.action] == 1
    assert position.after(best.action).to_play == 0
    assert best.value > 0.9


@pytest.mark.parametrize("moves", ["", "C3"])
@pytest.mark.parametrize("value", [-0.9, 0.9])
@pytest.mark.parametrize("rule", [CLASSIC, Rule()])
def test_virtual_loss_spreads_a_batch_for_either_colour(moves, value, rule):
    game = Go(5)
    search = Search(game, constant(game, value), rule, width=8, simulations=100)
    search.set_position(after(Position.start(game), moves))
    search.run(8)
    assert [edge.visits for edge in ranked_moves(search)][:9] == [1] * 8 + [0]
    search.run(91)
    assert sum(edge.visits for edge in ranked_moves(search)) == 99
    assert not search.forest.edges["pending"].any()


def test_a_full_tree_goes_on_thinking_in_the_same_memory(monkeypatch):
    monkeypatch.setattr(search_module, "MEMORY", 200_000)
    game = ConnectFour()
    search = Search(game, Rollouts(game), width=4)
    search.set_position(after(Position.start(game), "4 4 5 5"))
    assert search.run(30_000).actions[0] in (2, 5)
    assert sum(edge.visits for edge in ranked_moves(search)) == 30_000
    assert search.forest.nodes.nbytes + search.forest.edges.nbytes <= 200_000


def test_the_budget_may_be_time_but_not_nothing():
    search = Search(ConnectFour(), Rollouts(ConnectFour()))
    assert search.run(seconds=0.02).actions[0] in range(7)
    assert not search.forest.edges[0, :1000]["pending"].any()
    with pytest.raises(InputError, match="number of simulations"):
        search.run()


def test_gumbel_search_halves_its_moves_and_improves_the_policy():
    game = Go(5)
    search = Search(game, constant(game), Rule(considered=8), simulations=48)
    action = search.run(48).actions[0]
    assert [edge.visits for edge in ranked_moves(search)][:9] == [14, 14, 6, 6, 2, 2, 2, 2, 0]
    assert action in [edge.action for edge in ranked_moves(search)[:2]]

    game = tictactoe()
    search = Search(game, constant(game), Rule(considered=8), simulations=16)
    search.set_position(after(Position.start(game), "a1 a2 b1 b2"))
    assert search.run(16).policies[0, 8] > 0.95


def test_gumbel_search_samples_from_the_prior_when_values_are_equal():
    priors = np.tile(np.float32([0.4, 0.3, 0.1, 0.1, 0.1, 0, 0]), (2000, 1))
    search = Search(
        ConnectFour(),
        lambda s: (priors[:1], np.zeros(len(s))),
        Rule(considered=4),
        games=2000,
        simulations=8,
    )
    result = search.run(8)
    assert np.bincount(result.actions, minlength=7) / 2000 == pytest.approx(priors[0], abs=0.03)
    assert result.policies == pytest.approx(priors, abs=1e-6)


def test_root_noise_is_a_quarter_of_the_prior():
    game, rule = ConnectFour(), CLASSIC._replace(noise=0.25, concentration=0.3)
    search = Search(game, constant(game), rule, simulations=4000)
    visits, noise = search.run(4000).policies[0], search.forest.noise[0]
    assert noise.sum() == pytest.approx(1)
    assert noise.max() > 0.3
    assert visits == pytest.approx(0.75 / 7 + 0.25 * noise, abs=0.01)


def test_temperature_samples_by_a_power_of_the_visits():
    policies = np.tile(np.float32([0.75, 0.25, 0]), (4000, 1))
    result, rng = (
        search_module.SearchResult(np.zeros(4000, int), policies, None, None),
        np.random.default_rng(0),
    )
    shares = [(result.sample(tau, rng) == 0).mean() for tau in (1, 0.5, 0)]
    assert shares == pytest.approx([0.75, 0.9, 1], abs=0.02)


def test_a_position_a_few_moves_on_keeps_its_subtree():
    game = ConnectFour()
    search, position = Search(game, hashed(game), simulations=500), Position.start(game)
    search.run(500)
    first = ranked_moves(search)[0]
    second = ranked_moves(search, first.node)[0]
    search.set_position(position.after(first.action).after(second.action))
    assert sum(edge.visits for edge in ranked_moves(search)) == second.visits - 1
    search.set_position(position)
    assert ranked_moves(search) == []


@pytest.mark.parametrize("rule", [CLASSIC, Rule()])
def test_stepping_shows_each_phase_of_a_simulation(rule):
    game = ConnectFour()
    analysis = analysis_of(after(Position.start(game), "4 4 5"), hashed(game), rule)
    assert len(analysis.step().expanded) == 7
    steps = [analysis.step() for _ in range(300)]
    for step in steps:
        assert step.leaf.moves[3:] == tuple(level.taken.action for level in step.path)
        for choices, taken, *_ in step.path:
            (before,) = (edge for edge in choices if edge.action == taken.action)
            gain = step.value if taken.player == step.leaf.to_play else -step.value
            assert (taken.visits, taken.total) == pytest.approx(
                (before.visits + 1, before.total + gain)
            )
        if not step.exact:
            assert step.value == pytest.approx(hashed(game)(step.leaf.state[None])[1][0])
            assert sum(edge.prior for edge in step.expanded) == pytest.approx(1)
    assert any(step.exact for step in steps)
    assert analysis.simulations == 300


def test_a_nan_from_the_evaluator_is_an_error():
    with pytest.raises(FloatingPointError):
        Search(ConnectFour(), constant(ConnectFour(), np.nan)).run(5)
