"""The Q-learner beside Stable-Baselines3, on one thread each, in processor time.

python benchmarks/dqn.py [classic] [zoo] [minatar] [targets] [--only ENV_ID...] [--seeds N]
"""

import timing  # isort: skip

import argparse
import math
import statistics
import tempfile
import time
from contextlib import closing
from itertools import product
from pathlib import Path

import gymnasium
import numpy as np
from minatar.gym import register_envs
from stable_baselines3 import DQN
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import plywise
import plywise.envs
from plywise.arena import evaluate
from plywise.arena.snake import MEASURES
from plywise.catalog import snake, training
from plywise.catalog.training import Budget, train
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
# The settings and the steps in hyperparams/dqn.yml of RL Baselines3 Zoo.
ZOO_KEYS = (
    "learning_rate batch_size buffer_size learning_starts gamma target_update_interval "
    "train_freq gradient_steps exploration_fraction exploration_final_eps"
)
ZOO = {
    "CartPole-v1": ((2.3e-3, 64, 100_000, 1000, 0.99, 10, 256, 128, 0.16, 0.04), 50_000),
    "Acrobot-v1": ((6.3e-4, 128, 50_000, 0, 0.99, 250, 4, -1, 0.12, 0.1), 100_000),
    "MountainCar-v0": ((4e-3, 128, 10_000, 1000, 0.98, 600, 16, 8, 0.2, 0.07), 120_000),
    "LunarLander-v3": ((6.3e-4, 128, 50_000, 0, 0.99, 250, 4, -1, 0.12, 0.1), 100_000),
}
TARGETS = {
    "CartPole-v1": 475,
    "Acrobot-v1": -100,
    "MountainCar-v0": -115,
    "LunarLander-v3": 200,
    "FrozenLake-v1": 0.70,
    "FrozenLake8x8-v1": 0.80,
    "Taxi-v4": 7.5,
    "CliffWalking-v1": -13,
    "Blackjack-v1": -0.06,
}
TEST_GAMES = {
    "FrozenLake-v1": 3000,
    "FrozenLake8x8-v1": 1000,
    "Taxi-v4": 1000,
    "Blackjack-v1": 100_000,
}
STEPS_TO_A_TEST = 4000
MINATAR, MINATAR_SECONDS = ("MinAtar/Breakout-v1", "MinAtar/Asterix-v1"), 300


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
    untargeted = settings.model_copy(update={"target_every": 1})
    with (
        closing(training.new_trainer("snake", settings)) as trainer,
        closing(training.new_trainer("snake", untargeted)) as other,
    ):
        driver, _, steps = Driver(status.run, trainer), Driver(status.run, other), 2000
        assert len(trainer.learner.replay) == settings.replay_size
        seconds = timing.side_by_side(
            {
                "Plywise": lambda: advance(trainer, steps),
                "Plywise with no target network": lambda: advance(other, steps),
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


def mean_return(env_id, act, games):
    """Of the greedy policy."""
    envs = gymnasium.make_vec(
        env_id, games, "sync", max_episode_steps=gymnasium.spec(env_id).max_episode_steps or 10_000
    )
    seen, returns, alive = envs.reset(seed=999)[0], np.zeros(games), np.ones(games, bool)
    while alive.any():
        seen, rewards, terminated, truncated, _ = envs.step(act(np.float32(seen)))
        returns += rewards * alive
        alive &= ~(terminated | truncated)
    return returns.mean()


class Stopwatch:
    """Training time until tests, not timed, reach the target in 5 games and then in 50."""

    def __init__(self, env_id):
        self.env_id, self.start, self.next_test = env_id, time.process_time(), STEPS_TO_A_TEST
        self.seconds, self.is_reached = 0.0, False

    def keep_going(self, steps, act):
        if steps >= self.next_test and not self.is_reached:
            self.seconds, self.next_test = time.process_time() - self.start, steps + STEPS_TO_A_TEST
            returns = (mean_return(self.env_id, act, games) for games in (5, 50))
            self.is_reached = all(found >= TARGETS[self.env_id] for found in returns)
            self.start = time.process_time() - self.seconds
        return not self.is_reached

    def __str__(self):
        return f"{self.seconds:.1f}" + " (not reached)" * (not self.is_reached)


def greedy(trainer):
    return lambda seen: trainer.learner.policy()(seen).argmax(axis=1)


def our_time(env_id, seed):
    stopwatch, game = Stopwatch(env_id), f"gym:{env_id}"
    settings = training.settings_for(game, None, {"seed": seed})
    with closing(training.new_trainer(game, settings)) as trainer:
        while stopwatch.keep_going(trainer.steps, greedy(trainer)) and stopwatch.seconds < 60:
            trainer.advance(ENDLESS)
    return stopwatch


def their_time(env_id, seed):
    stopwatch, (tuned, steps) = Stopwatch(env_id), ZOO[env_id]
    settings = dict(zip(ZOO_KEYS.split(), tuned, strict=True))
    peer = DQN("MlpPolicy", env_id, seed=seed, policy_kwargs={"net_arch": [256, 256]}, **settings)

    def act(seen):
        return peer.predict(seen, deterministic=True)[0]

    peer.learn(steps, lambda *_: stopwatch.keep_going(peer.num_timesteps, act))
    return stopwatch


def zoo(folder):
    """A run that never reaches the target counts with the time that it took."""
    train("gym:CartPole-v1", None, Budget(steps=2000), folder)
    DQN("MlpPolicy", "CartPole-v1").learn(200)
    for env_id in chosen(ZOO):
        pairs = [(our_time(env_id, seed), their_time(env_id, seed)) for seed in seeds()]
        medians = []
        for name, watches in zip(
            ("Plywise", "Stable-Baselines3"), zip(*pairs, strict=True), strict=True
        ):
            medians.append(statistics.median(watch.seconds for watch in watches))
            print(f"{env_id}, {name}: median {medians[-1]:.1f} s of {', '.join(map(str, watches))}")
        print(f"ratio {medians[1] / medians[0]:.1f}", flush=True)


class MinAtarFeatures(BaseFeaturesExtractor):
    """The network of Young and Tian (2019). Stable-Baselines3's own needs larger pictures."""

    def __init__(self, space):
        super().__init__(space, 128)
        convolution = nn.Conv2d(space.shape[-1], 16, 3), nn.ReLU(), nn.Flatten()
        self.layers = nn.Sequential(*convolution, nn.Linear(16 * 8 * 8, 128), nn.ReLU())

    def forward(self, pictures):
        return self.layers(pictures.permute(0, 3, 1, 2))


def minatar_scores(env_id, seed, folder):
    """The peer has that paper's settings, and its own usual update each fourth step."""
    budget = Budget(minutes=MINATAR_SECONDS / 60)
    trainer = train(f"gym:{env_id}", None, budget, folder, overrides={"seed": seed}).trainer
    yield "Plywise", trainer.steps, mean_return(env_id, greedy(trainer), 100)
    network = {"features_extractor_class": MinAtarFeatures, "net_arch": []}
    settings = {"buffer_size": 100_000, "learning_starts": 5000, "target_update_interval": 1000}
    peer = DQN(
        "MlpPolicy",
        env_id,
        2.5e-4,
        exploration_fraction=0.01,
        exploration_final_eps=0.1,
        policy_kwargs=network,
        seed=seed,
        **settings,
    )
    end = time.perf_counter() + MINATAR_SECONDS
    peer.learn(10**7, lambda *_: time.perf_counter() < end)
    score = mean_return(env_id, lambda seen: peer.predict(seen, deterministic=True)[0], 100)
    yield "Stable-Baselines3", peer.num_timesteps, score


def minatar(folder):
    register_envs()
    for number, (env_id, seed) in enumerate(product(chosen(MINATAR), seeds())):
        for name, steps, score in minatar_scores(env_id, seed, folder / str(number)):
            print(f"{env_id}, seed {seed}, {name}: {score:.1f} after {steps:,} steps", flush=True)


def targets(folder):
    """As a user trains: with no settings and no budget."""
    for env_id in chosen(TARGETS):
        game, returns = f"gym:{env_id}", []
        for seed in seeds():
            run = plywise.train(game, seed=seed, out=folder / env_id / str(seed))
            report = plywise.evaluate(game, run, games=TEST_GAMES.get(env_id, 100), seed=seed)
            returns.append(report.as_json()["return"])
        found = ", ".join(f"{each:.4g}" for each in returns)
        print(f"{env_id}, target {TARGETS[env_id]}: {found}", flush=True)


def chosen(env_ids):
    return [env_id for env_id in env_ids if env_id in (ASKED.only or env_ids)]


def seeds():
    return SEEDS[: ASKED.seeds]


PARTS = {"classic": classic, "zoo": zoo, "minatar": minatar, "targets": targets}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--seeds", type=int, default=len(SEEDS))
    ASKED = parser.parse_args()
    for part in ASKED.parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
