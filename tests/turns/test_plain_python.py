import re
from pathlib import Path

import numpy as np
import pytest
from turns.small_games import DRAFT, OTHELLO, PIG, RACE, example

import plywise
from plywise.errors import InputError
from plywise.games.compiling import slow_methods
from plywise.games.position import Position
from plywise.planning.search.evaluators import Rollouts
from plywise.planning.search.search import Search

DRAFT_SOURCE = Path(DRAFT.rpartition(":")[0]).read_text()


def edited(folder, name, *pairs):
    file, _, kind = name.rpartition(":")
    source = Path(file).read_text()
    for old, new in pairs:
        assert old in source
        source = source.replace(old, new)
    (path := folder / "game.py").write_text(source)
    return f"{path}:{kind}"


def lines_named(text):
    return sorted({int(number) for number in re.findall(r"\.py, line (\d+):", text)})


def test_python_and_compiled_rules_give_the_very_same_search():
    draft, compiled = example(DRAFT), example(OTHELLO, size=6)
    assert (slow_methods(draft), slow_methods(compiled)) == (("legal", "step", "outcome"), ())
    one, other = (Search(game, Rollouts(game), width=4).run(150) for game in (draft, compiled))
    np.testing.assert_equal(one, other)


def test_the_draft_works_in_every_command(plywise_command, tmp_path):
    run, few = plywise_command, ("--set", "size=4", "--simulations", 20)
    assert len(run("solve", DRAFT, "", *few, "--json").rows[0]["moves"]) == 4
    assert "wins" in run("play", DRAFT, *few, "--against", "random").out
    assert run("balance", DRAFT, *few, "--games", 2, "--json").rows[0]["length"] > 5
    assert (
        run(
            "train", DRAFT, *few[:2], "--episodes", 2, "--workers", 2, "--out", tmp_path / "r"
        ).status
        == 0
    )
    assert run("resume", tmp_path / "r", "--episodes", 1, "--workers", 1).status == 0
    assert (
        run("eval", DRAFT, "--agent", tmp_path / "r", *few[2:], "--games", 2, "--json").rows[0][
            "games"
        ]
        == 2
    )
    ending = run(
        "solve", DRAFT, "b1,a1,a2,c1,d1,a3,a4", *few[:2], "--agent", "exact", "--json"
    ).rows[0]
    assert ending == run(
        "solve", OTHELLO, ending["input"], *few[:2], "--agent=exact", "--json"
    ).rows[0] | {"board": ending["board"]}


def test_check_names_every_slow_line_and_following_it_is_enough(plywise_command, tmp_path):
    assert lines_named(plywise_command("check", DRAFT, "--games", 1).out) == [
        23,
        26,
        27,
        43,
        52,
        55,
        56,
    ]
    mended = edited(
        tmp_path,
        DRAFT,
        (
            re.search(r"DIRS = \[.*", DRAFT_SOURCE)[0],
            "DIRS = tuple((r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c)",
        ),
        ("return []", "return [0][:0]"),
        ("result = []", "result = [0][:0]"),
        ("not moves", "len(moves) == 0"),
        (
            "any(self.moves(state, p) for p in (0, 1))",
            "self.moves(state, 0) + self.moves(state, 1)",
        ),
        ("sum(1 for x in state[:-1] if x == me)", "(state[:-1] == me).sum()"),
        ("sum(1 for x in state[:-1] if x == 3 - me)", "(state[:-1] == 3 - me).sum()"),
    )
    outcome = plywise_command("check", mended, "--games", 1)
    assert ("passed" in outcome.out, "slowly" in outcome.out) == (True, False)


def test_every_method_may_be_python_and_each_fault_is_named(plywise_command, tmp_path):
    slow = "        assert NAMES['a'] and not list(itertools.chain())\n"
    methods = re.findall(
        r"    def (?:to_play|chances|legal|step|outcome|payoffs)\(.*\n", Path(RACE[:-5]).read_text()
    )
    pairs = [(method, method + slow) for method in methods]
    name = edited(
        tmp_path, RACE, ("FACES = 6", "import itertools\nFACES, NAMES = 6, {'a': 1}"), *pairs
    )
    out = plywise_command("check", name, "--games", 1).out
    assert (out.count("`NAMES` is a Python dict"), out.count("no `itertools.chain`")) == (6, 6)
    one, other = (Search(game, Rollouts(game)).run(100) for game in (example(name), example(RACE)))
    np.testing.assert_equal(one, other)


class Counter:
    """It keeps its setting under another name, and fails late."""

    def __init__(self, goal=5):
        self.target, self.seen = goal, {}

    def num_actions(self):
        return 2

    def initial(self):
        return [0, 0]

    def to_play(self, state):
        return state[1]

    def legal(self, state, out):
        out[:] = True

    def step(self, state, action):
        self.seen["steps"] = self.seen.get("steps", 0) + 1
        if self.seen["steps"] > self.seen.get("most", 1e9):
            raise KeyError("too many")
        state[:] = state[0] + action + 1, 1 - state[1]

    def outcome(self, state):
        return state[0] >= self.target, -1

    def planes_shape(self):
        return 1, 1, 1

    def observe(self, state, out):
        out[:] = state[0] / self.target

    def move_name(self, action):
        return str(action + 1)

    def draw(self, state):
        return str(state[0])


@pytest.mark.parametrize("goal", [6, 7])
def test_any_class_or_instance_will_do(goal):
    for game in (plywise.make(Counter, goal=goal), plywise.make(Counter(goal))):
        assert plywise.load(game, "exact").values(game.start()).max() == (1 if goal % 3 else -1)


def test_an_error_in_python_rules_has_its_line():
    game = plywise.make(rules := Counter(30))
    rules.seen["most"] = rules.seen["steps"] + 500
    with pytest.raises(InputError, match=r"test_plain_python.py, line \d+: .* KeyError"):
        plywise.load(game).act(game.start())


@pytest.mark.parametrize(
    ("name", "right", "wrong", "message"),
    [
        (PIG, "1 / FACES", "1 / 5", "chances add up to 1.2, not 1 (after the moves"),
        (PIG, "def chances(", "def odds(", "chances is missing, but to_play gave CHANCE"),
        (PIG, "def num_events(", "def faces(", "num_events is missing"),
        (PIG, "str(event + 1)", "'face'", "calls 6 different events 'face'"),
        (PIG, "+= action + 1", "+= np.random.randint(1000)", "leave dice and the like to CHANCE"),
        (PIG, "state[ROLLING] = 1", "state[ROLLING] = 1; return 2", "only a game for one"),
        (RACE, "def payoffs(", "def prizes(", "three or more players need"),
        (RACE, "= 1 if player", "= 2 if player", "outside -1 to 1"),
        (RACE, "players: int = 3", "players: int = 9", "must return 1 to 8, not 9"),
        (RACE, "(state[TURN] + 1) % self.players, 0", "-3, 0", "not 0 to 2"),
    ],
)
def test_a_fault_in_a_new_method_is_explained(
    plywise_command, tmp_path, name, right, wrong, message
):
    outcome = plywise_command("check", edited(tmp_path, name, (right, wrong)))
    assert outcome.status == 2
    assert message in outcome.err


def test_a_position_counts_only_moves():
    position = Position.start(example(PIG)).after(0).after(3).after(1)
    assert (position.moves, position.length, position.history) == ((0, 1), 2, (0, ~3, 1))
