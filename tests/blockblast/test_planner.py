import numpy as np
import pytest
from blockblast import reference
from blockblast.reference import cells, final_boards, generated_positions, hand_cells, shape

from plywise.catalog.blockblast import Setup, contestant, load_agent
from plywise.games.blockblast import PIECES, Dealer, Game, Move, Puzzle, Rules
from plywise.games.blockblast.board import clear, pack, unpack
from plywise.games.blockblast.pieces import STANDARD, piece_set
from plywise.planning import plan_hand
from plywise.planning.blockblast.features import COUNTS, FIRST_FEATURES, describe
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.planner import Planner, shipped_value
from plywise.planning.blockblast.plans import shortlist
from plywise.planning.blockblast.risk import attend, can_clear, death_risk, sampled_risk
from plywise.planning.blockblast.symmetry import turn

FEW_PIECES = piece_set(["###/###/###", "#####", "##/#.", "#"])


def settled(count, seed):
    """Generated positions with something to place, and no line left full."""
    for board, hand in generated_positions(count, seed):
        board = unpack(clear(pack(board))[0])
        if any(hand_cells(hand)):
            yield board, hand, Puzzle.from_arrays(board, hand)


@pytest.mark.parametrize("must_clear", [False, True])
def test_the_search_meets_every_final_board(must_clear):
    for board, hand, position in settled(80, seed=2):
        pieces = hand_cells(hand)
        most = board.sum() + sum(len(piece or ()) for piece in pieces) - must_clear
        expected = {end for end in final_boards(cells(board), pieces) if len(end) <= most}
        found = shortlist(*position[:2], np.zeros(COUNTS, np.float32), 100_000, must_clear)[0]
        assert {cells(word) for word in found.tolist()} == expected


def test_the_shortlist_holds_the_lowest_scores():
    rng = np.random.default_rng(0)
    weights = rng.integers(-9, 9, COUNTS).astype(np.float32)
    position = Puzzle.from_arrays(np.tri(8, k=-3), [3, 20, 30])

    def scores(keep):
        boards = np.unique(shortlist(*position[:2], weights, keep, False)[0])
        return np.sort(describe(np.resize(boards, 2**15))[: boards.size, :COUNTS] @ weights)

    everything = scores(30_000)
    assert 5000 < everything.size < 30_000
    best = scores(40)
    assert best.size > 35  # A board is repeated now and then.
    assert best.tolist() == everything[: best.size].tolist()


def test_the_features_count_each_line_s_gaps_and_each_piece_s_places():
    boards = [board for board, _, _ in settled(12, seed=6)] + [np.tri(8, k=-3, dtype=bool)]
    found = describe(np.resize([pack(board) for board in boards], 32))
    pieces, square = [cells(int(word)) for word in STANDARD.words], cells(np.ones((3, 3)))
    for board, features in zip(boards, found, strict=False):
        lines = ("".join(".#"[int(cell)] for cell in line) for line in (*board, *board.T))
        gaps = [len(line.replace("#", " ").split()) for line in lines]
        assert features[FIRST_FEATURES:][:16].tolist() == gaps
        with_square = [after for _, after, _ in reference.placements(cells(board), square)]
        now = features[FIRST_FEATURES - 2 * len(pieces) : FIRST_FEATURES : 2] ** 2
        more = features[FIRST_FEATURES + 16 :].reshape(-1, 2) ** 2
        for piece, places, (clearing, later) in zip(pieces, now, more, strict=True):
            lines = [lines for _, _, lines in reference.placements(cells(board), piece)]
            ends = with_square[:1] + with_square[-1:]
            most = max((len(list(reference.placements(end, piece))) for end in ends), default=0)
            expected = len(lines), np.count_nonzero(lines), most
            assert (places, clearing, later) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("goal", Goal)
def test_a_hand_that_can_be_placed_is_never_given_up(goal):
    for board, hand, position in settled(150, seed=3):
        steps = position.replay(plan_hand(board, hand, goal, combo=5))
        can_place = bool(final_boards(cells(board), hand_cells(hand)))
        assert (len(steps) == position.pieces_left) == can_place


