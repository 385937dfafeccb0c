"""A Go agent against GNU Go level 10, with komi 7.5, colours swapped and varied openings."""

import argparse
import shutil
from pathlib import Path

import timing  # noqa: F401

# isort: split
from plywise.arena import evaluate, rate
from plywise.catalog import twoplayer

GNU_GO = shutil.which("gnugo") or "/usr/games/gnugo"
FAIR_PLAY = (
    "--mode gtp --level 10 --chinese-rules --positional-superko --forbid-suicide "
    "--capture-all-dead --never-resign"
)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="best")
    parser.add_argument("--save", type=Path, help="a folder for the games")
    for name, usual in {"simulations": 400, "games": 100, "size": 9, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    options = parser.parse_args()
    rules, agent = twoplayer.open_game("go", {"size": options.size}), options.agent
    match = twoplayer.Match(against=twoplayer.Agent(f"gtp:{GNU_GO} {FAIR_PLAY}"), save=options.save)
    contestant = rules.contestant(twoplayer.Agent(agent, options.simulations), match)
    report = evaluate(agent, contestant, {"wins": rate}, options.games, options.seed)
    share, (low, high) = report.estimates["wins"]
    print(f"{agent}: won {share:.0%} of {options.games} ({low:.0%} to {high:.0%})")
