from contextlib import closing

import numpy as np
import pytest
from pettingzoo.test import api_test
from scipy import ndimage, signal
from search.reference import FINISHED, MANCALA, after, gnugo, go_position

from plywise.envs.twoplayer import TwoPlayerEnv
from plywise.errors import InputError
from plywise.games.checking import check_game
from plywise.games.connect4 import ConnectFour
from plywise.games.go import Go
from plywise.games.go.planes import LIBERTIES, STONES
from plywise.games.go.positions import chains, count, handicap_points, stones_of, vertex, with_turn
from plywise.games.loading import load_game
from plywise.games.position import Position
from plywise.gtp.client import GtpPlayer


def random_game(game, seed, longest=10_000):
    """Go passes only when it must, so that boards fill up and positions recur."""
    position, rng = Position.start(game), np.random.default_rng(seed)
    while not position.is_over and len(position.moves) < longest:
        moves = np.flatnonzero(position.legal())
        position = position.after(
            rng.choice(moves[:-1] if moves[-1] > 7 and len(moves) > 1 else moves)
        )
        yield position


@pytest.mark.parametrize(("size", "games"), [(5, 30), (6, 6), (9, 3), (13, 1), (19, 1)])
def test_legal_moves_and_stones_agree_with_gnu_go(size, games):
    game = Go(size)
    with closing(GtpPlayer(gnugo())) as referee:

        def points(command):
            return sorted(vertex(game, name) for name in referee.ask(command).split())

        referee.ask(f"boardsize {size}")
        for seed in range(games):
            referee.ask("clear_board")
            for position in random_game(game, seed, longest=480):
                referee.ask(f"play {'wb'[position.to_play]} {game.move_name(position.moves[-1])}")
                for colour, name in enumerate("bw"):
                    own = np.flatnonzero(stones_of(position) == colour).tolist()
                    assert own == points(f"list_stones {name}")
                if not position.is_over:
                    legal = np.flatnonzero(position.legal()[:-1]).tolist()
                    assert legal == points(f"all_legal {'bw'[position.to_play]}")


def test_handicap_points_agree_with_gnu_go():
    with closing(GtpPlayer(gnugo())) as referee:
        for size in range(7, 20):
            for stones in range(2, 10 if size % 2 and size > 7 else 5):
                referee.ask(f"boardsize {size}")
                theirs = referee.ask(f"fixed_handicap {stones}").split()
                assert set(map(Go(size).move_name, handicap_points(size, stones))) == set(theirs)


def test_superko_counts_a_position_made_by_setup_stones():
    rows = ["."] * 3 + ["O O", ". O", "X O", ". X", "X", "."]
    diagram = " ".join(row + " ." * (9 - len(row.split())) for row in rows)
    position = after(go_position(diagram), "A5 A3")
    assert stones_of(position)[vertex(Go(), "A4")] == 2
    with pytest.raises(InputError, match="not legal"):
        position.action_named("A4")
    assert after(position, "J9 J1").action_named("A4") == vertex(Go(), "A4")


def test_suicide_is_illegal_for_one_stone_or_several():
    position = go_position(". O . O X  O . . O .  . . . . O  . . . . .  . . . . .")
    assert not position.legal()[[0, 9]].any()


def test_area_scoring_and_the_cap_on_moves():
    position = go_position(FINISHED)
    assert count(position).lead == (45 - 9 + 1) - (36 - 9 + 1) - 7.5
    assert after(position, "pass pass").result(0) == 1
    assert after(go_position(FINISHED, komi=9), "pass pass").result(0) == 0
    assert max(len(list(random_game(Go(5), seed))) for seed in range(5)) == 75


def test_liberty_planes_match_a_count_by_flood_fill():
    for position in random_game(Go(7), 1, longest=100):
        grid, planes = stones_of(position).reshape(7, 7), position.planes()
        expected = np.zeros((3, 7, 7))
        for colour in (0, 1):
            labels, chains = ndimage.label(grid == colour)
            for chain in (labels == label for label in range(1, chains + 1)):
                liberties = (ndimage.binary_dilation(chain) & (grid == 2)).sum()
                expected[liberties - 1 : liberties, chain] = 1
        assert np.array_equal(planes[LIBERTIES:][:3], expected)
        assert np.array_equal(planes[STONES], grid == position.to_play)


def test_connect_four_matches_a_plain_grid():
    lines = [np.ones((1, 4)), np.ones((4, 1)), np.eye(4), np.eye(4)[::-1]]
    for seed in range(60):
        grid = np.full((6, 7), ".")
        for position in random_game(ConnectFour(), seed):
            column, mark = position.moves[-1], "OX"[position.to_play]
            grid[np.flatnonzero(grid[:, column] == ".")[-1], column] = mark
            won = any(signal.convolve2d(grid == mark, line).max() == 4 for line in lines)
            assert position.game.rows(position.state) == ["".join(row) for row in grid]
            assert position.game.outcome(position.state) == (won or "." not in grid, -won)
            assert position.is_over or np.array_equal(position.legal(), grid[0] == ".")


