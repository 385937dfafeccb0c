"""The Q-learner beside Stable-Baselines3, on one thread each, in processor time.

python benchmarks/dqn.py [classic] [cartpole]
"""

import timing  # isort: skip

import math
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import gymnasium
import numpy as np
from stable_baselines3 import DQN

import plywise.envs  # noqa: F401
from plywise.arena import evaluate
from plywise.arena.snake import MEASURES
from plywise.catalog import snake, training
from plywise.catalog.training import Budget, Resources, train
from plywise.formats import runs
from plywise.learning.driver import Driver
from plywise.learning.trainer import Progress

ENDLESS = Progress(0, None, math.inf, lambda: False)
SEEDS = (101, 102, 103, 104, 105)

SB3_CLASSIC = {
    "learning_rate": 5e-4,
    "buffer_size": 50_000,
    "learning_starts": 128,
    "batch_size": 128,
    "train_freq": 1,
    "target_update_interval": 1000,
    "policy_kwargs": {"net_arch": [128, 128, 64]},
}
# From hyperparams/dqn.yml in RL Baselines3 Zoo, which trains for 50,000 steps.
SB3_CARTPOLE = {
    "learning_rate": 2.3e-3,
    "batch_size": 64,
    "buffer_size": 100_000,
    "learning_starts": 1000,
    "target_update_interval": 10,
    "train_freq": 256,
    "gradient_steps": 128,
    "exploration_fraction": 0.16,
    "exploration_final_eps": 0.04,
    "policy_kwargs": {"net_arch": [256, 256]},
}
CARTPOLE_STEPS = 50_000


def advance(trainer, steps):
    """It may take a few steps more, which are timed but not counted."""
    goal = trainer.steps + steps
    while trainer.steps < goal:
        trainer.advance(ENDLESS)


def classic(folder):
    """Ours is timed with a full replay, its slowest state. Stable-Baselines3 has no dropout."""
    status = train("snake", "classic", Budget(episodes=1100), folder, overrides={"seed": SEEDS[0]})
    report = evaluate("classic", snake.contestant(str(folder)), MEASURES, 2000, seed=SEEDS[0])
    print(f"classic after 1,100 episodes: mean score {report.estimates['score'].value:.1f}")
    settings = training.settings_for("snake", "classic", {"seed": SEEDS[0]})
    peer = DQN("MlpPolicy", gymnasium.make("plywise/Snake-v0"), seed=SEEDS[0], **SB3_CLASSIC)
    peer.learn(500)
    with closing(training.new_trainer("snake", settings, Resources())) as trainer:
        driver, steps = Driver(status.run, trainer), 2000
        assert len(trainer.learner.replay) == settings.replay_size
        seconds = timing.side_by_side(
            {
                "Plywise": lambda: advance(trainer, steps),
                "Stable-Baselines3": lambda: peer.learn(steps, reset_num_timesteps=False),
            }
        )
        start = time.perf_counter()
        driver.save()
        saving = time.perf_counter() - start
    for name, taken in seconds.items():
        print(f"{name}: {steps / taken:,.0f} steps/s")
    print(f"ratio {seconds['Stable-Baselines3'] / seconds['Plywise']:.2f}")
    megabytes = (folder / runs.CHECKPOINT).stat().st_size / 1e6
    print(f"a checkpoint with the full replay: {megabytes:.1f} MB in {saving:.3f} s")


def cartpole_return(act):
    """The greedy policy's mean return in 100 episodes."""
    envs = gymnasium.make_vec("CartPole-v1", 100)
    seen, returns, alive = envs.reset(seed=999)[0], np.zeros(100), np.ones(100, bool)
    while alive.any():
        seen, rewards, terminated, truncated, _ = envs.step(act(seen))
        returns += rewards * alive
        alive &= ~(terminated | truncated)
    return returns.mean()


class Stopwatch:
    """Training time until a test, which is made every 1,000 steps and not timed, reaches 475."""

    def __init__(self):
        self.start, self.next_test, self.seconds = time.process_time(), 1000, math.inf

    def keep_going(self, steps, act):
        if steps >= self.next_test:
            paused, self.next_test = time.process_time(), steps + 1000
            if cartpole_return(act) >= 475:
                self.seconds = paused - self.start
            self.start += time.process_time() - paused
        return self.seconds == math.inf


def our_cartpole(seed, folder):
    stopwatch = Stopwatch()

    def watch(status):
        q = status.trainer.learner.policy()
        if not stopwatch.keep_going(status.trainer.steps, lambda seen: q(seen).argmax(axis=1)):
            status.run.ask_to_stop()

    train("gym:CartPole-v1", out=folder, overrides={"seed": seed}, watch=watch)
    return stopwatch.seconds


def their_cartpole(seed):
    stopwatch = Stopwatch()
    peer = DQN("MlpPolicy", "CartPole-v1", seed=seed, **SB3_CARTPOLE)

    def act(seen):
        return peer.predict(seen, deterministic=True)[0]

    peer.learn(CARTPOLE_STEPS, lambda *_: stopwatch.keep_going(peer.num_timesteps, act))
    return stopwatch.seconds


def cartpole(folder):
    train("gym:CartPole-v1", None, Budget(episodes=50), folder / "warm-up")
    DQN("MlpPolicy", "CartPole-v1").learn(200)
    times = [(our_cartpole(seed, folder / str(seed)), their_cartpole(seed)) for seed in SEEDS]
    ours, theirs = zip(*times, strict=True)
    for name, seconds in ("Plywise", ours), ("Stable-Baselines3", theirs):
        each = ", ".join(f"{taken:.1f}" for taken in seconds)
        print(f"{name}: CartPole to 475 in a median of {statistics.median(seconds):.1f} s ({each})")
    print(f"ratio {statistics.median(theirs) / statistics.median(ours):.1f}")


PARTS = {"classic": classic, "cartpole": cartpole}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
