"""The cases. Each takes its N, gets ready, and yields the work; N is named in the case's name.

Plywise is imported inside each case, so that its import is part of the cold time.
"""

import base64
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inputs import MAZE_SIDES, MEGAPIXELS, POSITIONS, RECORDS, SEED, TABLE_STATES

PLYWISE = [sys.executable, "-m", "plywise"]
MOVES = tuple(RECORDS)


class Case(NamedTuple):
    interface: str
    sizes: tuple[int, int]
    prepare: Callable


CASES = {}


def case(interface, name, sizes):
    def add(prepare):
        CASES[f"{interface}: {name}"] = Case(interface, sizes, contextmanager(prepare))
        return prepare

    return add


# The command line


def command(name, sizes, line, replaces=None):
    """`line` is a function of N, or text with {} for N. The folder `replaces` is removed first."""

    @case("command", name, sizes)
    def prepare(n):
        if replaces:
            shutil.rmtree(replaces.format(n), ignore_errors=True)
        words = (line(n) if callable(line) else line.replace("{}", str(n))).split()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}

        def work():
            if (done := subprocess.run(PLYWISE + words, **quiet)).returncode:
                sys.exit(done.stderr)

        yield work


def hands(n):
    return " ".join(f"hand-{number}.txt" for number in range(n))


def openings(n):
    return " ".join(Path("connect4.txt").read_text().split()[:n])


MANY = 1, POSITIONS
GIF = "--record game.gif"
command("solve blockblast, N positions", MANY, lambda n: f"solve blockblast {hands(n)}")
command("solve blockblast as JSON, N", MANY, lambda n: f"solve blockblast {hands(n)} --json")
command(
    "solve blockblast with a plot, N megapixels",
    MEGAPIXELS,
    "solve blockblast screen-{}.jpg --plot plan.png",
)
command("play blockblast to a GIF, N moves", (90, 900), f"play blockblast --max-moves {{}} {GIF}")
command(
    "eval blockblast with a chart, N games",
    (2, 20),
    "eval blockblast --games {} --max-moves 900 --plot chart.png",
)
command("solve maze with a plot, N×N", MAZE_SIDES, "solve maze maze-{}.txt --plot maze.png")
command("solve maze as JSON, N×N", MAZE_SIDES, "solve maze maze-{}.txt --slip 0.2 --json")
command("solve maze to a GIF, N×N", (15, 151), "solve maze --size {} --plot sweeps.gif")
command("play maze to a GIF, N×N", (15, 151), f"play maze --size {{}} {GIF}")
command("eval maze, 100 games of N×N", (15, 151), "eval maze --size {} --slip 0.2")
command("solve mdp, N states", TABLE_STATES, "solve mdp table-{}.csv --gamma 0.99 --out out.csv")
command("solve gym, N×N lake", (4, 8), "solve gym:FrozenLake-v1 --set map_name={}x{}")
command("play snake to a GIF, N×N", (10, 32), f"play snake --size {{}} {GIF}")
command("eval snake, 4 games of N×N", (10, 32), "eval snake --size {} --games 4")
command(
    "solve connect4, N positions at 100 simulations",
    MANY,
    lambda n: f"solve connect4 {openings(n)} --simulations 100",
)
command("solve go with a plot, N moves", MOVES, "solve go go-{}.sgf --plot go.png")
command(
    "review go at 100 simulations, N moves",
    MOVES,
    "solve go go-{}.sgf --review --simulations 100 --save review.sgf --plot review.png",
)
command(
    "play go to a GIF, N×N",
    (9, 19),
    f"play go --size {{}} --against rollout --simulations 50 {GIF}",
)
command("eval connect4, N games", (10, 100), "eval connect4 --games {} --simulations 100")
command("check a user's game, N games", (100, 1000), "check mancala.py:Mancala --games {}")
command(
    "solve mdp over 50 steps, N states",
    TABLE_STATES,
    "solve mdp table-{}.csv --horizon 50 --out out.csv",
)
command("solve mdp on average, N states", TABLE_STATES, "solve mdp table-{}.csv --average --json")
command("solve Pig exactly, to N", (30, 65), "solve pig.py:Pig roll --agent exact --set goal={}")
command("balance a race, N games", (20, 200), "balance race.py:Race --games {} --plot chart.png")
command("eval 2048, N games", (2, 20), "eval twenty48.py:Twenty48 --games {} --simulations 20")
command(
    "eval go at level 3 with a handicap, N games",
    (4, 40),
    "eval go --level 3 --against best --against-level 7 --handicap 3 --games {}",
)
command(
    "train maze with 4 seeds, N episodes",
    (1000, 10_000),
    "train maze maze-31.txt --episodes {} --seeds 4 --out seeds-{}",
    replaces="seeds-{}",
)
command("compare those runs", (1000, 10_000), "compare seeds-{} --plot chart.png")
for game, episodes in {
    "maze": (1000, 10_000),
    "gym:Taxi-v4": (500, 5000),
    "pig.py:Pig": (100, 1000),
    "twenty48.py:Twenty48": (100, 1000),
    "snake": (100, 1000),
    "gym:CartPole-v1": (50, 500),
    "blockblast": (32, 320),
    "go": (16, 160),
    "mancala.py:Mancala": (16, 160),
}.items():
    run = re.sub(r"\W", "-", game) + "-{}"
    line = f"train {game} --episodes {{}} --out {run}"
    command(f"train {game}, N episodes", episodes, line, replaces=run)
    command(f"train {game}, resumed for one more", episodes, f"resume {run} --episodes 1")