def plain_prospects(grid, mark, rows):
    """The six planes of one side, from a list of all the lines. Row 0 is the top."""
    cells, other = np.arange(42).reshape(6, 7), "XO"[mark == "X"]
    runs = [*cells, *cells.T, *(g.diagonal(k) for g in (cells, cells[::-1]) for k in range(-2, 4))]
    lines = [run[at : at + 4] for run in runs for at in range(len(run) - 3)]

    def on_lines(room, discs, least):
        chosen = [
            line for line in lines if room.flat[line].all() and discs.flat[line].sum() >= least
        ]
        return np.isin(cells, chosen)

    own, empty = grid == mark, grid == "."
    threats, theirs = (on_lines(empty | (grid == m), grid == m, 3) & empty for m in (mark, other))
    roofs = theirs & (threats | ~rows)
    free = empty & (roofs[::-1].cumsum(axis=0)[::-1] - roofs == 0)
    parts = (on_lines(own | free & part, own, 0) for part in (rows, ~rows))
    return [own, threats, on_lines(own | free, own, 0), on_lines(own | free, own, 2) & free, *parts]


def test_connect_fours_planes_match_a_list_of_its_lines():
    for position in (p for seed in range(6) for p in random_game(ConnectFour(), seed)):
        grid, mover = (
            np.array(list(map(list, position.game.rows(position.state)))),
            position.to_play,
        )
        rows = np.indices((6, 7))[0] % 2 != mover
        sides = plain_prospects(grid, "XO"[mover], rows), plain_prospects(grid, "OX"[mover], ~rows)
        assert np.array_equal(position.planes()[:13], [*sides[0], *sides[1], rows])


@pytest.mark.parametrize("game", [Go(5), ConnectFour()], ids=str)
def test_the_shipped_games_pass_the_users_check(game):
    assert "symmetries" in check_game(game, "game", games=8).extras


@pytest.mark.filterwarnings("ignore:(Observation|Agent's|The observation|Action mask)")
@pytest.mark.parametrize("game", [Go(5), ConnectFour(), load_game(MANCALA)], ids=str)
def test_pettingzoo_api(game):
    api_test(TwoPlayerEnv(game), num_cycles=200)


def test_pettingzoo_rewards_a_win_and_punishes_an_illegal_move():
    env = TwoPlayerEnv(ConnectFour())
    for moves, first in (([0, 1, 0, 1, 0, 1, 0], 1), ([0] * 7, -1)):
        env.reset()
        for move in moves:
            env.step(move)
        assert env.rewards == {"player_0": first, "player_1": -first}
        assert all(env.terminations.values())


def plainly_caught(position, point, attackers_turn, depth=0):
    """A ladder by the real rules, with every legal capture or extension as a way out."""
    stones, size = stones_of(position), position.game.size
    if stones[point] == 2:
        return True
    chain = chains(position) == chains(position)[point]
    around = ndimage.binary_dilation(chain.reshape(size, size)).ravel()
    liberties, runner = np.flatnonzero(around & (stones == 2)), stones[point]
    position = with_turn(position, runner ^ attackers_turn)
    if len(liberties) != 1 + attackers_turn:
        return len(liberties) == 1
    moves = np.flatnonzero(position.legal()[:-1])
    after = {move: position.after(move) for move in moves}
    if attackers_turn:
        return any(plainly_caught(after[m], point, False) for m in liberties if m in after)
    ways = [m for m in moves if m in liberties or (stones_of(after[m]) != stones)[around].any()]
    return all(plainly_caught(after[move], point, True) for move in ways)


def test_ladders_agree_with_a_plain_reading_by_the_real_rules():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(40):
        position = Position.start(Go(7))
        for _ in range(rng.integers(12, 26)):
            position = position.after(rng.choice(position.options()[:-1]))
        planes = position.planes().reshape(-1, 49)
        for point in np.flatnonzero(planes[2] + planes[3]):
            expected = plainly_caught(position, point, bool(planes[3, point]))
            verdicts.append((expected, bool(planes[16:18, point].any())))
    # They differ only over a ko, which the planes take as an escape.
    assert sum(plain != seen for plain, seen in verdicts) <= 0.02 * len(verdicts)
    assert 50 < sum(seen for _, seen in verdicts) < len(verdicts) - 50


@pytest.mark.parametrize(("breaker", "is_caught"), [("A19", True), ("Q16", False)])
def test_a_ladder_is_read_across_the_whole_board(breaker, is_caught):
    position = after(Position.start(Go(19)), f"C4 D4 D3 {breaker} E3 pass D5")
    assert position.planes()[16, 15, 3] == is_caught
