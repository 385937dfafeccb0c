"""Slips in a table's names give the clean values or an error, and deliberate names stay usable."""

import itertools
import random
import string
import tracemalloc
from pathlib import Path

import pytest

from plywise.catalog.mdp import read_mdp, solve_process
from plywise.errors import InputError

SAMPLES = Path(__file__).with_name("samples")
HEADING = "state,action,next state,probability,reward\n"
COMMUTE = (Path(__file__).parents[2] / "examples" / "commute.csv").read_text()
MINUTES = {"home": -21, "flat tyre": -30, "station": -16, "train": -10, "work": 0}


def values(text):
    solved = solve_process(read_mdp(text.encode()))
    return dict(zip(solved.states, solved.values, strict=True))


def chain(names):
    return HEADING + "".join(f'"{a}",go,"{b}",1,-1\n' for a, b in itertools.pairwise(names))


def slips(name):
    yield from (name.title(), name.upper(), f"{name}.", f"{name}s", f"\u200b{name}")
    yield from (name.replace(" ", mark) for mark in ("", "_", "-", "  ", "\xa0"))
    yield from (name.replace("o", mark) for mark in "ö0\u043e")
    for at, letter in enumerate(name):
        start, rest = name[:at], name[at + 1 :]
        yield from (start + typed + rest for typed in ("", "x", letter * 2))
        yield start + rest[:1] + letter + rest[1:]


@pytest.mark.parametrize("column", range(3))
def test_any_slip_in_any_name_gives_the_clean_values_or_both_names(column):
    rows = [line.split(",") for line in COMMUTE.splitlines()]
    for row in rows[1:]:
        name = row[column]
        for row[column] in slips(name):
            try:
                found = values("\n".join(map(",".join, rows)))
            except InputError as error:
                assert all(repr(word) in str(error) for word in (name, row[column]))  # noqa: PT017
            else:
                assert sorted(filter(None, found.values())) == pytest.approx([-30, -21, -16, -10])
        row[column] = name


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ("typo_last", "line 5: .*'statio'; is it 'station'"),
        ("typo_hoem", "line 10: .*'hoem'; is it 'home'"),
        ("typo_underscore", "line 4: .*'flat_tyre'; is it 'flat tyre'"),
        ("typo_in_state_column", "line 7: .*'Flat tyre'; is it 'flat tyre'"),
    ],
)
def test_samples_that_are_refused(sample, message):
    with pytest.raises(InputError, match=message):
        read_mdp((SAMPLES / f"{sample}.csv").read_bytes())


def test_samples_that_are_read():
    assert values((SAMPLES / "floatnames.csv").read_text()) == {"1": -5, "2": -100, "3": 0}
    assert values((SAMPLES / "heading.csv").read_text()) == {"0": 3, "1": 0}
    assert values(COMMUTE.replace(",station,1", ",sta\u200btion,1"))["home"] == pytest.approx(-21)


@pytest.mark.parametrize(
    "heading",
    [
        "State ID,Action ID,Next state ID,P(s'|s a),Reward (€)",
        "src,decision,dst,transition_prob,payoff",
        "s_t,a_t,s_{t+1},p,r_t",
        "state,action,next state,probability,reward,state name,cost",
    ],
)
def test_other_tools_headings(heading):
    assert values(COMMUTE.replace(HEADING, heading + "\n")) == pytest.approx(MINUTES)


@pytest.mark.parametrize(
    ("known", "typed"),
    [("café", "cafe"), ("worn", "won"), ("s3", "S3"), ("s3", "3"), ("s10", "s1O"), ("07", "7")],
)
def test_an_end_that_one_row_leads_to_may_be_a_slip(known, typed):
    rows = f"new,go,{known},1,-1\nnew,run,{typed},1,-2\n{known},go,end,1,-9\n"
    with pytest.raises(InputError, match=f"'{typed}'; is it '{known}'"):
        values(HEADING + rows)


@pytest.mark.parametrize(
    "names",
    [
        "s1 s2 s10 s12 s21 s11",
        "stateA stateB stateC",
        "statea stateb statec",
        "r1c2 r1c1 r2c1",
        "low slow end",
        "start low slow end",
        "healthy wealthy",
        "open close closed",
        "N NE E",
        "-2 -1 0 1 2",
        "(1,11) (11,1) (1,1)",
        "s s' s''",
        "A- A A+",
        "<5 5 >5 5+",
        "AA Aa aa",
        "II III IV VI",
        "LAX LAS",
        "0 1 00 01 11 10",
        "a b aa ab ba aab aba",
        "x__o _x_o xo__ _xo_ x_o_ __xo",
        "状态一 状态二 状态三",
    ],
)
def test_names_that_differ_on_purpose(names):
    names = names.split()
    assert values(chain(names)) == {name: at + 1 - len(names) for at, name in enumerate(names)}


def test_a_refusal_says_how_to_mean_both_names(plywise, tmp_path):
    (file := tmp_path / "m.csv").write_text(chain(["start", "cold", "bold"]))
    assert "a row that stays there with reward 0" in (error := plywise("solve", "mdp", file).err)
    assert "--exact-names" in error
    assert plywise("solve", "mdp", file, "--exact-names", "--json").rows[0]["values"] == [-2, -1, 0]
    assert values(file.read_text() + "bold,stay,bold,1,0")["start"] == -2


def test_long_names_take_memory_in_proportion():
    name = "".join(random.Random(0).choices(string.ascii_lowercase, k=30_000))
    values(chain("ab"))  # Its imports are not counted.
    tracemalloc.start()
    try:
        assert values(chain(["start", name]))["start"] == -1
        with pytest.raises(InputError, match="is it"):
            values(chain([name, name[:9000] + name[9001:]]))
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_a_slip_is_found_among_many_states():
    names = [f"state {number}" for number in range(20_000)]
    with pytest.raises(InputError, match="'sate 777'; is it 'state 777'"):
        read_mdp((chain(names) + "state 3,jump,sate 777,1,-1").encode())
