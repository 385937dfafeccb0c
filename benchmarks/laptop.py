"""Today's code beside an earlier commit's, in processor time, taking turns.

python benchmarks/laptop.py [--against COMMIT] [--rounds N] [WORD ...]

Run it as it is, and again with AVX-512 hidden or on a processor that lacks it. `work` cases leave
out start-up. `first` cases are whole commands with an empty compile cache, and `many` with a full.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import cpu_seconds

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "bb69b1a"


def search(name, options, moves, simulations):
    """Seconds for 10,000 simulations, over positions that each have a search of their own."""
    from plywise.catalog import twoplayer

    rules, agent = twoplayer.open_game(name, options), twoplayer.Agent(simulations=simulations)
    first, *others = (turn.before for turn in twoplayer.read_moves(rules.game, moves).turns)
    twoplayer.analyse(first, twoplayer.load_judge(rules, agent), agent)
    searches = [
        partial(twoplayer.analyse, p, twoplayer.load_judge(rules, agent), agent) for p in others
    ]
    return 10_000 * sum(map(cpu_seconds, searches)) / len(searches) / simulations


def training(game, episodes, steps):
    """Seconds for `steps` steps of the default recipe, from nothing, on one core."""
    from plywise.catalog.training import Budget, Resources, train

    marks = []

    def mark(status):
        marks.append((time.process_time(), status.latest["steps"]))

    with tempfile.TemporaryDirectory() as folder:
        warm_up = min(episodes, 160 if "go" not in game else 4)
        for count, watch in ((warm_up, lambda _: None), (episodes, mark)):
            out = Path(folder, str(len(os.listdir(folder))))  # noqa: PTH208
            train(game, None, Budget(count), out, resources=Resources(1), watch=watch)
    return steps * (marks[-1][0] - marks[0][0]) / marks[-1][1]


def call(*words):
    """Seconds for a command that has run once already in this process."""
    from plywise.cli.app import main

    def run():
        with Path(os.devnull).open("w") as sys.stdout:
            try:
                main(words)
            except SystemExit as end:
                if end.code:
                    raise
        sys.stdout = sys.__stdout__

    run()
    return cpu_seconds(run)


def maze():
    from plywise.games.maze import generate_maze
    from plywise.planning import solve_mdp

    solve = partial(solve_mdp, *generate_maze(1001, slip=0.2).model(), 0.999, 1e-3)
    solve()
    return cpu_seconds(solve)


NINE = "E5,C4,G4,D7,F7,C6,E3,D3,D2,C2,E8,D8,G6"
WORK = {
    "work: Go 9×9 search of 1,600": partial(search, "go", {}, NINE, 1600),
    "work: Go 9×9 search of 400": partial(search, "go", {}, NINE, 400),
    "work: Go 19×19 search of 1,600": partial(search, "go", {"size": 19}, "Q16,D4,Q3,D16", 1600),
    "work: Connect Four search of 1,600": partial(search, "connect4", {}, "4453362215", 1600),
    "work: train go": partial(training, "go", 200, 10_000),
    "work: train connect4": partial(training, "connect4", 1500, 100_000),
    "work: train Mancala": partial(training, f"{ROOT}/examples/mancala.py:Mancala", 1000, 100_000),
    "work: train snake": partial(training, "snake", 1000, 1_000_000),
    "work: train blockblast": partial(training, "blockblast", 160, 100_000),
    "work: eval snake": partial(call, "eval", "snake", "--games", "200"),
    "work: eval blockblast": partial(
        call, "eval", "blockblast", "--games", "2", "--dealer", "uniform"
    ),
    "work: a slippery maze": maze,
}
COMMANDS = {
    "first: solve blockblast": "solve blockblast hand-0.txt",
    "first: solve go": "solve go go-60.sgf",
    "first: play go": "play go --against rollout --simulations 50",
    "first: train go": "train go --episodes 16",
    "many: 1,000 Connect Four positions": "solve connect4 --simulations 100 {openings}",
    "many: review of 600 random moves": "solve go go-600.sgf --review --simulations 100",
    "many: review of a 9×9 game": f"solve go {ROOT}/examples/game.sgf --review",
}


def measure(name, source, folder):
    cache = tempfile.mkdtemp(dir=folder) if name.startswith("first") else folder / "cache"
    environment = os.environ | {"PYTHONPATH": str(source), "PLYWISE_CACHE": str(cache)}
    run = partial(subprocess.run, cwd=folder, env=environment, check=True, capture_output=True)
    if name in WORK:
        return float(run([sys.executable, Path(__file__).resolve(), "--case", name]).stdout)
    openings = (folder / "connect4.txt").read_text()
    words = [sys.executable, "-m", "plywise", *COMMANDS[name].format(openings=openings).split()]
    if name.startswith("many"):
        run(words[:6] if "go" in words else [*words[:5], "4"])  # To fill the cache.
    before = sum(os.times()[2:4])
    run(words)
    return sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases that hold one of these")
    parser.add_argument("--against", default=FIRST_RELEASE)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--case", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        print(WORK[options.case]())
        return
    from everything import inputs

    with tempfile.TemporaryDirectory() as name:
        inputs.write_all(folder := Path(name))
        archive = folder / "before.zip"
        subprocess.run(
            ["git", "archive", "-o", archive, options.against, "src"], cwd=ROOT, check=True
        )
        shutil.unpack_archive(archive, folder)
        print(f"| Case | {options.against} | Today | Ratio |\n|---|---:|---:|---:|")
        for case in WORK | COMMANDS:
            if not options.words or any(word in case for word in options.words):
                sources = folder / "src", ROOT / "src"
                rounds = [
                    [measure(case, s, folder) for s in sources] for _ in range(options.rounds)
                ]
                before, now = map(statistics.median, zip(*rounds, strict=True))
                print(f"| {case} | {before:.3g} | {now:.3g} | {before / now:.2f} |", flush=True)


if __name__ == "__main__":
    main()
