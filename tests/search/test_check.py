import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from search.reference import EXAMPLES, MANCALA, TICTACTOE

GAMES = Path(__file__).parent / "games"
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
        ("class TicTacToe(", "class Other(", "is not defined; the file has Other"),
        ("return 9", "return 9 +", "{line}: invalid syntax"),
        ("import numpy as np", "import nothing", "{line}: ModuleNotFoundError"),
        ("np.zeros(10, np.int64)", "[[0] * 10]", "flat list or NumPy array"),
        ("state[MOVES] += 1", "state[10] += 1", "{line}: step raised IndexError"),
        ("state[action] = 1 +", "state = state.copy(); state[action] = 1 +", "in place"),
        ("out[cell] = state[cell] == 0", "out[cell] |= state[cell] == 0", "every entry"),
        ("state[MOVES] == 9, 0.0", "False, 0.0", "allows no move, but the game is not over"),
        ("state[MOVES] == 9, 0.0", "state[MOVES] == 9", "(is it over, value)"),
        (
            "def draw(self, state):",
            "def appearance(self): return __import__('plywise.games.twoplayer', fromlist='_')"
            ".Appearance('stones', rows=lambda state: ['...', '...'])\n    def draw(self, state):",
            "appearance needs rows of X, O and .",
        ),
        ("return True, -1.0", "return True, -10", "outside -1 to 1"),
        ("state[MOVES] % 2", "state[MOVES] % 2 + 1", "not 0 or 1 (after the moves"),
        ("str(3 - action // 3)", "''", "calls 3 different moves 'a'"),
        ("square_symmetries(3)", "[(np.roll(range(9), 1),) * 2]", "symmetries is wrong"),
    ],
)
def test_a_fault_is_explained(plywise, tmp_path, right, wrong, message):
    line = SOURCE[: SOURCE.index(right)].count("\n") + 1
    (path := tmp_path / "mon jeu é.py").write_text(SOURCE.replace(right, wrong, 1))
    outcome = plywise("check", f"{path}:TicTacToe")
    assert outcome.status == 2
    assert outcome.err.count("\n") == 1
    assert message.format(line=f"é.py, line {line}") in outcome.err


def test_rules_that_are_read_from_a_file_follow_its_edits(tmp_path):
    shutil.copy(GAMES / "nim_data.py", tmp_path)
    for number in (7, 12):
        (tmp_path / "nim_data.json").write_text(json.dumps({"win": number}))
        words = [sys.executable, "-m", "plywise", "solve", "nim_data.py:G", "", "--json"]
        row = json.loads(subprocess.check_output(words, cwd=tmp_path))
        assert row["moves"][0]["move"] == f"n{number}"


@pytest.mark.parametrize("options", ["", '("void(int64[:], int64)", cache=True)'])
def test_a_slip_in_a_helper_that_the_user_compiled_is_an_error(plywise, tmp_path, options):
    source = (GAMES / "njit_helper.py").read_text()
    (path := tmp_path / "game.py").write_text(source.replace("njit", f"njit{options}"))
    line = source[: source.index("poke(state")].count("\n") + 1
    assert f"line {line}: step raised IndexError" in plywise("solve", f"{path}:G", "").err


@pytest.mark.parametrize(
    ("symmetries", "is_right"),
    [
        ("square_symmetries(self.size, 1)", True),
        ("[(cells, np.arange(37)) for cells, _ in square_symmetries(self.size, 1)[1:2]]", False),
        ("[(np.roll(np.arange(36), 1), np.append(np.roll(np.arange(36), 1), 36))]", False),
    ],
)
def test_a_symmetry_need_not_keep_the_start(plywise, tmp_path, symmetries, is_right):
    source = (GAMES / "othello_symmetries.py").read_text()
    (path := tmp_path / "a.py").write_text(
        source.replace("square_symmetries(self.size, 1)", symmetries)
    )
    outcome = plywise("check", f"{path}:Othello", "--games", 2)
    assert ("passed" in outcome.out, "symmetries is wrong" in outcome.err) == (
        is_right,
        not is_right,
    )


def test_a_game_that_need_not_end_is_drawn(plywise, tmp_path):
    game, effort = f"{GAMES / 'endless_game.py'}:Loop", ("--simulations", 200)
    plywise("eval", game, *effort, "--games", 4, "--opening", 0, "--save", tmp_path)
    lengths = [file.read_text().count(",") + 1 for file in tmp_path.iterdir()]
    assert (len(lengths), max(lengths)) == (4, 1000)
    assert "not ended in 1,000 moves" in plywise("play", game, *effort, "--against", "best").out
