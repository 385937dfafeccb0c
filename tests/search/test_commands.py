import io
import sys

import pytest
from PIL import Image
from search.reference import MANCALA, TICTACTOE, gnugo

from plywise.arena.match import elo
from plywise.catalog import twoplayer
from plywise.formats.sgf import read_sgf
from plywise.games.go.positions import count

QUICK = ("--agent", "rollout", "--simulations", 200)
FAULTY_ENGINE = """
import sys, time
games = 0
for line in sys.stdin:
    games += line.startswith("clear_board")
    answer = ""
    if line.startswith("genmove"):
        answer = "resign" if games <= 2 else {fault}
    print("= " + answer + "\\n", flush=True)
"""


def test_solve_connect_four_ranks_every_column(plywise, tmp_path):
    outcome = plywise("solve", "connect4", "44556", "48", "1212121", *QUICK, "--json")
    threatened, wrong, finished = outcome.rows
    assert outcome.status == 2
    assert sorted(row["move"] for row in threatened["moves"]) == list(range(1, 8))
    assert sum(row["visits"] for row in threatened["moves"]) == 200
    assert threatened["value"] == -1
    assert "move 2: '8' is not a move" in wrong["error"]
    assert (finished["over"], finished["moves"]) == (True, [])
    explained = plywise(
        "solve", "connect4", "121212", *QUICK, "--explain", "--plot", tmp_path / "a.png"
    )
    assert "Red (X) 1  N=" in explained.out
    assert "Q=+1.000 P=0.143" in explained.out
    assert Image.open(tmp_path / "a.png").width > 300


def test_solve_go_from_standard_input_repeats_with_its_seed(plywise, monkeypatch, tmp_path):
    def solve(*more):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"(;SZ[5];B[cc];W[ab])")))
        return plywise("solve", "go", "-", *QUICK, "--json", *more).rows[0]

    row = solve("--plot", tmp_path / "a.png")
    assert (row["size"], row["board"][1:3], len(row["moves"])) == (5, ["O....", "..X.."], 24)
    assert row == solve() != solve("--seed", 1)
    assert solve("--move", 2)["board"][1] == "....."


def test_review_finds_the_blunder(plywise):
    (row,) = plywise("solve", "connect4", "1212134", "--review", *QUICK, "--json").rows
    assert [(m["number"], m["better"]) for m in row["mistakes"]][:2] in (
        [(6, 1), (7, 1)],
        [(7, 1), (6, 1)],
    )


