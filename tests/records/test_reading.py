import csv
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from search.reference import after

from plywise.errors import InputError
from plywise.formats.sgf import MAX_BYTES, read_sgf, write_sgf
from plywise.games.go import Go
from plywise.games.go.positions import stones_of
from plywise.games.position import Position

SAMPLES = Path(__file__).parent / "samples"
GIB = """\\HS
\\[GAMEBLACKNAME=이세돌 (9D)\\]
\\[GAMEINFOMAIN=GBKIND:0,GRLT:-1,ZIPSU:0,GONGJE:0,TCNT:2,LINE:19\\]
\\HE
\\GS
INI 0 1 2 &4
STO 0 2 2 15 15
STO 0 3 1 2 5
\\GE
"""
NGF = (
    "Rated (even)\n19\nann 3D*\nbob 2D*\nwbaduk\n2\n0\n0\n20170316\n5\n?\n2\nPMABWQQQQ\nPMACBDGGD\n"
)
PLAIN = "(;GM[1]SZ[9]KM[6.5]PB[古力 表]C[a (comment\\] here];B[cc];W[gg](;B[cg];W[])(;B[aa]))"


def rows(text):
    end = read_sgf(text if isinstance(text, bytes) else text.encode()).end
    return end.game.rows(end.state)


def test_every_real_record_replays(shared_data):
    with (shared_data / "sgf" / "SOURCES.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            board = "".join(rows((shared_data / "sgf" / row["file"]).read_bytes()))
            expected = int(row["size"]) ** 2, int(row["black_stones"]), int(row["white_stones"])
            assert (len(board), board.count("X"), board.count("O")) == expected, row["file"]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("GM[1]", "CA[UTF-8]").encode("gbk"),
        PLAIN.replace("GM[1]", "CA[no-such]")
        .replace("古力 表", "山田太郎 九段 表")
        .encode("shift_jis"),
        PLAIN.replace("W[]", "W[tt]").replace(";", "\r\n;"),
        PLAIN.replace("(;GM", "Sent by mail (see below)\n(\nGM") + "(;SZ[19];B[aa])",
        "(;SZ[9];B[cc];AW[gg]AB[aa:bb];AE[aa:bb];B[cg])",
    ],
)
def test_records_as_people_have_them(data):
    expected = after(Position.start(Go()), "C7 G3 C3")
    assert rows(data) == expected.game.rows(expected.state)


@pytest.mark.parametrize(
    ("header", "komi"),
    [
        ("KM[]", 7.5),
        ("KM[6,5]", 6.5),
        ("KM[375]", 7.5),
        ("KM[650]", 6.5),
        ("HA[2]", 0.5),
        ("KM[375]RU[Chinese]AP[foxwq]", 7.5),
        ("KM[750]RU[Chinese]", 7.5),
        ("KM[350]RU[Japanese]", 3.5),
        ("KM[3.75]", 7.5),
        ("KM[50]", 50),
        ("KM[50]AP[foxwq]", 0.5),
        ("KM[100.0]", 100),
        ("KM[0]", 0),
        ("KM[0]RU[Japanese]AP[foxwq]", 6.5),
        ("KM[0]HA[1]AP[foxwq]", 0),
        ("KO[黒6目半]", 6.5),
        ("Km[-2]", -2),
    ],
)
def test_komi(header, komi):
    assert read_sgf(f"(;{header})".encode()).end.game.komi == komi


@pytest.mark.parametrize(
    ("name", "size", "moves", "komi", "guessed"),
    [
        ("sjis_declared", 9, 10, 6.5, False),
        ("sjis_undeclared", 9, 10, 6.5, False),
        ("bracket_name", 9, 10, 6.5, False),
        ("fox275", 19, 10, 5.5, True),
        ("fox550", 19, 10, 5.5, True),
        ("km_neg", 19, 10, -7.5, True),
        ("komi_350", 19, 2, 7, True),
        ("komi_in_KO", 19, 2, 6.5, False),
        ("gameinfo_later", 19, 1, 0.5, False),
        ("fox_zero_komi", 19, 2, 0, True),
        ("lower", 9, 2, 7.5, True),
        ("size2", 9, 1, 7.5, True),
    ],
)
def test_a_sample_opens_as_it_was_meant(name, size, moves, komi, guessed):
    record = read_sgf((SAMPLES / f"{name}.sgf").read_bytes())
    assert (record.end.game, len(record.turns)) == (Go(size, komi), moves)
    assert (f"taken to be {komi:g}:" in (record.komi_note or "")) == guessed


