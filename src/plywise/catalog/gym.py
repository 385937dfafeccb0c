"""Any Gymnasium environment: `gym:ENV_ID`, or an env or its class from Python."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium.spaces import Dict, Discrete, Tuple

from plywise import catalog
from plywise.arena import Contestant
from plywise.arena import gym as arena
from plywise.catalog.description import (
    BEST,
    RANDOM,
    Answer,
    Description,
    Match,
    Policy,
    Values,
    weights_path,
)
from plywise.catalog.mdp import TableAgent, TableSolving, answer_for, solve_process
from plywise.catalog.options import Options, settings_option
from plywise.envs.encoding import Encoding
from plywise.envs.making import make_env
from plywise.envs.outside import (
    Env,
    check_actions,
    is_observation,
    with_time_limit,
)
from plywise.envs.states import Numbering
from plywise.errors import InputError, PlywiseError, naming
from plywise.formats.mdp import Process
from plywise.formats.mdp.gym import process_of
from plywise.formats.qtable import fingerprint_of, is_table, q_table
from plywise.formats.qweights import q_function
from plywise.formats.weights import read_weights
from plywise.views import gym as views
from plywise.views.animation import Frame
from plywise.views.played import Played
from plywise.views.tables import values_frame

if TYPE_CHECKING:
    from plywise.learning.dqn.method import QTask
    from plywise.learning.tabular.settings import TableSettings
    from plywise.learning.tabular.trainer import TableTask

PREFIX = "gym:"
TABLE_GAMMA, TABLE_MINUTES = 0.99, 0.5


@dataclass(frozen=True)
class GymOptions(Options):
    settings: dict[str, Any] = settings_option()


class Environment(Description):
    option_type, agent_type, solving_type = GymOptions, TableAgent, TableSolving
    measures, usual_delay = arena.MEASURES, 0.04
    inputs = "None: the environment's own table is solved."
    other_agents = ("a run folder", "a weights file")
    _solved_for: Any = None

    def __init__(self, entry: catalog.Entry, source: Any, options: GymOptions) -> None:
        super().__init__(entry, source, options)
        if not isinstance(source, str):
            is_class = isinstance(source, type)
            if options.settings and not is_class:
                raise InputError("an env that is made already takes no settings")
            kind = source if is_class else type(source.unwrapped)
            self.name = PREFIX + (source.spec.id if source.spec else kind.__name__)
            self.address = None

    def _made(self, **more: Any) -> Env:
        """Each is its own copy, so the env that a user gave is never stepped or closed."""
        settings = self.options.settings | more
        if isinstance(self.source, str):
            return make_env(self.name.removeprefix(PREFIX), disable_env_checker=True, **settings)
        try:
            is_class = isinstance(self.source, type)
            env: Env = self.source(**settings) if is_class else copy.deepcopy(self.source)
        except (TypeError, ValueError) as error:
            raise InputError(f"cannot make one ({error}); give its class or its id") from error
        return env

    def new_env(self, **more: Any) -> Env:
        with naming(self.name):
            return self._made(**more)

    def start(self, seed: int = 0) -> Any:
        with closing(self.new_env()) as env:
            return env.reset(seed=seed)[0]

    def policy(self, agent: TableAgent) -> Policy:
        with closing(self._playable()) as env:
            valuer, first = self._valuer(agent, env), int(env.action_space.start)  # type: ignore[attr-defined]
        rng, space = np.random.default_rng(agent.seed), env.observation_space

        def decide(observation: Any) -> tuple[int, Values]:
            if not is_observation(observation, space):
                raise InputError(f"{observation!r:.60} is no observation of {self.name}")
            values = np.float64(valuer(observation, rng))
            return first + int(values.argmax()), values * (np.nan if agent.name == RANDOM else 1)  # type: ignore[return-value]

        return Policy(self, agent, decide)

    def sources(self, inputs: Sequence[str]) -> Sequence[str]:
        if inputs:
            raise InputError(f"{self.name} takes no file; give its options as --set KEY=VALUE")
        return [self.name]

    def solver(
        self, inputs: Sequence[str], agent: TableAgent, solving: TableSolving
    ) -> Callable[[str], Answer]:
        def solve(source: str) -> Answer:
            with closing(self._made()) as env:
                process, fingerprint = process_of(env), _fingerprint(env)
            return answer_for(solve_process(process, agent, self.name, fingerprint), solving)

        return solve

    def contestant(self, agent: TableAgent, match: Match) -> Contestant:
        with closing(self._playable()) as env:
            return arena.contestant(self._valuer(agent, env), self._playable, match.max_moves)

    def play(self, agent: TableAgent, match: Match) -> Played:
        def frames() -> Iterator[Frame]:
            with closing(self._playable(**self._rendering())) as env:
                steps = arena.episode(env, self._valuer(agent, env), agent.seed, match.max_moves)
                for moves, (observation, total, _) in enumerate(steps):
                    drawn = env.render() if env.render_mode in ("rgb_array", "ansi") else None
                    yield views.frame(drawn, observation, f"step {moves:,}   return {total:,.6g}")

        return Played(frames(), self.usual_delay)

    def for_policy(self, policy: Policy) -> Self:
        """`best` stays the solution of the table that it was loaded for."""
        game = copy.copy(super().for_policy(policy))
        game._solved_for = policy.game
        return game

    def with_defaults(self, defaults: Options) -> Self:
        return self if self.is_instance else super().with_defaults(defaults)

    def learned(self, config: Mapping[str, Any]) -> Self:
        return self.with_defaults(GymOptions(config.get("env_options", config.get("game", {}))))

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        return {"env_options" if method == "dqn" else "game": self.options.settings}

    def usual_method(self) -> str:
        # An environment may need settings that only a run or a file has.
        with suppress(InputError), closing(self.new_env()) as env:
            if isinstance(env.observation_space, Discrete | Tuple | Dict):
                Numbering(env.observation_space)
                return "qlearning"
        return "dqn"

    @property
    def table_defaults(self) -> Mapping[str, Any]:
        return {"gamma": TABLE_GAMMA}

    def table_task(self, settings: "TableSettings") -> "TableTask":
        from plywise.learning.tabular.trainer import TableTask  # pydantic is slow to import.
        from plywise.learning.tabular.worlds import EnvWorld
        from plywise.learning.trainer import Budget

        game, exact = self.learned(settings.model_dump()), None
        env = game._playable()
        with naming(self.name):
            world = EnvWorld(env)
        with suppress(PlywiseError):  # Few have a table to solve.
            solution = solve_process(game._process(), TableAgent(gamma=settings.gamma)).solution
            exact = np.where(solution.ends, np.nan, solution.values)[: len(world.allowed)]

        def frame(table: Values) -> Frame:
            return values_frame(range(len(table)), table.max(axis=1), exact)

        return TableTask(world, _fingerprint(env), exact, frame, Budget(minutes=TABLE_MINUTES))

    def q_task(self) -> "QTask":
        from plywise.learning.dqn.gym import task  # pydantic is slow to import.

        return task(
            self.name, lambda settings: self.with_defaults(GymOptions(dict(settings)))._playable
        )

    def _process(self) -> Process:
        with closing(self._made()) as env:
            return process_of(env)

    def _playable(self, **more: Any) -> Env:
        return with_time_limit(check_actions(self.new_env(**more), self.name))

    def _rendering(self) -> dict[str, str]:
        """The best way to draw that works here. Many pictures need pygame."""
        for mode in () if self.is_instance else ("rgb_array", "ansi"):
            try:
                with closing(self.new_env()) as plain:
                    if mode in plain.metadata.get("render_modes", ()):
                        with closing(self.new_env(render_mode=mode)) as env:
                            env.reset(seed=0)
                            env.render()
                        return {"render_mode": mode}
            except Exception:  # An environment may raise anything.
                continue
        return {}

    def _valuer(self, agent: TableAgent, env: Any) -> arena.Valuer:
        count = int(env.action_space.n)
        if agent.name == RANDOM:
            return lambda observation, rng: rng.random(count, np.float32)
        if agent.name == BEST:
            with naming(f"{self.name} has no {BEST} agent (give {RANDOM}, or a run)"):
                values = solve_process((self._solved_for or self)._process(), agent).preferences()
            return lambda observation, rng: values[observation]
        weights = read_weights(path := weights_path(agent.name, self.agents), self.name)
        if is_table(weights):
            table, number = (
                q_table(weights, path, _fingerprint(env)),
                Numbering(env.observation_space),
            )
            return lambda observation, rng: table[number(observation)]
        encode = Encoding(env.observation_space)
        q = q_function(weights, path, encode.shape, count)
        return lambda observation, rng: q(encode(observation)[None])[0]


def _fingerprint(env: Env) -> str:
    return fingerprint_of(np.array(repr((env.observation_space, env.action_space))))
