import io
import os
import subprocess
import sys

import pytest
from blockblast.reference import EXAMPLE, generated_positions
from PIL import Image

from plywise.compiled.cache import SUFFIX, cache_folder
from plywise.formats.blockblast import format_position, parse_position
from plywise.games.blockblast import Game, Puzzle

SCREEN = EXAMPLE.with_suffix(".png")


def assert_replays(row, position):
    """The game itself, and not the planner, gives each plan's lines and points."""
    for plan in (row, *row["alternatives"]):
        game = Game()
        game.state[:6] = position.board, *position.hand, *position.combo
        for move in plan["moves"]:
            before = game.totals
            game.play((move["slot"], move["row"], move["col"]))
            assert game.totals["lines"] - before["lines"] == move["lines"]
            assert game.totals["score"] - before["score"] == move["points"]
        assert (plan["lines"], plan["points"]) == (game.totals["lines"], game.totals["score"])
        assert plan["complete"] == (len(plan["moves"]) == position.pieces_left)


def test_json_has_the_promised_keys(plywise):
    (row,) = plywise("solve", "blockblast", EXAMPLE, "--agent", "dp3", "--json").rows
    assert row["board"] == EXAMPLE.read_text().split()[:8]
    assert row["hand"] == [["###"], ["#.", "#.", "##"], ["##", "##"]]
    moves = [(m["slot"], m["row"], m["col"], m["lines"]) for m in row["moves"]]
    assert moves == [(0, 3, 2, 0), (2, 6, 1, 0), (1, 2, 1, 3)]
    assert row["complete"] is True


@pytest.mark.parametrize("words", [["--goal", "score"], ["--agent", "dp2"], []])
def test_every_plan_replays(plywise, tmp_path, words):
    positions = [Puzzle.from_arrays(*found) for found in generated_positions(25, seed=7)]
    files = [tmp_path / f"{index}.txt" for index in range(len(positions))]
    for file, position in zip(files, positions, strict=True):
        file.write_text(format_position(position))
    result = plywise("solve", "blockblast", *files, "--combo", 4, "--json", *words)
    assert result.status == 0
    for row, position in zip(result.rows, positions, strict=True):
        assert_replays(row, position.with_combo(4))


def test_all_real_positions_are_solved(plywise, shared_data):
    files = sorted((shared_data / "screenshots").glob("*.txt"))
    result = plywise("solve", "blockblast", *files, "--json")
    assert (result.status, len(files)) == (0, 47)
    lost = [file for file, row in zip(files, result.rows, strict=True) if not row["complete"]]
    assert [file.stem for file in lost] == ["01", "04", "06"]
    for file, row in zip(files, result.rows, strict=True):
        assert_replays(row, parse_position(file.read_text()))


def test_a_lost_hand_is_told_from_an_agents_mistake(plywise, tmp_path):
    file = tmp_path / "position.txt"
    file.write_text(EXAMPLE.read_text().replace("\n###\n", "\n#####\n#####\n#####\n#####\n"))
    result = plywise("solve", "blockblast", file)
    assert result.status == 0
    assert "No order places the whole hand. This plan places 2 of 3" in result.out
    outs = (
        plywise("solve", "blockblast", EXAMPLE, "--agent", "random", "--seed", s) for s in range(9)
    )
    assert any("This agent places only" in result.out for result in outs)


def test_bad_input_does_not_stop_the_rest(plywise, tmp_path):
    bad = tmp_path / "[red]bad é.txt"
    bad.write_text(EXAMPLE.read_text().replace("#..#.#.#", "#..#.#."))
    result = plywise("solve", "blockblast", bad, tmp_path / "missing", tmp_path, EXAMPLE, "--json")
    assert result.status == 2
    assert ["error" in row for row in result.rows] == [True, True, True, False]
    assert f"{bad}: line 3: " in result.err
    assert result.rows[0]["error"].startswith(f"{bad}: line 3: ")


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "chess", EXAMPLE],
        ["solve", "blockblast", EXAMPLE, "--agent", "dp4"],
        ["solve", "blockblast", EXAMPLE, "--gamma", "2"],
        ["solve", "blockblast", EXAMPLE, "--plot", "plan.docx"],
        ["solve", "blockblast", SCREEN, "--plot", SCREEN],
        ["eval", "blockblast", "--rules", EXAMPLE],
    ],
)
def test_a_bad_option_is_one_error(plywise, words):
    result = plywise(*words, "--json")
    assert result.status == 2
    assert [list(row) for row in result.rows] == [["error"]]


