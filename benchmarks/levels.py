"""The Elo by which each level beats the one below, from random openings.

python benchmarks/levels.py GAME [--agent A] [--games N] [--first LEVEL] [--last LEVEL]
"""

import argparse

import timing  # noqa: F401

# isort: split
import plywise
from plywise.planning.search.levels import LEVELS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--agent", default="best")
    for name, usual in {"games": 200, "first": 2, "last": len(LEVELS), "seed": 11}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    options = parser.parse_args()
    for level in range(options.first, options.last + 1):
        rival = {"against": options.agent, "against_level": level - 1}
        report = plywise.evaluate(
            options.game,
            options.agent,
            level=level,
            games=options.games,
            seed=options.seed,
            **rival,
        )
        elo, (low, high) = report.estimates["elo"]
        print(f"level {level}: {elo:.0f} ({low:.0f} to {high:.0f})", flush=True)
