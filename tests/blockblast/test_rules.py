from collections import Counter

import numpy as np
import pytest
from blockblast import reference
from blockblast.reference import cells, generated_positions, hand_cells, shape

from plywise.errors import InputError
from plywise.games.blockblast import PIECES, Combo, Dealer, Game, Move, Points, Puzzle, Rules
from plywise.games.blockblast.board import can_place_all
from plywise.games.blockblast.game import ILLEGAL, is_over, step
from plywise.games.blockblast.pieces import STANDARD, piece_set, piece_word

DOT, BIG = shape("#"), shape("###/###/###")


def rows_but_last_column(count):
    board = np.zeros((8, 8), bool)
    board[:count, :7] = True
    return board


def test_the_41_pieces_are_closed_under_turning_and_mirroring():
    shapes = {cells(piece) for piece in PIECES}
    assert len(PIECES) == len(shapes) == 41
    assert {cells(np.rot90(p)) for p in PIECES} == {cells(p[::-1]) for p in PIECES} == shapes


def test_every_move_matches_the_plain_rules():
    for board, hand in generated_positions(150, seed=0):
        position = Puzzle.from_arrays(board, hand)
        expected = {
            (slot, *at): (after, lines)
            for slot, piece in enumerate(hand_cells(hand))
            for at, after, lines in (reference.placements(cells(board), piece) if piece else ())
        }
        assert position.legal_moves() == list(expected)
        for move, outcome in expected.items():
            played = position.play(move)
            assert (cells(played.after.board), played.lines) == outcome


def test_crossing_lines_clear_together():
    board = np.zeros((8, 8), bool)
    board[0, 1:] = board[1:, 0] = True
    played = Puzzle.from_arrays(board, [DOT, None, None]).play((0, 0, 0))
    assert (played.lines, played.after.board, played.points) == (2, 0, 1 + 20 + 300)


def test_a_piece_that_fits_only_after_a_clear_is_playable():
    board = np.indices((8, 8)).sum(0) % 2 == 0
    board[:3] = rows_but_last_column(3)[:3]
    game = Game()
    start = Puzzle.from_arrays(board, [BIG, shape("#/#/#"), None])
    game.state[:4] = start.board, *start.hand
    assert {move.slot for move in game.position.legal_moves()} == {1}
    assert game.play((1, 0, 7)).lines == 3
    assert not game.over
    game.play((0, 0, 0))
    assert game.totals["hands"] == 1


@pytest.mark.parametrize(
    ("lines", "base"), [(1, 10), (2, 20), (3, 60), (4, 120), (5, 200), (6, 300), (7, 300)]
)
def test_points_for_a_clear(lines, base):
    board = rows_but_last_column(lines)
    board[7, 0], board[:lines, 0] = lines < 7, True
    board[7, 1] = False
    position = Puzzle.from_arrays(board, [np.ones((lines, 1)), DOT, DOT]).with_combo(4)
    played = position.play((0, 0, 7))
    assert played.lines == lines
    assert played.points == lines + 5 * base + 300 * (played.after.board == 0)
    assert played.after.combo == Combo(5, 3 + 2)


def test_the_combo_is_lost_when_its_counter_runs_out():
    position = Puzzle.from_arrays(np.zeros((8, 8)), [DOT] * 3).with_combo(7)
    steps = position.replay([Move(slot, 0, slot) for slot in range(3)], Points(per_cell=5))
    assert [played.after.combo for played in steps] == [(7, 2), (7, 1), (0, 0)]
    assert [played.points for played in steps] == [5, 5, 5]


def test_a_game_keeps_the_totals_of_its_steps():
    game, rng, steps = Game(seed=3), np.random.default_rng(0), []
    while not game.over:
        moves = game.position.legal_moves()
        steps.append(game.play(moves[rng.integers(min(2, len(moves)))]))
        assert game.position.board == steps[-1].after.board
        assert game.position.combo == steps[-1].after.combo
    assert not game.position.legal_moves()
    assert game.totals == {
        "score": sum(played.points for played in steps),
        "lines": sum(played.lines for played in steps),
        "hands": len(steps) // 3,
        "moves": len(steps),
    }


@pytest.mark.parametrize("move", [(0, 7, 7), (1, 0, 0), (3, 0, 0), (0, -1, 0), (0, 0, 8)])
def test_an_illegal_move_is_refused(move):
    with pytest.raises(InputError):
        Puzzle.from_arrays(np.zeros((8, 8)), [BIG, None, DOT]).play(move)


def test_an_illegal_action_changes_nothing():
    game = Game(Rules(families=("##/##",)))
    before = game.state.copy()
    assert [step(game.rules.table, game.state, a) for a in (-1, 63, 192)] == [ILLEGAL] * 3
    assert (game.state == before).all()


def test_the_uniform_dealer_draws_a_family_and_then_an_orientation():
    rules = Rules(Dealer.UNIFORM)
    dealt = Counter(word for seed in range(6000) for word in Game(rules, seed).position.hand)
    assert len(dealt) == 41
    for text, chance in [
        ("#", 1 / 15),
        ("###/###/###", 1 / 15),
        ("##", 1 / 30),
        ("###/#..", 1 / 120),
    ]:
        expected = 18000 * chance
        assert abs(dealt[piece_word(shape(text))] - expected) < 4 * expected**0.5
    assert STANDARD.chances.sum() == pytest.approx(1)


def test_only_the_uniform_dealer_deals_hands_that_cannot_be_placed():
    placeable = {dealer: [] for dealer in Dealer}
    for dealer, seed in ((dealer, seed) for dealer in Dealer for seed in range(40)):
        game = Game(Rules(dealer), seed)
        while True:
            if game.position.pieces_left == 3:
                placeable[dealer].append(can_place_all(*game.position[:2]))
            if game.over:
                break
            game.play(game.position.legal_moves()[-1])
    assert all(placeable[Dealer.PLAYABLE])
    assert not all(placeable[Dealer.UNIFORM])


def test_redraws_end_when_no_hand_can_be_placed():
    game = Game(Rules(families=("/".join(["#####"] * 5),)))
    game.play((0, 0, 0))
    assert is_over(game.state)


@pytest.mark.parametrize("families", [[], ["#x"], ["##/#"], ["../.."], ["#" * 9]])
def test_bad_piece_sets_are_refused(families):
    with pytest.raises(InputError):
        piece_set(families)
