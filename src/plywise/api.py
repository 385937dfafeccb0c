"""The six functions that serve every game. The command line and the studio share their parts."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plywise import catalog
from plywise.arena import Report
from plywise.catalog.description import Agent, Description, Policy
from plywise.errors import InputError
from plywise.formats.runs import Row, Run
from plywise.views.played import Played

AgentLike = str | os.PathLike[str] | Policy
"""One of the game's agents by name, a run, a run folder, a weights file, or a loaded agent."""


@dataclass(frozen=True)
class TrainedRun:
    """A run folder. It remembers its game, which may live in no file."""

    stored: Run = field(repr=False)
    game: Description

    @property
    def path(self) -> Path:
        return self.stored.path

    def metrics(self) -> list[Row]:
        return list(self.stored.metrics())

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<a run of {self.game.name} in {self.path}>"

    def _repr_png_(self) -> bytes | None:
        return self.stored.curves()


def make(game: object, /, **options: Any) -> Description:
    """A game, from its name as in the shell, a rules class or instance, or a Gymnasium env.

    `options` are its flags, such as `size=9`, and the settings of your own game or environment.
    """
    return catalog.make(game, options)


def load(game: object, agent: AgentLike = "best", **options: Any) -> Policy:
    """An agent, with `act` and `values`. `options` are its flags, such as `simulations=400`.

    A trained agent plays the size or the settings that it learned, unless the game gives others.
    """
    made, (chosen,) = _seat(game, [agent], options)
    return made.policy(chosen)


def train(
    game: object,
    *,
    minutes: float | None = None,
    episodes: int | None = None,
    steps: int | None = None,
    method: str | None = None,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    start: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
    **options: Any,
) -> TrainedRun:
    """Learn a game, into a run folder. `config` is a preset, a file or a dict.

    It begins from nothing, or with the weights and the settings of the agent `start`.
    """
    from plywise.catalog import training

    made, budget = make(game, **options), training.Budget.given(episodes, minutes, steps)
    settings = config if config is None or isinstance(config, Mapping) else os.fspath(config)
    with training.progress() as watch:
        status = training.train(
            made,
            settings,
            budget,
            None if out is None else Path(out),
            method=method,
            overrides={"seed": seed},
            start=str(Path(start).absolute()) if isinstance(start, os.PathLike) else start,
            resources=training.Resources(workers, scheduler, device),
            watch=watch,
        )
    return _trained(status.run, made)


def resume(
    run: str | os.PathLike[str] | None = None,
    *,
    game: object = None,
    minutes: float | None = None,
    episodes: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
) -> TrainedRun:
    """Go on with a run, or else with the latest, for that much more.

    After a restart, a game that lives in no file has to be given again as `game`.
    """
    from plywise.catalog import training

    if game is None and isinstance(run, TrainedRun):
        game = run.game
    with training.progress() as watch:
        status = training.resume(
            None if run is None else Path(run),
            training.Budget.given(episodes, minutes, steps),
            game=game,
            resources=training.Resources(workers, scheduler, device),
            watch=watch,
        )
    return _trained(status.run, make(status.run.game if game is None else game))


def evaluate(
    game: object,
    agent: AgentLike = "best",
    *,
    games: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Report:
    """Play many games, and report each figure with its interval.

    `options` are the flags of `eval`, such as `against="rollout"` and `max_moves=300`.
    """
    made, chosen, match = _match(game, "eval", agent, {**options, "seed": seed})
    return next(made.evaluate([chosen], match, games))


def play(game: object, agent: AgentLike = "best", *, seed: int = 0, **options: Any) -> Played:
    """Play one game, to look at or to `save`. With other players, the agent plays itself unless
    it is given someone to play `against`."""
    made = make(game)
    if made.has_opponents and options.get("against") is None:
        options["against"] = agent
    made, chosen, match = _match(made, "play", agent, {**options, "seed": seed})
    return made.play(chosen, match).finish()


def _trained(run: Run, game: Description) -> TrainedRun:
    run = replace(run, path=run.path.absolute())
    return TrainedRun(run, game.as_learned_by([str(run.path)]))


def _match(
    game: object, verb: str, agent: AgentLike, options: dict[str, Any]
) -> tuple[Description, Agent, Any]:
    made = make(game).offering(verb)
    wanted = {key: options.pop(key) for key in made.match_type.names(verb) if key in options}
    against = wanted.pop("against", None)
    made, (chosen, *other) = _seat(made, [agent] if against is None else [agent, against], options)
    if other:  # One that is only named searches as hard as the agent does.
        wanted["against"] = other[0] if isinstance(against, Policy) else other[0].name
    return made, chosen, made.match_type.of(wanted)


def _seat(
    game: object, agents: list[AgentLike], options: Mapping[str, Any]
) -> tuple[Description, list[Agent]]:
    """The game as these agents learned it, and each of them. `options` are the first one's, or
    else the game's."""
    made, found = make(game), list[Agent]()
    own = {key: value for key, value in options.items() if key in made.agent_type.names()}
    made = make(made, **{key: value for key, value in options.items() if key not in own})
    for agent in agents:
        if isinstance(agent, Policy):
            made = made.for_policy(agent)
            found.append(agent.agent)
        elif isinstance(agent, os.PathLike):  # A folder may be called `best`.
            found.append(made.agent_type(str(Path(agent).absolute())))
        elif isinstance(agent, str):
            found.append(made.agent_type(agent))
        else:
            raise InputError(f"an agent is a name, a run or a weights file, not {agent!r:.60}")
    found[0] = replace(found[0], **own)
    return made.as_learned_by(agent.name for agent in found), found
