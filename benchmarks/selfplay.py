"""Self-play on 9×9 Go: what a game costs, how many workers a learner can serve, and scaling.

The scaling is timed by the clock, so it needs two idle cores.
"""

import pickle
import sys
import time
from contextlib import closing

from timing import cpu_seconds

# isort: split
import numpy as np
from safetensors.torch import load_file

from plywise import models
from plywise.catalog import training
from plywise.catalog.training import Resources
from plywise.learning.selfplay.games import play_games
from plywise.learning.selfplay.job import Job
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.trainer import Progress

GAMES = 64


def trainer_with(workers):
    """The default trainer, from the shipped weights, so that its games are of the usual length."""
    settings = training.settings_for("go", None, {"rating_games": 0, "games_at_once": 16})
    trainer = training.new_trainer("go", settings, Resources(workers))
    for network in (trainer.learner.network, trainer.learner.average):
        network.load_state_dict(load_file(models.shipped("go")))
    return closing(trainer)


def costs():
    with trainer_with(1) as trainer:
        learning, rng = trainer.settings.learner, np.random.default_rng(0)
        job = Job(
            Parcel(trainer.game), trainer.settings, trainer.learner.average.arrays(), GAMES, 0
        )
        play_games(job._replace(games=1))
        played = []
        playing = cpu_seconds(lambda: played.append(play_games(job).games))
        trainer.replay.add(played[0], learning.window)

        def step():
            trainer.learner.step(next(trainer.replay.batches(1, learning.batch, rng)))

        step()
        steps = round(learning.reuse * played[0].searched.sum() / learning.batch)
        studying = cpu_seconds(lambda: [step() for _ in range(steps)])
    out, back = len(pickle.dumps(job)), len(pickle.dumps(played[0]))
    print(f"{GAMES} games: {playing:.1f} s to play, {studying:.1f} s to learn from")
    print(f"Messages: {out / 1e6:.2f} MB out, {back / 1e6:.2f} MB back", end="; ")
    print(f"{(out + back) / playing / 1e6:.2f} MB/s for each worker")
    print(f"One learner thread keeps up with {playing / studying:.1f} workers", flush=True)


def games_per_second(workers, warm_up=32, games=128):
    with trainer_with(workers) as trainer:
        marks = []
        for goal in (warm_up, warm_up + games):
            while trainer.episodes < goal:
                trainer.advance(Progress(0, None, None, lambda: False))
            marks.append((trainer.episodes, time.perf_counter()))
    (before, start), (after, end) = marks
    return (after - before) / (end - start)


if __name__ == "__main__":
    costs()
    if "--no-scaling" not in sys.argv:
        one, two = games_per_second(1), games_per_second(2)
        print(f"Games a second: {one:.1f} with one worker, {two:.1f} with two ({two / one:.2f}x)")
