"""Snake from nothing, through the command line and by the clock, and the shipped agent.

python benchmarks/snake.py [shipped] [10] [6] [20] [grid]

The runs are left in runs/.
"""

import json
import subprocess
import sys
import time

import psutil

TRAINING_SEEDS = {10: (101, 102, 103), 6: (101,), 20: (101,)}
GAMES = {10: 2000, 6: 2000, 20: 100}
EVALUATION_SEED = 777


def command(*words):
    return [sys.executable, "-m", "plywise", *map(str, words), "--json"]


def evaluate(label, agent, size, games):
    words = "--agent", agent, "--size", size, "--games", games, "--seed", EVALUATION_SEED
    row = json.loads(subprocess.check_output(command("eval", "snake", *words)))
    low, high = row["win_rate_ci"]
    print(
        f"{size}×{size} {label}: wins {row['win_rate']:.2%} ({low:.2%} to {high:.2%}) of {games:,} "
        f"in {row['steps_to_win'] or 0:,.0f} steps, score {row['score']:.1f}",
        flush=True,
    )


def train_and_evaluate(size, seed):
    words = "train", "snake", "--minutes", 2, "--size", size, "--seed", seed
    trainer = psutil.Popen(command(*words), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    megabytes = []
    for _ in range(3):
        time.sleep(38)
        megabytes.append(round(trainer.memory_info().rss / 1e6))
    share = sum(trainer.cpu_times()[:2]) / 114
    last = json.loads(trainer.communicate()[0])
    print(f"{last['run']}: {last['steps']:,} steps on {share:.0%} of a core")
    print(f"MB in use after 38, 76 and 114 s: {megabytes}")
    evaluate(f"after two minutes, seed {seed}", last["run"], size, GAMES[size])


if __name__ == "__main__":
    for part in sys.argv[1:] or ["shipped", "10", "6", "20", "grid"]:
        if part == "shipped":
            for size, games in {**GAMES, 10: 10_000}.items():
                evaluate("best", "best", size, games)
            evaluate("grid", "grid", 10, 10_000)
            for agent in ("classic", "greedy", "cycle"):
                evaluate(agent, agent, 10, GAMES[10])
        elif part == "grid":
            for seed in TRAINING_SEEDS[10]:
                words = "--config", "grid", "--minutes", 10, "--seed", seed
                last = json.loads(subprocess.check_output(command("train", "snake", *words)))
                evaluate(
                    f"grid after {last['steps']:,} steps, seed {seed}", last["run"], 10, GAMES[10]
                )
        else:
            for seed in TRAINING_SEEDS[int(part)]:
                train_and_evaluate(int(part), seed)
