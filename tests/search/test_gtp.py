import io
import re
import sys
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from search.reference import FINISHED, after, go_position

from plywise.catalog import twoplayer
from plywise.games.go import Go
from plywise.games.go.positions import stones_of
from plywise.gtp.client import GtpPlayer
from plywise.gtp.clock import Clock
from plywise.gtp.engine import COMMANDS
from plywise.planning.go.player import GoPlayer
from plywise.planning.search.players import RESIGN, Effort
from plywise.planning.search.search import Search

AGENTS = ["rollout", "best"]
PASS = 81


def talk(*commands, agent="rollout", simulations=30):
    sink, source = io.StringIO(), io.StringIO("\n".join(commands) + "\n")
    twoplayer.open_game("go").serve_gtp(twoplayer.Agent(agent, simulations), source, sink)
    *replies, rest = sink.getvalue().split("\n\n")
    assert rest == ""
    assert all(reply[0] in "=?" for reply in replies)  # So none holds an empty line.
    return [reply.strip() for reply in replies]


def placing(diagram):
    stones = stones_of(go_position(diagram))
    return [f"play {'bw'[stones[a]]} {Go().move_name(a)}" for a in np.flatnonzero(stones < 2)]


def player(agent, courteous=False):
    return twoplayer.open_game("go").open_player(twoplayer.Agent(agent, 300), courteous)


def test_framing_and_errors():
    script = {
        "7 protocol_version # a comment\r": "=7 2",
        "\n\tknown_command\tundo": "= true",
        "known_command fly": "= false",
        "8 fly": "?8 unknown command",
        "boardsize 25": "? unacceptable size",
        "boardsize": "? syntax error",
        "komi nan": "? syntax error",
        "undo": "? cannot undo",
        "play B e5": "=",
        "play w E5": "? illegal move",
        "is_legal white E5": "= 0",
        "play red E4": "? invalid color",
        "play w I3": "? syntax error",
        "play w T19": "? illegal move",
        "set_free_handicap A1 T19": "? bad vertex list",
        "komi 100000": "=",
        "fixed_handicap 2": "? board not empty",
        "x" * 50_000: "? unknown command",
        "quit": "=",
    }
    assert talk(*script, "name") == list(script.values())


def test_moves_out_of_turn_handicaps_and_undo():
    replies = talk(
        *("boardsize 19", "play b D4", "play b Q16", "genmove b", "genmove b", "list_stones b"),
        *("undo", "undo", "list_stones black", "showboard", "list_commands"),
        *("clear_board", "fixed_handicap 3", "clear_board", "set_free_handicap A1 A1"),
        *("set_free_handicap A1 B2", "list_stones b", "play w pass", "play b pass", "play w C3"),
    )
    assert len(replies[5].split()) == 5
    assert replies[8] == "= Q16 D4"
    assert replies[9].count("X") == 2
    assert replies[12:] == ["= D4 Q16 D16", "=", "? bad vertex list", "=", "= B2 A1", "=", "=", "="]


def test_loadsgf(tmp_path):
    (path := tmp_path / "partie-é.sgf").write_text("(;SZ[7]KM[3];B[aa];W[bb];B[cc])")
    replies = talk(
        f"loadsgf {path} 3", "list_stones b", "get_komi", "undo", "list_stones w", "loadsgf none"
    )
    assert replies[:5] == ["=", "= A7", "= 3", "=", "="]
    assert replies[5] == "? cannot load file"


@pytest.mark.parametrize("agent", AGENTS)
def test_final_score_removes_dead_stones_before_and_after_two_passes(agent):
    asking = ("final_score", "final_status_list dead")
    replies = talk(*placing(FINISHED), *asking, "play b pass", "play w pass", *asking, agent=agent)
    assert replies[-6:-4] == replies[-2:] == ["= B+1.5", "= B6\nH6"]


def test_analysis_streams_until_the_next_command():
    with closing(GtpPlayer(f"{sys.executable} -m plywise gtp --agent rollout")) as engine:
        print("lz-analyze b interval 1", file=engine._process.stdin, flush=True)
        lines = [engine._lines.get(timeout=120) for _ in range(4)]
        assert engine.ask("name") == "Plywise"
    form = r"(info move \w+ visits \d+ winrate \d+ prior \d+ lcb \d+ order \d+ pv( \w+)+? ?)+\n"
    assert lines[0] == "=\n"
    assert all(re.fullmatch(form, line) for line in lines[1:])
    assert lines[1] != lines[3]
    assert re.fullmatch(r"=\ninfo .*\nplay \w+", talk("lz-genmove_analyze w 10")[0])


def test_the_clock_limits_a_search_that_would_never_end():
    replies = talk("time_settings 600 0 0", "time_left b 1 0", "genmove b", simulations=10**8)
    assert re.fullmatch(r"= [A-J]\d", replies[2])


@pytest.mark.parametrize("clock", [Clock(0, 0, 60), Clock(10, 5, 20), Clock(1, 1, 0)])
def test_the_clock_never_runs_out(clock):
    for move in range(120):
        seconds = clock.allowance(max(10, 81 - 2 * move))
        assert 0 < seconds < clock.left + (0 if clock.stones else clock.period)
        clock.spend(seconds)


WORDS = ["b", "w", "A1", "pass", "0", "5", "-1", "1e9", "dead", "²", "canadian", "interval"]


@settings(max_examples=4)
@given(st.randoms())
def test_any_command_gets_one_reply(rng):
    lines = [
        " ".join([rng.choice(COMMANDS), *rng.choices(WORDS, k=rng.randrange(4))])
        for _ in range(100)
    ]
    assert len(talk(*lines, simulations=2)) == len(lines)


def test_it_never_passes_a_won_game_into_a_loss():
    """White's dead stone makes Black's area count for nobody. The evaluator loves passing."""
    position = go_position(FINISHED.replace("O . X .", "O . . ."))
    priors = np.float32([[0.001] * 81 + [1]])
    search = Search(Go(), lambda _: (priors, np.zeros(1, np.float32)), simulations=50)
    search.set_position(position)
    assert search.run(50).actions[0] != PASS
    judge = twoplayer.open_game("go").referee(Go())
    assert GoPlayer(search, judge, Effort(1)).move(after(position, "A9 J9"), Effort(1)) != PASS


@pytest.mark.parametrize("agent", AGENTS)
def test_it_captures_dead_stones_before_it_passes(agent):
    position = go_position(FINISHED, to_play=1, komi=0.5)
    with player(agent) as black:
        while not position.is_over:
            position = position.after(PASS)
            position = position.after(black.choose({0: position})[0])
    assert "O" not in "".join(row[:5] for row in Go().rows(position.state))
    assert position.result(0) == 1


@pytest.mark.parametrize("agent", AGENTS)
def test_with_a_person_it_passes_once_the_owners_are_plain(agent):
    with player(agent, courteous=True) as black:
        position = go_position(FINISHED, to_play=1).after(PASS)
        assert black.choose({0: position}) == {0: PASS}
        assert twoplayer.open_game("go").ending(position.after(PASS), True).result == "B+1.5"
        assert black.choose({0: after(go_position(". " * 81, komi=0.5), "E5 pass")}) != {0: PASS}


@pytest.mark.parametrize("agent", AGENTS)
def test_when_clearly_lost_it_resigns_and_fills_no_eye(agent):
    with player(agent) as white:
        assert white.choose({0: go_position(FINISHED, to_play=1, komi=-6.5)}) == {0: RESIGN}
    moves = np.zeros(82, bool)
    Go().candidates(go_position(FINISHED, to_play=1).state, moves)
    assert not moves[[60, 62, 78, 80]].any()
