"""Go networks against GNU Go level 10, with komi 7.5, colours swapped and varied openings.

python benchmarks/go_strength.py                      the shipped network
python benchmarks/go_strength.py --train 120 OUT      train from nothing, and rate it over time
"""

import argparse
import shutil
from pathlib import Path

import timing  # noqa: F401

# isort: split
import psutil

from plywise.arena import evaluate, rate
from plywise.catalog import training, twoplayer
from plywise.views.charts import new_chart

GNU_GO = (
    "--mode gtp --level 10 --chinese-rules --positional-superko --forbid-suicide "
    "--capture-all-dead --never-resign"
)
SHARES_OF_THE_TIME = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


def win_rate(agent, options):
    program = shutil.which("gnugo") or "/usr/games/gnugo"
    rules = twoplayer.open_game("go", {"size": options.size})
    match = twoplayer.Match(rules, twoplayer.Agent(f"gtp:{program} {GNU_GO}"), folder=options.save)
    contestant = match.contestant(twoplayer.Agent(agent, options.simulations))
    share = evaluate(agent, contestant, {"wins": rate}, options.games, options.seed).estimates[
        "wins"
    ]
    low, high = share.interval
    print(
        f"{agent}: won {share.value:.0%} of {options.games} ({low:.0%} to {high:.0%})", flush=True
    )
    return share


def train_with_snapshots(minutes, folder):
    """Train on two cores. Returns the weights files by minute, and prints the peak of memory."""
    due, snapshots, peak = [minutes * share for share in SHARES_OF_THE_TIME], {}, 0

    def watch(status):
        nonlocal peak
        if status.latest["episode"] != watch.episode:
            watch.episode, family = status.latest["episode"], psutil.Process()
            peak = max(peak, sum(p.memory_info().rss for p in [family, *family.children()]))
        if due and status.latest["seconds"] >= 60 * due[0]:
            path = snapshots[due.pop(0)] = folder / f"snapshot-{len(snapshots)}.safetensors"
            path.write_bytes(status.trainer.weights().to_bytes())

    watch.episode = None
    budget, cores = training.Budget(minutes=minutes), training.Resources(workers=2)
    training.train("go", None, budget, folder, resources=cores, watch=watch)
    print(f"Peak memory, learner and workers together: {peak / 1e9:.2f} GB")
    return snapshots


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--agent", default="best")
    parser.add_argument("--train", nargs=2, metavar=("MINUTES", "OUT"))
    parser.add_argument("--save", type=Path, help="a folder for the games")
    for name, usual in {"simulations": 400, "games": 100, "size": 9, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    options = parser.parse_args()
    if not options.train:
        win_rate(options.agent, options)
        return
    folder = Path(options.train[1])
    snapshots = train_with_snapshots(float(options.train[0]), folder)
    shares = [win_rate(str(path), options) for path in snapshots.values()]
    chart, (panel,) = new_chart()
    panel.plot(list(snapshots), [share.value for share in shares], marker="o")
    panel.fill_between(list(snapshots), *zip(*(s.interval for s in shares), strict=True), alpha=0.2)
    panel.set(title="Share of games won against GNU Go", xlabel="minutes on two cores", ylim=(0, 1))
    chart.savefig(folder / "strength.png")


if __name__ == "__main__":
    main()
