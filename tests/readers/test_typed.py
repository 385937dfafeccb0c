import io
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.formats.mdp import read_mdp
from plywise.formats.mdp.numerals import parse_number
from plywise.formats.text import decode
from plywise.games.connect4 import ConnectFour

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_accent_far_into_a_file_is_kept(encoding):
    text = "home,walk,work,1,-5\n" * 20_000 + "café,rest,café,1,0\n"
    assert decode(text.encode(encoding)) == text


def with_a_road_to(known, end):
    return read_mdp(f"s,a,next,p,r\nhome,go,{end},1,-1\n{known},go,home,1,-1\n".encode())


@pytest.mark.parametrize("slip", ["statoin", "staton", "stattion", "stetion", "Station"])
def test_a_misspelt_state_is_not_taken_for_an_end(slip):
    with pytest.raises(InputError, match=f"line 2: no row starts from '{slip}'; is it 'station'"):
        with_a_road_to("station", slip)


@pytest.mark.parametrize(
    ("known", "end"),
    [("s1", "s10"), ("win", "won"), ("stateA", "stateB"), ("room A", "room F"), ("lose", "lost")],
)
def test_an_end_may_differ_a_little_on_purpose(known, end):
    assert end in with_a_road_to(known, end).states


def test_a_row_that_stays_settles_the_doubt():
    rows = "s,a,next,p,r\nalive,go,alove,1,-1\nalove,stay,alove,1,0\n"
    assert list(read_mdp(rows.encode()).states) == ["alive", "alove"]


@given(st.integers(-(10**9), 10**9), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_a_spreadsheets_number_reads_back(hundredths, marks):
    typed = f"{hundredths / 100:,.2f}".translate(str.maketrans(".,", marks))
    assert parse_number(typed, marks[0], ".") == hundredths / 100


@given(st.text("1234567890, \r\n\tx\u0663", max_size=60))
def test_any_moves_are_read_or_refused(text):
    try:
        moves = twoplayer.read_moves(ConnectFour(), text).end.moves
    except InputError as error:
        assert str(error).startswith("move ")  # noqa: PT017
    else:
        assert moves == tuple(int(mark) - 1 for mark in text if mark in "1234567")


@pytest.mark.parametrize(
    "words",
    [
        "solve blockblast EXAMPLES/blockblast.txt --explain",
        "solve maze EXAMPLES/maze.txt --explain",
        "solve mdp EXAMPLES/commute.csv",
        "solve connect4 4453 --explain --agent rollout",
        "solve go EXAMPLES/game.sgf --agent rollout --simulations 20",
        "play maze",
        "play snake --max-moves 20",
        "eval snake --agent greedy",
        "eval maze --help",
    ],
)
def test_a_terminal_with_only_ascii_and_no_colour_loses_nothing(plywise, monkeypatch, words):
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert plywise(*(word.replace("EXAMPLES", str(EXAMPLES)) for word in words.split())).status == 0
    terminal.flush()
    shown = terminal.buffer.getvalue()
    assert len(shown) > 100
    assert not set(shown) & set(b"?\x1b")