# Python


def python_hands(planner, n):
    import numpy as np

    from plywise import planning

    rng, plan = np.random.default_rng(SEED), getattr(planning, planner)
    boards, dealt = rng.random((n, 8, 8)) < 0.3, rng.integers(41, size=(n, 3))
    yield lambda: list(map(plan, boards, dealt))


for planner in ("choose_action", "plan_hand"):
    case("python", f"{planner}, N positions", MANY)(partial(python_hands, planner))


@case("python", "read_screenshot, N megapixels", MEGAPIXELS)
def python_screenshot(n):
    from plywise.formats.screenshot import read_screenshot

    yield partial(read_screenshot, Path(f"screen-{n}.jpg").read_bytes())


@case("python", "solve_mdp, slippery N×N maze", MAZE_SIDES)
def python_mdp(n):
    from plywise.games.maze import generate_maze
    from plywise.planning import solve_mdp

    yield partial(solve_mdp, *generate_maze(n, SEED, slip=0.2).model(), 1.0)


@case("python", "read and analyse go, N moves", MOVES)
def python_go(n):
    from plywise.catalog import twoplayer

    def work():
        position, agent = (
            twoplayer.open_game("go").read_record(f"go-{n}.sgf").end,
            twoplayer.Agent(),
        )
        rules = twoplayer.open_game("go", {"size": RECORDS[n]})
        twoplayer.analyse(position, twoplayer.load_judge(rules, agent), agent)

    yield work


def python_acts(name, options, n):
    import plywise

    game = plywise.make(name)
    agent = plywise.load(game, **options)

    def work():
        position = game.start(SEED)
        for move in range(n):
            position = position.after(agent.act(position))
            position = game.start(SEED + move) if position.is_over else position

    yield work


for name, options in {
    "blockblast": {},
    "maze": {},
    "snake": {},
    "connect4": {"simulations": 100},
    "pig.py:Pig": {"simulations": 100},
}.items():
    case("python", f"act in {name}, N moves", (100, 1000))(partial(python_acts, name, options))


@case("python", "evaluate snake's grid agent, N games", (20, 200))
def python_evaluate(n):
    import plywise

    yield partial(plywise.evaluate, "snake", "grid", games=n, seed=SEED)


# Gymnasium and PettingZoo


def single_env(name, option, steps, render_mode, n):
    import gymnasium

    import plywise.envs  # noqa: F401

    env = gymnasium.make(f"plywise/{name}-v0", render_mode=render_mode, **{option: n})

    def work():
        _, info = env.reset(seed=SEED)
        for step in range(steps):
            action = info["action_mask"].argmax() if "action_mask" in info else step % 3
            *_, terminated, truncated, info = env.step(action)
            if terminated or truncated:
                _, info = env.reset()
            if render_mode:
                env.render()

    yield work


def vector_env(name, n):
    import gymnasium
    import numpy as np

    import plywise.envs  # noqa: F401

    envs = gymnasium.make_vec(f"plywise/{name}-v0", n)

    def work():
        _, info = envs.reset(seed=SEED)
        for step in range(100):
            masks = info.get("action_mask")
            *_, info = envs.step(np.full(n, step % 3) if masks is None else masks.argmax(1))

    yield work


