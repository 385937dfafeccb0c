"""Go networks against GNU Go level 10, with komi 7.5, colours swapped and varied openings.

python benchmarks/go_strength.py                      the shipped network
python benchmarks/go_strength.py --train 120 OUT      train from nothing, keeping snapshots
python benchmarks/go_strength.py --curve OUT          rate those snapshots, and draw the curve
"""

import argparse
import json
import shutil
from pathlib import Path

import timing  # noqa: F401

# isort: split
import psutil

from plywise.arena import evaluate, rate
from plywise.catalog import training, twoplayer
from plywise.views.charts import new_chart

GNU_GO = shutil.which("gnugo") or "/usr/games/gnugo"
FAIR_PLAY = (
    "--mode gtp --level 10 --chinese-rules --positional-superko --forbid-suicide "
    "--capture-all-dead --never-resign"
)
EARLY_GAMES = 40
SNAPSHOTS = "snapshots.json"
SHARES_OF_THE_TIME = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


def win_rate(agent, games, options):
    rules = twoplayer.open_game("go", {"size": options.size})
    match = twoplayer.Match(against=twoplayer.Agent(f"gtp:{GNU_GO} {FAIR_PLAY}"), save=options.save)
    contestant = rules.contestant(twoplayer.Agent(agent, options.simulations), match)
    share = evaluate(agent, contestant, {"wins": rate}, games, options.seed).estimates["wins"]
    low, high = share.interval
    print(f"{agent}: won {share.value:.0%} of {games} ({low:.0%} to {high:.0%})", flush=True)
    return share


def train_with_snapshots(minutes, folder):
    """Train on two cores, and keep the weights at each doubling of the time."""
    due, snapshots = [minutes * share for share in SHARES_OF_THE_TIME], []
    peak, looked, used, latest = 0, 0.0, {}, None

    def keep():
        name = f"snapshot-{len(snapshots)}.safetensors"
        (folder / name).write_bytes(latest.trainer.weights().to_bytes())
        snapshots.append(
            {
                "file": name,
                "minutes": due.pop(0),
                "processor_minutes": sum(used.values()) / 60,
                "games": latest.latest["episode"],
                "peak_gigabytes": peak / 1e9,
            }
        )
        (folder / SNAPSHOTS).write_text(json.dumps(snapshots, indent=1))
        print(snapshots[-1], flush=True)

    def watch(status):
        nonlocal peak, looked, latest
        latest, seconds = status, status.latest["seconds"]
        if seconds > looked + 1:
            looked, family = seconds, [psutil.Process(), *psutil.Process().children()]
            peak = max(peak, sum(process.memory_info().rss for process in family))
            used.update({process.pid: sum(process.cpu_times()[:2]) for process in family})
        if len(due) > 1 and seconds >= 60 * due[0]:
            keep()

    budget, cores = training.Budget(minutes=minutes), training.Resources(workers=2)
    training.train("go", None, budget, folder, resources=cores, watch=watch)
    keep()


def draw_curve(folder, options):
    """Ratings are kept, so this can begin while the run goes on."""
    snapshots, shares = json.loads((folder / SNAPSHOTS).read_text()), []
    for number, snapshot in enumerate(snapshots, 1):
        weights = folder / snapshot["file"]
        if not (rating := weights.with_suffix(".json")).exists():
            games = options.games if number == len(SHARES_OF_THE_TIME) else EARLY_GAMES
            rating.write_text(json.dumps(win_rate(str(weights), games, options)))
        shares.append(json.loads(rating.read_text()))
    minutes, (values, intervals) = [s["minutes"] for s in snapshots], zip(*shares, strict=True)
    chart, (panel,) = new_chart()
    panel.plot(minutes, values, marker="o")
    panel.fill_between(minutes, *zip(*intervals, strict=True), alpha=0.2)
    panel.set(title="Share of games won against GNU Go", xlabel="minutes", ylim=(0, 1.02))
    chart.savefig(folder / "strength.png")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--agent", default="best")
    parser.add_argument("--train", nargs=2, metavar=("MINUTES", "OUT"))
    parser.add_argument("--curve", type=Path, metavar="OUT")
    parser.add_argument("--save", type=Path, help="a folder for the games")
    for name, usual in {"simulations": 400, "games": 100, "size": 9, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    options = parser.parse_args()
    if options.train:
        train_with_snapshots(float(options.train[0]), Path(options.train[1]))
    elif options.curve:
        draw_curve(options.curve, options)
    else:
        win_rate(options.agent, options.games, options)


if __name__ == "__main__":
    main()
