"""Counting by each set of rules, handicaps, and what board programs send."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from search.reference import FINISHED, after, gnugo, go_position
from search.test_gtp import placing, talk

from plywise.catalog import twoplayer
from plywise.formats.sgf import read_sgf
from plywise.games.go.positions import count, with_rules
from plywise.games.go.scoring import Rules
from plywise.planning.go.dead_stones import dead_stones

SAMPLES = Path(__file__).parent / "samples"
SEKI = """
    . O . X . X O . O
    O O O X X X O O O
    X X X O O O O . O
    . . X X X O . . O
    . . . . X O O O O
    . . . . X O . . .
    . . . . X O . . .
    . . . . X O . . .
    . . . . X O . . .
"""


def script(name):
    return (SAMPLES / name).read_text().splitlines()[:-1]


@pytest.mark.parametrize(
    ("rules", "result"),
    [("chinese", "B+6.5"), ("aga", "B+7.5"), ("new_zealand", "B+8.5"), ("japanese", "B+6.5")],
)
def test_each_set_of_rules_pays_for_a_handicap_in_its_own_way(rules, result):
    assert talk(f"kgs-rules {rules}", *script("handicap_count.gtp"))[-1] == f"= {result}"


def test_rules_are_set_and_told_as_katago_does():
    replies = talk("kata-set-rules korean", "boardsize 7", "kata-get-rules", "kgs-rules chess")
    assert (json.loads(replies[2][2:])["scoring"], replies[3]) == ("TERRITORY", "? unknown rules")
    asked = '{"scoring": "AREA", "whiteHandicapBonus": "N-1"}'
    assert '"N-1"' in talk(f"kata-set-rules {asked}", "kata-get-rules")[1]


def test_territory_counts_prisoners_and_no_eye_in_a_seki():
    start = with_rules(go_position(". " * 81, komi=0.5), Rules.JAPANESE)
    assert count(after(start, "A2 A1 B1 E5")).points == (2, 0.5)
    seki = with_rules(go_position(SEKI, komi=0), Rules.JAPANESE)
    assert count(seki).points == (22, 16)
    assert count(with_rules(seki, Rules.CHINESE)).points == (39, 41)


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("pro9_tt", "B+4.5"),
        ("cgos9", "W+4"),
        ("crazystone9", "B+3.5"),
        ("oro_no_semicolon", "B+0.5"),
        ("tygem_converted_h5", "W+11"),
    ],
)
def test_finished_games_get_their_recorded_results(shared_data, name, result):
    assert talk(f"loadsgf {shared_data / 'sgf' / name}.sgf", "final_score")[1] == f"= {result}"


def test_under_japanese_rules_it_passes_and_keeps_its_count(shared_data):
    moves = ["play w pass", "genmove b", "final_score"]
    replies = talk(
        f"loadsgf {shared_data / 'sgf/pro9_tt.sgf'}", *moves, agent="best", simulations=400
    )
    assert replies[2:] == ["= pass", "= B+4.5"]


def test_cleanup_still_captures_under_japanese_rules():
    setup = ["kgs-rules japanese", "komi 0.5", *placing(FINISHED), "play w pass"]
    assert talk(*setup, "genmove b", agent="best")[-1] == "= pass"
    assert talk(*setup, "kgs-genmove_cleanup b", agent="best")[-1] != "= pass"


@pytest.mark.parametrize("agent", ["rollout", "best"])
def test_the_count_does_not_depend_on_the_engine(agent):
    assert talk(f"loadsgf {SAMPLES / 'many_dead.sgf'}", "final_score", agent=agent)[1] == "= B+73.5"


@pytest.mark.parametrize("agent", ["rollout", "best"])
def test_a_winning_pass_is_no_mistake(plywise, tmp_path, agent):
    words = "solve", "go", SAMPLES / "pass_wins.sgf", "--review", "--save", tmp_path / "a.sgf"
    (row,) = plywise(*words, "--agent", agent, "--json").rows
    passing = row["review"][-2]
    assert (passing["move"], passing["loss"] < 0.05, passing["chance"] > 0.9) == (
        "pass",
        True,
        True,
    )
    assert passing["lead"] == pytest.approx(19.5, abs=4)
    assert (
        ("caution" in row)
        == (agent == "rollout")
        == ("Take care" in (tmp_path / "a.sgf").read_text())
    )


def test_a_review_counts_the_points_that_a_move_throws_away(plywise, tmp_path):
    (path := tmp_path / "a.sgf").write_text("(;SZ[9]KM[-30]RU[Chinese];B[ee];W[gc];B[aa];W[gf])")
    (row,) = plywise("solve", "go", path, "--review", "--save", tmp_path / "b.sgf", "--json").rows
    worst = row["mistakes"][0]
    assert (worst["move"], worst["points"] > 4, len(worst["line"]) > 1) == ("A9", True, True)
    assert re.search(r"and [\d.]+ points; \w+ was better", (tmp_path / "b.sgf").read_text())
    plywise("solve", "go", tmp_path / "b.sgf", "--review", "--save", tmp_path / "c.sgf")
    assert (tmp_path / "c.sgf").read_text() == (tmp_path / "b.sgf").read_text()


def test_a_handicap_game_is_played_out(plywise, tmp_path):
    assert "= resign" not in talk(*script("five_stones.gtp"), agent="best", simulations=400)
    words = (
        "eval",
        "go",
        "--handicap",
        4,
        "--against",
        f"gtp:{gnugo()}",
        "--opening",
        0,
        "--games",
        2,
    )
    assert plywise(*words, "--simulations", 100, "--save", tmp_path).status == 0
    as_black, as_white = (read_sgf(file.read_bytes()) for file in sorted(tmp_path.iterdir()))
    assert (as_black.nodes[0].text("HA"), as_black.nodes[0].text("RE")[0]) == ("4", "B")
    assert (as_white.turns[0].before.to_play, len(as_white.turns) > 30) == (1, True)


def test_a_person_plays_with_a_handicap_under_japanese_rules(plywise, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass\nresign\n"))
    words = "play", "go", "--handicap", 2, "--rules", "japanese", "--record", tmp_path / "a.sgf"
    assert plywise(*words, "--simulations", 20).status == 0
    root = read_sgf((tmp_path / "a.sgf").read_bytes()).nodes[0]
    assert [root.text(key) for key in ("RU", "KM", "HA")] == ["Japanese", "0.5", "2"]


@pytest.mark.parametrize(
    "moves",
    [
        "b A2,w B2,b B1,w C2,b A3,w D1,b E5,w E6,b C1,w A1,b B1",
        "b A2,w B2,b B1,w C1,b E5,w A1,b pass,w pass,b B1",
        "b A2,b B2,b C1,w A1,w B1",
    ],
)
def test_play_takes_what_a_board_program_sends(moves):
    *plays, last = moves.split(",")
    replies = talk(*(f"play {move}" for move in plays), f"is_legal {last}", f"play {last}")
    assert replies == ["="] * len(plays) + ["= 0", "="]


def analysis(command):
    """The moves, each with its figures, and the ownership. An empty line ends it."""
    info, _, owners = talk(*placing(FINISHED)[:20], command, "", agent="best")[-1].partition(
        "ownership"
    )
    rows = [part.partition(" pv ")[0].split() for part in info.splitlines()[-1].split("info ")[1:]]
    return [dict(zip(row[::2], row[1::2], strict=True)) for row in rows], owners.split()


def test_analysis_heeds_allow_avoid_and_the_number_of_moves():
    best = analysis("lz-analyze b 10")[0][0]["move"]
    assert best not in [
        row["move"] for row in analysis(f"lz-analyze b 10 avoid b {best},pass 1")[0]
    ]
    assert best == analysis(f"lz-analyze b 10 avoid w {best} 1")[0][0]["move"]
    allowed = analysis("lz-analyze b interval 10 allow b A1:B2,J1 1 minmoves 9")[0]
    assert sorted(row["move"] for row in allowed) == ["A1", "A2", "B1", "B2", "J1"]
    assert len(analysis("lz-analyze minmoves 40")[0]) == 40
    assert len(analysis("lz-analyze maxmoves 1")[0]) == 1
    assert talk("lz-analyze b 10 avoid b") == ["? syntax error"]


def test_kata_analyze_gives_the_lead_and_the_owners_for_the_mover():
    for colour, sign in (("b", 1), ("w", -1)):
        reply = talk(*placing(FINISHED), f"kata-analyze {colour} 10 ownership true", agent="best")[
            -1
        ]
        words = reply.splitlines()[-1].split()
        assert float(words[words.index("scoreLead") + 1]) == pytest.approx(1.5 * sign, abs=3)
        assert 0 <= float(words[words.index("winrate") + 1]) <= 1
        owners = sign * np.float64(words[words.index("ownership") + 1 :]).reshape(9, 9)
        assert owners[:, :5].min() > 0 > owners[:, 5:].max()


def test_lizzie_can_read_the_version():
    assert int(talk("version")[0].split(" ")[1].split(".")[1]) >= 15


@pytest.mark.parametrize(
    ("header", "rules"),
    [("RU[jp]KM[7.5]", "japanese"), ("RU[AGA]", "aga"), ("KM[6.5]", "japanese"), ("", "chinese")],
)
def test_a_records_rules_are_its_own_unless_others_are_given(tmp_path, header, rules):
    (path := tmp_path / "a.sgf").write_text(f"(;SZ[9]{header};B[cc];B[gg];W[ee])")
    for options, expected in (({}, rules), ({"rules": "chinese"}, "chinese")):
        game = twoplayer.open_game("go", options)
        found = game.describe(game.read(path))
        assert (found["rules"], found["handicap"]) == (expected, 2)


@pytest.mark.parametrize(("hold", "is_dead"), [(0.2, True), (0.8, False)])
def test_a_doubtful_stone_is_dead_if_it_alone_keeps_an_area_from_being_territory(hold, is_dead):
    rows = [". . . . X O . . ."] * 9
    rows[4] = ". O . . X O . . ."
    position = go_position("\n".join(rows))
    owners = np.tile(np.float32([1] * 5 + [-1] * 4), 9)
    owners[37] = -hold
    assert np.flatnonzero(dead_stones(position, owners)).tolist() == [37] * is_dead


def test_marked_games_get_their_dead_stones(shared_data):
    folder, rules, right = shared_data / "dead-stones", twoplayer.open_game("go"), 0
    for row in csv.DictReader((folder / "SOURCES.tsv").read_text().splitlines(), delimiter="\t"):
        end = read_sgf((folder / row["file"]).read_bytes()).end
        points = np.flatnonzero(rules.referee(end.game).count(end).dead)
        right += set(map(end.game.move_name, points)) == set(row["dead"].split())
    assert right >= 19