for name, option, sizes in (
    ("Snake", "size", (10, 32)),
    ("Maze", "size", (15, 151)),
    ("BlockBlast", "max_moves", (300, 3000)),
):
    for what, steps, mode in (("10,000 steps", 10_000, None), ("100 pictures", 100, "rgb_array")):
        prepare = partial(single_env, name, option, steps, mode)
        case("gymnasium", f"{name}, {what}, {option} N", sizes)(prepare)
    case("gymnasium", f"{name}, 100 steps of N games", (256, 4096))(partial(vector_env, name))


@case("gymnasium", "2048, N steps", (1000, 10_000))
def one_player_env(n):
    import plywise
    from plywise.envs.oneplayer import OnePlayerEnv

    env = OnePlayerEnv(plywise.make("twenty48.py:Twenty48"))

    def work():
        _, info = env.reset(seed=SEED)
        for _ in range(n):
            *_, terminated, truncated, info = env.step(info["action_mask"].argmax())
            info = env.reset()[1] if terminated or truncated else info

    yield work


@case("pettingzoo", "go, 10,000 moves on N×N", (9, 19))
def pettingzoo_go(n):
    import numpy as np

    from plywise.envs.twoplayer import TwoPlayerEnv
    from plywise.games.go import Go

    env, rng = TwoPlayerEnv(Go(n)), np.random.default_rng(SEED)

    def work():
        env.reset()
        for draw in rng.random(10_000):
            legal = env.last()[0]["action_mask"].nonzero()[0]
            env.step(legal[int(draw * len(legal))]) if legal.size else env.reset()

    yield work


# GTP


@case("gtp", "loadsgf, genmove and final_score, N moves", MOVES)
def gtp(n):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PLYWISE, "gtp"], **pipes) as engine:

        def work():
            for line in (f"loadsgf go-{n}.sgf", "genmove b", "final_score"):
                print(line, file=engine.stdin, flush=True)
                assert engine.stdout.readline().startswith("=")
                engine.stdout.readline()

        yield work


# The studio


def request(name, sizes, path, body):
    @case("studio", name, sizes)
    def prepare(n):
        import httpx

        sent = body(n)
        words = [*PLYWISE, "studio", "--no-browser", "--port", "0", "--game", "race.py:Race"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            link = re.search(r"http://\S+", server.stdout.readline())[0]
            payload = {"content" if isinstance(sent, bytes) else "json": sent}
            try:
                with httpx.Client(timeout=600, trust_env=False) as client:

                    def work():
                        client.post(f"{link}api/{path}", **payload).raise_for_status()

                    def settle():
                        while not client.get(f"{link}api/compiled").json()["ready"]:
                            time.sleep(0.1)

                    work.settle = settle
                    yield work
            finally:
                server.terminate()


def go_record(n):
    return {"game": "go", "sgf": base64.b64encode(Path(f"go-{n}.sgf").read_bytes()).decode()}


def layout(n):
    board = ["########"[: 7 - row % 2] + "." * (1 + row % 2) for row in range(8 - n // 8)]
    return {"layout": {"board": board + ["." * 8] * (n // 8), "hand": [["#"], ["##"], ["#", "#"]]}}


def open_maze(n):
    return {"rows": ["S" + "." * (n - 1), *["." * n] * (n - 2), "." * (n - 1) + "G"], "slip": 0.4}


request(
    "read, N megapixels",
    MEGAPIXELS,
    "blockblast/read",
    lambda n: Path(f"screen-{n}.jpg").read_bytes(),
)
request("solve blockblast, N more free cells", (8, 64), "blockblast/solve", layout)
request("maze sweeps, N×N", (9, 31), "maze/sweep", open_maze)
request(
    "learn a maze, N×N", (9, 31), "maze/learn", lambda n: open_maze(n) | {"method": "qlearning"}
)
request(
    "balance a race, N games",
    (20, 200),
    "twoplayer/balance",
    lambda n: {"game": "race.py:Race", "games": n},
)
request("500 steps of snake, N×N", (10, 20), "snake/play", lambda n: {"size": n, "ahead": 500})
request("view go, N moves", MOVES, "twoplayer/view", go_record)
request("think about go, N moves", MOVES, "twoplayer/think", go_record)
request("review go, N moves", MOVES, "twoplayer/review", go_record)