def test_a_screenshot_is_told_by_content_and_solved_like_its_text(plywise, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SCREEN.read_bytes())))
    screen, typed = plywise("solve", "blockblast", "-", EXAMPLE, "--json").rows
    assert screen | {"input": ""} == typed | {"input": ""}


def test_a_covered_screenshot_gives_a_reading_that_can_be_passed_back(plywise, shared_data):
    result = plywise("solve", "blockblast", shared_data / "screenshots/covered/48.png", "--json")
    (row,) = result.rows
    assert result.status == 2
    assert row["doubtful"]
    assert "moves" not in row
    assert format_position(parse_position(row["error"])).split()[:8] == row["board"]


def test_explain_shows_the_tree_and_greedys_play(plywise):
    out = plywise("solve", "blockblast", EXAMPLE, "--agent", "dp3", "--explain").out
    assert "10 legal actions" in out
    assert "piece 1 at row 4, col 3: reward 0, value 3  (best)" in out
    assert "Greedy would play 2@r3c2 1@r4c3 3@r4c1, for 1 + 1 + 0 = 2 lines." in out


def test_each_input_gets_a_picture(plywise, tmp_path):
    assert plywise("solve", "blockblast", EXAMPLE, SCREEN, "--plot", tmp_path / "p.png").status == 0
    with Image.open(tmp_path / "p-1.png") as typed, Image.open(tmp_path / "p-2.png") as screen:
        assert typed.width > typed.height
        assert screen.width < screen.height


def test_a_person_can_play_mistype_and_quit(plywise, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1 1 1\nhello\n1 1 1\n2 9 9\nq\n"))
    result = plywise("play", "blockblast", "--agent", "human", "--record", tmp_path / "g.gif")
    assert result.status == 0
    assert result.err.count("error:") == 3
    assert "Stopped after 1 move." in result.out
    with Image.open(tmp_path / "g.gif") as gif:
        assert gif.n_frames == 3


def test_the_classic_experiment(plywise, tmp_path):
    words = ["--agent", "greedy", "--agent", "dp2", "--agent", "dp3", "--games", 10, "--json"]
    first = plywise("eval", "blockblast", *words, "--max-moves", 90, "--plot", tmp_path / "c.png")
    greedy, _, dp3 = first.rows
    assert greedy["lines_ci"][0] < greedy["lines"] < greedy["lines_ci"][1] < dp3["lines"]
    assert dp3["hands"] <= 30
    assert (tmp_path / "c.png").stat().st_size > 10_000
    again = plywise("eval", "blockblast", *words, "--max-moves", 90)
    assert [row["score"] for row in again.rows] == [row["score"] for row in first.rows]


def run_apart(*words, **variables):
    command = [sys.executable, "-X", "importtime", "-m", "plywise", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


def test_a_second_run_compiles_nothing_and_imports_no_torch(plywise):
    def entries():
        return {file: file.stat().st_mtime_ns for file in root.glob(f"*blockblast*/*/*{SUFFIX}")}

    root, words = (
        cache_folder("any", "version").parents[1],
        ("solve", "blockblast", EXAMPLE, "--explain"),
    )
    plywise(*words)
    before, result = entries(), run_apart(*words)
    assert result.returncode == 0
    assert entries() == before != {}
    assert " torch" not in result.stderr


def test_help_imports_nothing_heavy():
    result = run_apart("--help")
    assert "solve" in result.stdout
    assert " numpy" not in result.stderr


def test_a_terminal_without_unicode_gets_the_plan():
    result = run_apart("solve", "blockblast", EXAMPLE, PYTHONIOENCODING="ascii")
    assert result.returncode == 0
    assert "?" not in result.stdout
    assert "# # #" in result.stdout