def test_review_writes_a_commented_record_and_a_chart(plywise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sgf").write_text("(;SZ[5]KM[0.5];B[cc]C[mine];W[bb];B[];W[cb];B[];W[dc];B[aa])")
    for name in ("a-review.sgf", "a-review-2.sgf"):
        (row,) = plywise(
            "solve", "go", "a.sgf", "--review", *QUICK, "--plot", "a.png", "--json"
        ).rows
        assert row["sgf"] == name
    text = (tmp_path / name).read_text()
    assert len(row["review"]) == len(read_sgf(text.encode()).turns) == text.count("chance") == 7
    assert text.count("was better") == len(row["mistakes"]) > 0
    assert "C[mine\n\nBlack's chance" in text
    assert Image.open("a.png").width > 600


def test_a_users_game_solves_and_plays(plywise, monkeypatch, tmp_path):
    (row,) = plywise(
        "solve", TICTACTOE, "a1,a2, B1,b2", "--json", "--plot", tmp_path / "a.png"
    ).rows
    assert (row["moves"][0]["move"], row["value"]) == ("c1", 1)
    monkeypatch.setattr(sys, "stdin", io.StringIO("z9\na1\na1\nb1\nc1\na2\nb2\nc2\na3\nb3\nc3\n"))
    outcome = plywise("play", TICTACTOE, "--record", tmp_path / "a.gif")
    assert "'z9' is not a move" in outcome.err
    assert "'a1' is not legal here" in outcome.err
    assert "The second player wins" in outcome.out
    assert Image.open(tmp_path / "a.gif").n_frames >= 6


def test_a_person_can_resign_at_go(plywise, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO("c3\nresign\n"))
    assert "Black resigns" in plywise("play", "go", *QUICK, "--record", tmp_path / "a.sgf").out
    record = read_sgf((tmp_path / "a.sgf").read_bytes())
    assert (len(record.turns), record.nodes[0].text("RE")) == (2, "W+R")


def test_a_match_swaps_colours_and_varies_its_openings(plywise, tmp_path):
    words = ("eval", "go", "--size", 5, *QUICK, "--against", "random", "--games", 6, "--json")
    (row,) = plywise(*words, "--save", tmp_path).rows
    assert (row["wins"], row["losses"], row["draws"]) == (6, 0, 0)
    assert 0 < row["elo_ci"][0] < row["elo"] < row["elo_ci"][1]
    records = [read_sgf(path.read_bytes()) for path in sorted(tmp_path.iterdir())]
    assert [r.nodes[0].text("RE")[0] for r in records] == list("BW" * 3)
    openings = [record.end.moves[:2] for record in records]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 3


def test_a_match_in_a_game_with_extra_turns(plywise):
    (row,) = plywise(
        "eval", MANCALA, "--set", "seeds=3", "--games", 8, *QUICK, "--against", "random", "--json"
    ).rows
    assert row["wins"] >= 7


def test_elo():
    assert elo([1] * 7500 + [0] * 2500).value == pytest.approx(190.8, abs=0.1)
    assert elo([0.5] * 10).value == 0


def test_a_match_against_gnu_go(plywise):
    words = ("eval", "go", "--size", 7, "--agent", "random", "--against", f"gtp:{gnugo()}")
    assert plywise(*words, "--games", 2, "--json").rows[0]["losses"] == 2


def test_a_gtp_opponent_captures_dead_stones_without_being_told_to(plywise, tmp_path):
    against = "gtp:" + gnugo().replace("--capture-all-dead", "--never-resign")
    words = ("eval", "go", "--size", 7, "--agent", "random", "--against", against, "--games", 2)
    assert plywise(*words, "--save", tmp_path).status == 0
    for file in tmp_path.glob("*.sgf"):
        end = read_sgf(file.read_bytes()).end
        assert twoplayer.open_game("go").referee(end.game).count(end).lead == count(end).lead


def test_an_answer_does_not_depend_on_the_inputs_before_it(plywise):
    first, _, again = plywise("solve", "connect4", "44", "12", "44", *QUICK, "--json").rows
    assert first == again


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.exit()", "ended before"),
        ("time.sleep(60)", "did not answer"),
        ("'Z99'", "illegal move 'Z99'"),
    ],
)
def test_a_faulty_opponent_is_an_error_and_the_games_are_kept(plywise, tmp_path, fault, message):
    (tmp_path / "engine.py").write_text(FAULTY_ENGINE.format(fault=fault))
    against = f"gtp:{sys.executable} {tmp_path / 'engine.py'}"
    outcome = plywise(
        "eval", "go", *QUICK, "--against", against, "--timeout", 3, "--save", tmp_path
    )
    assert outcome.status == 2
    assert message in outcome.err
    assert "wins 2, losses 0" in outcome.err
    assert len(list(tmp_path.glob("*.sgf"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("eval go --size 4", "from 5 to 19"),
        ("eval go --agent rollout --against gtp:no-such-program", "cannot be started"),
        ("eval connect4 --komi 3", "No such option"),
        ("eval connect4 --agent random --against gtp:x", "plays only Go"),
        ("solve connect4 4 --agent nobody", "no agent 'nobody'"),
        ("solve connect4 4 --seconds nan", "seconds must be above 0"),
        ("solve go missing.sgf --agent rollout", "missing.sgf: cannot be read"),
        ("check snake", "a turn-based game is"),
    ],
)
def test_bad_input(plywise, words, message):
    outcome = plywise(*words.split())
    assert outcome.status == 2
    assert message in outcome.err
