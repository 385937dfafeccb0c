"""What every interface knows of a game: its options, its agents, and what it can do."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rich.console import RenderableType

from plywise import arena, catalog
from plywise.catalog.options import PICTURES, Options, option
from plywise.errors import InputError
from plywise.formats.weights import is_same_game, read_weights
from plywise.views.played import Played

BEST, RANDOM, HUMAN = "best", "random", "human"

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Agent(Options):
    """Who plays, and how. A game's own kind adds its options."""

    name: str = option(
        BEST, "{agents}.", verbs=("solve", "play", "gtp", "balance"), flag="--agent", metavar="A"
    )
    _: KW_ONLY
    seed: int = option(0, "The same seed gives the same result.", 0)


@dataclass(frozen=True)
class Solving(Options):
    explain: bool = option(False, "Show how the answer was found.")
    plot: Path | None = option(None, "Draw the answer.", metavar="FILE", suffixes=PICTURES)


@dataclass(frozen=True)
class Match(Options):
    max_moves: int | None = option(None, "Stop a game after this many moves.", 1)

    def opponents(self) -> list[str]:
        return []


class Answer(NamedTuple):
    """The forms of one answer. Each is made only if it is asked for."""

    as_json: Callable[[], Mapping[str, object]]
    as_text: Callable[[], RenderableType]
    draw: Callable[[Path], object]


@dataclass(frozen=True)
class Policy:
    """An agent that is loaded for a game."""

    game: "Description"
    agent: Agent
    decide: Callable[[Any], tuple[int, Values]] = field(repr=False)

    def act(self, position: Any) -> int:
        """The action to play. For a Gymnasium env, the position is an observation."""
        return self._decide(position)[0]

    def values(self, position: Any) -> Values:
        """Each action's Q: −inf where it is illegal, and NaN where the agent has not valued it."""
        return self._decide(position)[1]

    def _decide(self, position: Any) -> tuple[int, Values]:
        if not isinstance(position, self.game.position_type):
            raise InputError(
                f"{position!r:.60} is no position of {self.game.name}; use its start or read"
            )
        if getattr(position, "is_over", False):
            raise InputError("the game is over")
        with self.game.explaining_faults():
            return self.decide(position)