def test_the_output_names_a_komi_that_was_guessed(plywise):
    solve = ("solve", "go", SAMPLES / "lower.sgf", "--agent", "rollout", "--simulations", 2)
    assert "Komi is taken to be 7.5: the record gives none" in plywise(*solve).out
    assert "7.5" in plywise(*solve, "--json").rows[0]["komi_note"]
    assert "komi_note" not in plywise(*solve, "--komi", 6, "--json").rows[0]


@pytest.mark.parametrize("data", [GIB.encode("cp949"), GIB.encode(), NGF.replace("\n", "\r\n")])
def test_the_servers_own_formats_open(data):
    assert rows(data) == rows("(;AB[dp][pd];W[pp];B[cf])")


def test_a_tygem_game_keeps_its_names_and_its_komi_of_nothing():
    record = read_sgf(GIB.encode("cp949"))
    assert (record.nodes[0].text("PB"), record.end.game.komi) == ("이세돌", 0)


def test_a_repetition_that_other_rules_allow_opens():
    ko = "(;SZ[5]AB[ab][ba][bc]AW[ca][cc][db][bb];B[cb];W[bb];B[cb])"
    assert rows(ko)[1] == "X.XO."


def test_a_record_that_nests_every_move_opens():
    assert len(read_sgf(("(;SZ[9]" + "(;B[](;W[]" * 700 + ")" * 1401).encode()).turns) == 1400


def test_white_moves_first_after_a_handicap():
    for text in (b"(;HA[3]AB[dd][pp][dp])", b"(;HA[3])"):
        end = read_sgf(text).end
        assert (end.to_play, (stones_of(end) == 0).sum()) == (1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;SZ[9];B[cc];W[cc])", r"move 2 \(White C7\): the point is taken"),
        ("(;SZ[9]AW[ab][ba];B[aa])", r"move 1 \(Black A9\): it is a suicide"),
        ("(;SZ[9];B[cc];W[cz])", r"move 2 \(White\): \[cz\] is not a point"),
        ("(;SZ[9];B[cc];AB[zz])", "the setup before move 2"),
        ("(;SZ[9]\n;B[cc]\n;W[d", "line 3: the record is cut short"),
        ("(;SZ[9]\n;B[cc]\n;W dd\n;B[ee])", "line 3: not SGF"),
        ("(;SZ[21])", "from 5 to 19"),
        ("(;SZ[9:13])", "square"),
        ("(;KM[six])", "komi"),
        ("(;KM[nan])", "komi"),
        ("(;GM[4])", "not a game of Go"),
        ("", "not a Go record"),
        ("(;SZ[9];SZ[13])", r"both SZ\[9\] and SZ\[13\]"),
        ("(;SZ[9];B[aa]\n);W[bb])", "line 2: a . ends the game, but more moves follow"),
        ("(;SZ[9];C[hi] there;B[aa])", "line 1: not SGF at 'there"),
        (GIB[:-5], "cut short"),
        (NGF.replace("\n2\n0", "\ntwo\n0"), "heading"),
        pytest.param("(" + ";B[]" * 4000 + ")", "limit of 3,000 nodes", id="long"),
        pytest.param("(" + ";" * 100_000 + ")", "limit", id="empty nodes"),
        pytest.param(" " * (MAX_BYTES + 1), "limit", id="large"),
    ],
)
def test_a_broken_record_names_the_place(text, message):
    with pytest.raises(InputError, match=message):
        read_sgf(text.encode())


def test_a_written_game_reads_back():
    position = after(Position.start(Go(13, 0.5)), "D4 N13 pass A1")
    record = read_sgf(write_sgf(position, {"PB": "a]);W[aa\\"}).encode())
    assert (record.end.game, record.end.moves) == (position.game, position.moves)
    assert record.nodes[0].text("PB") == "a]);W[aa\\"


PIECES = [
    *"();[]\\:",
    "B[aa]",
    "W[ab]",
    "AB[",
    "aa",
    "SZ[5]",
    "SZ[",
    "KM[",
    "HA[",
    "PL[",
    "9",
    "AP[foxwq]",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_text_is_read_or_refused(pieces):
    with suppress(InputError):
        assert 5 <= read_sgf(f"(;{''.join(pieces)})".encode()).end.game.size <= 19
