from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from search.reference import TICTACTOE
from turns.small_games import (
    END,
    PIG,
    Graph,
    PaidGraph,
    SmallFour,
    example,
    expectimax,
    random_graph,
)

import plywise
from plywise import CHANCE
from plywise.errors import InputError
from plywise.games.position import Position
from plywise.planning.exact import Solver, alone


def solved(game):
    return Solver(game).rank(Position.start(game))


def test_tic_tac_toe_and_small_connect_four_are_drawn(plywise_command):
    (row,) = plywise_command("solve", TICTACTOE, "", "--agent", "exact", "--json").rows
    assert (row["state_count"], row["values"], row["value"]) == (5478, [0, 0], 0)
    solver = Solver(SmallFour())
    assert solver.rank(Position.start(SmallFour())).values.tolist() == [0, 0]
    assert solver.state_count == 161_029


def test_the_first_player_wins_pig_with_the_published_chance():
    assert (1 + solved(example(PIG)).values[0]) / 2 == pytest.approx(0.530593, abs=5e-7)


@pytest.mark.parametrize("players", [1, 2, 3, 8])
def test_games_with_no_cycle_agree_with_expectimax(players):
    for seed in range(25):
        game = random_graph(seed, players)
        assert solved(game).values == pytest.approx(expectimax(Position.start(game)), abs=1e-9)


def by_every_strategy(game):
    """The first player's best guarantee over all pairs of fixed choices. Endless play pays 0."""
    size, own = len(game.movers), [np.flatnonzero(game.movers == seat) for seat in (0, 1)]
    options = [[np.flatnonzero(game.targets[node] >= 0) for node in nodes] for nodes in own]

    def value(first, second):
        odds = game.odds.copy()
        odds[own[0], list(first)] = odds[own[1], list(second)] = 1
        steps = np.diag(1.0 * (game.movers == END))
        np.add.at(steps, (np.arange(size)[:, None], game.targets), odds)
        return np.linalg.matrix_power(steps, 2**20)[0] @ game.results[:, 0]

    return max(min(value(a, b) for b in product(*options[1])) for a in product(*options[0]))


def test_games_with_cycles_agree_with_a_search_of_every_strategy():
    for seed in range(120):
        game = random_graph(seed, 2, size=10, cycles=True)
        assert solved(game).values[0] == pytest.approx(by_every_strategy(game), abs=1e-7), seed


def test_a_cycle_cannot_hold_up_a_value_that_no_end_pays():
    """Early sweeps see the gamble's prize before its price, and waiting would keep that value."""
    nodes = [(0, [0, 1]), (CHANCE, [5, 2], [0.4, 0.6]), (1, [3]), (1, [4]), (1, [6, 2, 0])]
    for order in ([0, 1], [1, 0]):
        ranked = solved(Graph([(0, order), *nodes[1:], (END, [1]), (END, [-1])]))
        assert ranked.values[0] == 0
        assert ranked.after[:, 0] == pytest.approx([0, -0.2])


def test_a_won_game_is_not_dithered_away_and_a_lost_one_is_drawn_out():
    assert solved(Graph([(0, [0, 1, 2]), (0, [0, 2]), (END, [1])])).actions[0] == 2
    assert solved(Graph([(0, [2, 1]), (1, [2]), (END, [-1])])).actions[0] == 1


def test_with_three_players_a_tie_goes_to_the_first_move():
    ends = [(END, [-1, 1, -1]), (END, [-1, -1, 1])]
    assert solved(PaidGraph([(0, [1, 2]), *ends], 3)).values.tolist() == [-1, 1, -1]
    assert solved(PaidGraph([(0, [2, 1]), *ends], 3)).values.tolist() == [-1, -1, 1]


def test_values_that_do_not_settle_are_an_error():
    """Each would rather have the next one stop than stop, and stop than wait for the third."""
    ends = [(END, np.roll([0.5, 0.1, 0.9], seat)) for seat in range(3)]
    game = PaidGraph([*((seat, [(seat + 1) % 3, 3 + seat]) for seat in range(3)), *ends], 3)
    with pytest.raises(InputError, match="do not settle"):
        solved(game)
    with pytest.raises(InputError, match="do not settle"):
        solved(Graph([(0, [0, 1]), (END, [0])], 1, {(0, 0): 1}))


def test_a_lone_player_with_cycles_gets_the_same_from_both_solvers(monkeypatch):
    games = [random_graph(seed, 1, cycles=True) for seed in range(30)]
    values = [solved(game).values[0] for game in games]
    monkeypatch.setattr(alone, "BYTES_PER_STEP", 1e12)
    compared = 0
    for game, value in zip(games, values, strict=True):
        with suppress(InputError):  # Sweeps alone cannot show that a state costs without end.
            assert solved(game).values[0] == pytest.approx(value, abs=1e-6)
            compared += 1
    assert compared > 20


def test_a_lone_player_may_wait_for_free_or_pay_for_ever():
    assert solved(Graph([(0, [0, 1]), (END, [-3])], 1)).values[0] == 0
    trapped = Graph([(0, [1, 2]), (0, [1]), (END, [-3])], 1, {(1, 0): -1})
    assert solved(trapped).after[:, 0].tolist() == [-3, -np.inf]


def test_what_is_solved_is_kept_and_added_to():
    game = example(PIG, goal=12)
    solver, start = Solver(game), Position.start(game)
    later = start.after(0).after(5).after(1)
    early = solver.rank(later).values
    assert (count := solver.state_count) > 0
    assert solver.rank(start).values == pytest.approx(solved(game).values)
    assert solver.rank(later).values.tolist() == early.tolist()
    assert solver.state_count > count


def test_it_stops_at_its_limit_of_memory(plywise_command):
    outcome = plywise_command("solve", "connect4", "", "--agent", "exact", "--memory", 0.02)
    assert outcome.status == 2
    assert "limit of 0.02 GB" in outcome.err
    assert "plywise train" in outcome.err


def test_an_ending_of_connect_four_agrees_with_pons(plywise_command, shared_data):
    file = next((shared_data / "connect4").glob("*L3_R1*"))
    lines = [line.split() for line in file.read_text().splitlines()[:40]]
    rows = plywise_command(
        "solve", "connect4", *(m for m, _ in lines), "--agent=exact", "--json"
    ).rows
    assert [row["value"] for row in rows] == [np.sign(int(score)) for _, score in lines]


def test_exact_plays_and_reviews():
    assert (
        plywise.evaluate(TICTACTOE, "exact", against="random", opening=0, games=40).as_json()[
            "losses"
        ]
        == 0
    )
    game = plywise.make(PIG, goal=10)
    values = plywise.load(game, "exact").values(game.read("roll,6"))
    assert values[0] > values[1] > -1
