import pytest
from search.reference import EXAMPLES, MANCALA, TICTACTOE

SOURCE = (EXAMPLES / "tictactoe.py").read_text()


@pytest.mark.parametrize("game", [TICTACTOE, MANCALA])
def test_the_examples_pass(plywise, game):
    assert "passed: 10 random games" in plywise("check", game, "--games", 10).out


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("def draw(", "def show(", "draw is missing; add `def draw(self, state)`"),
        (
            "def legal(self, state, out)",
            "def legal(self, state)",
            "must be `def legal(self, state, out)`",
        ),
        ("class TicTacToe(NamedTuple)", "class TicTacToe", "must be a NamedTuple"),
        ("class TicTacToe(", "class Other(", "is not defined; the file has Other"),
        ("return 9", "return 9 +", "{line}: invalid syntax"),
        ("import numpy as np", "import nothing", "{line}: ModuleNotFoundError"),
        ("np.zeros(10, np.int64)", "[0] * 10", "flat NumPy array"),
        ("state[MOVES] += 1", "state[10] += 1", "{line}: step raised IndexError"),
        ("state[action] = 1 +", "state = state.copy(); state[action] = 1 +", "in place"),
        ("out[cell] = state[cell] == 0", "out[cell] |= state[cell] == 0", "every entry"),
        ("state[MOVES] == 9, 0.0", "False, 0.0", "allows no move, but the game is not over"),
        ("state[MOVES] == 9, 0.0", "state[MOVES] == 9", "(is it over, value)"),
        ("return True, -1.0", "return True, -10", "outside -1 to 1"),
        ("state[MOVES] % 2", "state[MOVES] % 2 + 1", "not 0 or 1 (after the moves"),
        ("str(3 - action // 3)", "''", "calls 3 different moves 'a'"),
        ("square_symmetries(3)", "[(np.roll(range(9), 1),) * 2]", "symmetries is wrong"),
        (
            "state[MOVES] += 1",
            "state[MOVES] += len(vars(np)) > 0",
            "{line}: Numba cannot compile this (Untyped global name 'vars'",
        ),
        (
            "state[MOVES] += 1",
            "state[MOVES] += 1 if state[0] < 5 else 'a'",
            "{line}: Numba cannot compile this (Cannot unify",
        ),
    ],
)
def test_a_fault_is_explained(plywise, tmp_path, right, wrong, message):
    line = SOURCE[: SOURCE.index(right)].count("\n") + 1
    (path := tmp_path / "mon jeu é.py").write_text(SOURCE.replace(right, wrong, 1))
    outcome = plywise("check", f"{path}:TicTacToe")
    assert outcome.status == 2
    assert outcome.err.count("\n") == 1
    assert message.format(line=f"é.py, line {line}") in outcome.err
