"""`eval` and `train` for any Gymnasium environment."""

from typing import Annotated

import typer

from plywise.arena.gym import MEASURES
from plywise.catalog import gym
from plywise.cli import options, training
from plywise.cli.evaluating import compare


def eval_command(
    context: typer.Context,
    agents: Annotated[
        list[str], typer.Option("--agent", help="Each: random, a run folder or a weights file.")
    ],
    games: options.Games = 100,
    max_moves: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    plot: options.Chart = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
) -> None:
    """Compare agents on the same episodes of a Gymnasium environment."""
    contestants = {name: gym.contestant(context.obj, name, max_moves) for name in agents}
    compare(contestants, MEASURES, games, seed, plot, as_json)


def train_command(
    context: typer.Context,
    config: training.Config = None,
    episodes: training.Episodes = None,
    minutes: training.Minutes = None,
    out: training.Out = None,
    render: training.Render = False,
    tensorboard: training.TensorBoard = False,
    as_json: options.Json = False,
    seed: training.TrainingSeed = None,
) -> None:
    """Q-learning on an environment with discrete actions and vector observations."""
    training.train(
        context.obj,
        config,
        training.budget(episodes, minutes),
        out,
        overrides={"seed": seed},
        render=render,
        tensorboard=tensorboard,
        as_json=as_json,
    )