class Description:
    """A game with its options. Each kind fills in the verbs that its entry lists."""

    option_type: ClassVar[type[Any]] = Options
    agent_type: ClassVar[type[Agent]] = Agent
    solving_type: ClassVar[type[Solving]] = Solving
    match_type: ClassVar[type[Match]] = Match
    position_type: ClassVar[type] = object
    agents: ClassVar[tuple[str, ...]] = (BEST, RANDOM)
    other_agents: ClassVar[tuple[str, ...]] = (
        "a run folder",
        "a weights file",
        f"or in play {HUMAN}",
    )
    measures: Mapping[str, arena.Measure] = {}
    has_opponents = False
    inputs: ClassVar[str] = "Files, or - for standard input."
    """What `solve` takes."""
    records: ClassVar[tuple[str, ...]] = (".gif",)
    usual_games: ClassVar[int] = 100
    usual_delay: ClassVar[float] = 0.1
    page: ClassVar[str | None] = None
    """The studio's script for it."""

    def __init__(self, entry: catalog.Entry, source: Any, options: Any) -> None:
        self.entry, self.options = entry, options
        self.source = source
        """As `make` was given it."""
        self.name = source if isinstance(source, str) else entry.name
        """What labels its weights."""
        self.address: str | None = self.name
        """What `make` would take in a later process; None for a game that lives in no file."""

    def __repr__(self) -> str:
        given = "".join(f", {key}={value!r}" for key, value in self.options.given().items())
        return f"make({self.name!r}{given})"

    @property
    def is_instance(self) -> bool:
        """Whether it was given already made, and so with all of its settings."""
        return not isinstance(self.source, str | type)

    @classmethod
    def worded(cls, text: str) -> str:
        """An option's help, with what differs from game to game filled in."""
        agents = ", ".join((*cls.agents, *cls.other_agents))
        usual = {"games": cls.usual_games, "delay": cls.usual_delay}
        return text.format(
            agents=agents, inputs=cls.inputs, records=" or ".join(cls.records), **usual
        )

    def start(self, seed: int = 0) -> Any:
        """The first position. The seed decides what chance will do."""
        raise InputError(f"{self.name} has no start of its own; read a position")

    def read(self, source: str | os.PathLike[str]) -> Any:
        """The position in whatever `solve` takes as INPUT."""
        raise InputError(f"{self.name} has no position to read; use start")

    def policy(self, agent: Any) -> Policy:
        raise NotImplementedError

    def solver(self, inputs: Sequence[str], agent: Any, solving: Any) -> Callable[[str], Answer]:
        """What answers each of `sources(inputs)`, when it is called with them in turn."""
        raise NotImplementedError

    def contestant(self, agent: Any, match: Any) -> arena.Contestant:
        raise NotImplementedError

    def play(self, agent: Any, match: Any) -> Played:
        raise NotImplementedError

    def sources(self, inputs: Sequence[str]) -> Sequence[str]:
        if not inputs:
            raise InputError(f"solve {self.name} needs an INPUT. {self.inputs}")
        return inputs

    def usual_method(self) -> str | None:
        """If that is not the first that fits it."""
        return None

    def weights_of(self, agent: str) -> Path:
        """Of an agent that has learned."""
        return weights_path(agent, ())

    def learned(self, config: Mapping[str, Any]) -> Self:
        """The game with the options that it leaves open taken from a run's settings."""
        return self

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        """Its options, as a run's settings."""
        return {}

    def explaining_faults(self) -> AbstractContextManager[None]:
        """Turns what a user's code raises into an error in their terms."""
        return nullcontext()

    def evaluate(
        self,
        agents: Sequence[Agent],
        match: Match,
        games: int | None = None,
        on_game: Callable[[], object] = lambda: None,
    ) -> Iterator[arena.Report]:
        """All are loaded before any plays, so that a wrong name costs no time."""
        contestants = [self.contestant(agent, match) for agent in agents]
        count = self.usual_games if games is None else games
        for agent, each in zip(agents, contestants, strict=True):
            with self.explaining_faults():
                report = arena.evaluate(
                    agent.name, each, self.measures, count, agent.seed, lambda _: on_game()
                )
            yield report

    def offering(self, verb: str) -> Self:
        if verb not in self.entry.verbs:
            raise InputError(f"cannot {verb} {self.name}; it offers {', '.join(self.entry.verbs)}")
        return self

    def for_policy(self, policy: Policy) -> Self:
        """The game with the options that it leaves open taken from a loaded agent's."""
        if not is_same_game(self.name, policy.game.name):
            raise InputError(f"this agent plays {policy.game.name}, not {self.name}")
        return self.with_defaults(policy.game.options)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        return type(self)(self.entry, self.source, self.option_type.of(options).over(self.options))

    def with_defaults(self, defaults: Options) -> Self:
        merged = self.options.over(defaults)
        return self if merged == self.options else type(self)(self.entry, self.source, merged)

    def as_learned_by(self, agents: Iterable[str]) -> Self:
        """As the first of them that a user trained knows it."""
        for name in agents:
            # `Path.exists` raises for a long `gtp:` command.
            if name not in (*self.agents, HUMAN) and os.path.exists(name):  # noqa: PTH110
                return self.learned(read_weights(Path(name), self.name).config)
        return self


def weights_path(agent: str, names: Iterable[str]) -> Path:
    """`names` are the game's other agents, for the error."""
    if not os.path.exists(agent):  # noqa: PTH110
        choices = ", ".join([*names, "a run folder or a weights file"])
        raise InputError(f"no agent {agent!r}: give {choices}")
    return Path(agent)


def unvalued(legal: NDArray[np.bool_]) -> Values:
    return np.where(legal, np.nan, -np.inf)
