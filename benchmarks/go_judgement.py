"""How well a Go agent judges positions from games that it did not play.

python benchmarks/go_judgement.py moves RECORD...     how often its move is the one that was played
python benchmarks/go_judgement.py dead FOLDER         finished games with just the right dead stones
python benchmarks/go_judgement.py finish FOLDER --judge COMMAND
    fills such a folder with GNU Go's games, keeping those on whose dead stones the judge agrees

A folder's SOURCES.tsv has the columns `file` and `dead`.
"""

import argparse
import csv
from collections import Counter
from contextlib import closing
from itertools import cycle
from pathlib import Path

import timing  # noqa: F401

# isort: split
import numpy as np
from go_strength import GNU_GO

from plywise.arena import rate
from plywise.catalog import twoplayer
from plywise.formats.sgf import read_sgf, write_sgf
from plywise.games.go import Go
from plywise.games.position import Position
from plywise.gtp.client import GtpPlayer

SIZES = (9, 19, 13, 19)


def report(name, hits):
    share, (low, high) = rate(np.array(hits))
    print(f"{name}: {sum(hits)} of {len(hits)}, {share:.1%} ({low:.1%} to {high:.1%})", flush=True)


def moves(options):
    agent, hits = twoplayer.Agent(options.agent, options.simulations), []
    for path in options.paths:
        record = read_sgf(path.read_bytes())
        judge = twoplayer.load_judge(twoplayer.open_game("go").with_game(record.end.game), agent)
        analyses = twoplayer.analyse_all((turn.before for turn in record.turns), judge, agent)
        own = [
            analysis.moves()[0].action == turn.action
            for analysis, turn in zip(analyses, record.turns, strict=True)
        ]
        report(path.name, own)
        hits += own
    report("all", hits)


def dead(options):
    rules = twoplayer.open_game("go")
    for folder in options.paths:
        hits = []
        with (folder / "SOURCES.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                end = read_sgf((folder / row["file"]).read_bytes()).end
                points = np.flatnonzero(rules.referee(end.game).count(end).dead)
                wrong = set(map(end.game.move_name, points)) ^ set(row["dead"].split())
                hits.append(not wrong)
                if wrong:
                    print(row["file"], "differs at", *sorted(wrong))
        report(folder.name, hits)


def finish(options):
    (folder,), tally = options.paths, Counter()
    folder.mkdir(parents=True)
    rows = ["file\tdead"]
    with closing(GtpPlayer(options.judge)) as judge:
        for seed, size in zip(range(options.seed, options.seed + options.games), cycle(SIZES)):
            file = folder / f"{seed}.sgf"
            with closing(
                GtpPlayer(f"{GNU_GO} --mode gtp --level 0 --never-resign --seed {seed}")
            ) as player:
                file.write_text(write_sgf(played_out(player, size), {}))
                own = dead_stones(player, file)
            is_agreed = own == dead_stones(judge, file)
            tally[is_agreed] += 1
            rows += [f"{file.name}\t{' '.join(own)}"] * is_agreed
    (folder / "SOURCES.tsv").write_text("\n".join(rows) + "\n")
    print(f"kept {tally[True]} games, and left out {tally[False]}")


def played_out(player, size):
    position = Position.start(Go(size))
    player.ask(f"boardsize {size}")
    while not position.is_over:
        move = player.ask(f"genmove {'bw'[position.to_play]}")
        position = position.after(position.action_named(move))
    return position


def dead_stones(program, file):
    program.ask(f"loadsgf {file}")
    return sorted(program.ask("final_status_list dead").split())


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (moves, dead, finish)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--agent", default="best")
    parser.add_argument("--judge", help="a GTP program")
    for name, usual in {"simulations": 50, "games": 23, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)