def test_the_best_partial_plan_places_most_pieces_and_then_clears_most_lines():
    def best(board, pieces):
        later = (
            (best(after, pieces[:slot] + pieces[slot + 1 :]), lines)
            for slot, piece in enumerate(pieces)
            for _, after, lines in reference.placements(board, piece)
        )
        return max(((placed + 1, more + lines) for (placed, more), lines in later), default=(0, 0))

    lost = 0
    for board, hand, position in settled(80, seed=4):
        steps = position.replay(plan_hand(board, hand))
        if len(steps) < position.pieces_left:
            lost += 1
            expected = best(cells(board), [piece for piece in hand_cells(hand) if piece])
            assert (len(steps), sum(step.lines for step in steps)) == expected
    assert lost > 10


def test_other_plans_leave_other_boards():
    position = Puzzle.from_arrays(np.tri(8, k=-2), [1, 12, 25])
    options = Planner(shipped_value(Goal.SURVIVE)).options(position, 3)
    assert len({position.replay(option.moves)[-1].after.board for option in options}) == 3
    assert [option.cost for option in options] == sorted(option.cost for option in options)


def test_the_goal_score_clears_a_line_for_a_combo_whenever_it_can():
    rng, clears = np.random.default_rng(5), []
    for _ in range(60):
        board, hand = rng.random((8, 8)) < 0.1, rng.integers(len(PIECES), size=3).tolist()
        position = Puzzle.from_arrays(board, hand)
        steps = position.replay(plan_hand(board, hand, "score", combo=50))
        clears.append(any(step.lines for step in steps))
        assert clears[-1] == can_clear(*position[:2])
    assert 10 < sum(clears) < 60


def test_can_clear_agrees_with_trying_everything():
    rng, answers = np.random.default_rng(6), []
    for _ in range(60):
        board = unpack(clear(pack(rng.random((8, 8)) < 0.42))[0])
        hand = rng.integers(10, len(PIECES), size=3).tolist()
        answers.append(can_clear(*Puzzle.from_arrays(board, hand)[:2]))
        assert answers[-1] == reference.can_clear(cells(board), hand_cells(hand))
    assert 5 < sum(answers) < 55


def test_the_risk_is_the_share_of_hands_that_cannot_be_placed():
    board = shape("#.##.#.#/.##.##.#/#..#..##/##...#.#/.#...##./##...#.#/#.##.#../.#.###.#")
    expected = reference.chance_of(lambda hand: not final_boards(cells(board), hand), FEW_PIECES)
    assert 0.1 < expected < 0.9
    assert death_risk(pack(board), FEW_PIECES) == pytest.approx(expected)
    assert death_risk(0, STANDARD) == 0


def test_the_sampled_risk_is_unbiased():
    board = pack(np.random.default_rng(1).random((8, 8)) < 0.25)
    attention = attend(board, STANDARD, 1.0, 0.0)
    phases = np.random.default_rng(0).random(2000)
    samples = [sampled_risk(board, STANDARD, attention, 200.0, phase, False) for phase in phases]
    assert np.std(samples) > 0
    assert np.mean(samples) == pytest.approx(death_risk(board, STANDARD), rel=0.01)


def test_the_symmetries_are_the_turns_and_mirror_images():
    board = np.random.default_rng(0).random((8, 8)) < 0.5
    expected = {cells(np.rot90(side, turns)) for side in (board, board.T) for turns in range(4)}
    assert {cells(turn(pack(board), symmetry)) for symmetry in range(8)} == expected


@pytest.mark.parametrize("goal", Goal)
def test_the_shipped_agents_outlast_look_ahead(goal):
    setup = Setup(Rules(Dealer.UNIFORM), goal)
    hands = {
        name: sum(record.figures["hands"] for record in contestant(name, setup, 450)(range(4)))
        for name in ("best", "dp3")
    }
    assert hands["best"] > 450 > 2 * hands["dp3"]


def test_an_agent_is_a_function_of_the_position():
    position = Game(seed=1).position
    moves = load_agent("best")(0)(position)
    assert moves == load_agent("best")(1)(position)
    assert {type(move) for move in moves} == {Move}
