"""Agents by name, as evaluators, players and analysts."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

from plywise import models
from plywise.catalog.trained import trained_with, weights_path
from plywise.catalog.twoplayer.games import Rules, open_game
from plywise.catalog.twoplayer.networks import evaluator_of, load_model
from plywise.errors import InputError
from plywise.formats.gtp.client import PATIENCE, GtpPlayer
from plywise.formats.sgf import Record
from plywise.games.go import Go
from plywise.games.loading import Options
from plywise.games.twoplayer import Game, Position
from plywise.planning.analysis import Analysis
from plywise.planning.evaluators import Judge, Rollouts
from plywise.planning.go_player import GoPlayer
from plywise.planning.players import Effort, Player, RandomPlayer, SearchPlayer
from plywise.planning.review import Judgement, review
from plywise.planning.search import UNLIMITED, Search
from plywise.planning.selection import Rule

BEST, RANDOM, ROLLOUT, GTP = "best", "random", "rollout", "gtp:"
NAMES = (BEST, ROLLOUT, RANDOM)
SIMULATIONS = 1600
MOST_TREES = 32
EDGES_AT_ONCE = 1_000_000
WIDTH = 8
SIMULATIONS_PER_LEAF = 100
"""A search gathers one more leaf at a time for each this many simulations, up to `WIDTH`."""


@dataclass(frozen=True)
class Agent:
    name: str = BEST
    """`best`, `rollout`, `random`, a run folder, a weights file, or `gtp:COMMAND`."""
    simulations: int | None = None
    seconds: float | None = None
    """For each move. With neither this nor `simulations`, a move takes 1,600 simulations."""
    classic: bool = False
    """AlphaGo Zero's search exactly, one leaf at a time."""
    seed: int = 0
    timeout: float = PATIENCE
    """Seconds to wait for each reply from a GTP program."""

    def __post_init__(self) -> None:
        for option, amount in (("simulations", self.simulations), ("seconds", self.seconds)):
            if amount is not None and not 0 < amount < 1e9:
                raise InputError(f"{option} must be above 0 and below a billion, not {amount}")

    @property
    def effort(self) -> Effort:
        usual = UNLIMITED if self.seconds else SIMULATIONS
        return Effort(self.simulations or usual, self.seconds or math.inf)

    def rule(self, game: Game, judge: Judge) -> Rule:
        if isinstance(judge, Rollouts) and not self.classic:
            # Equal priors shrink as the moves grow, and one rollout is poor evidence.
            return Rule(exploration=max(Rule().exploration, math.sqrt(game.num_actions())))
        return Rule(classic=self.classic)

    @property
    def width(self) -> int:
        wanted = self.effort.simulations // SIMULATIONS_PER_LEAF
        return 1 if self.classic else max(1, min(WIDTH, wanted))


def open_game_for(name: str, agents: Iterable[str], options: Options) -> Rules:
    """The game with the settings that the first trained agent learned, unless `options` differ."""
    rules = open_game(name, options)
    trained = trained_with(rules.name, agents, NAMES).get("game")
    return open_game(name, {**trained, **options}) if isinstance(trained, dict) else rules


def load_judge(rules: Rules, agent: Agent, threads: int = 1) -> Judge:
    """The agent's evaluator. For a game with no shipped network, `best` is `rollout`."""
    if agent.name in (RANDOM, "human") or agent.name.startswith(GTP):
        raise InputError(f"{agent.name} has no search; use {BEST}, {ROLLOUT}, or trained weights")
    path = models.shipped(rules.name)
    if agent.name == ROLLOUT or (agent.name == BEST and (rules.file or not path.exists())):
        return Rollouts(rules.game, agent.seed)
    if agent.name != BEST:
        path = weights_path(agent.name, NAMES)
    model = load_model(path, rules.name, rules.game, threads)
    return evaluator_of(model, agent.seed, agent.classic)


def analyse(position: Position, judge: Judge, agent: Agent) -> Analysis:
    """Search for as long as the agent takes over a move."""
    return next(analyse_all([position], judge, agent))


def analyse_all(positions: Iterable[Position], judge: Judge, agent: Agent) -> Iterator[Analysis]:
    """Positions of one game, searched side by side where that fills a network's batches."""
    effort, waiting = agent.effort, iter(positions)
    for first in waiting:
        alone = isinstance(judge, Rollouts) or agent.seconds
        group = [first, *islice(waiting, 0 if alone else most_trees(first.game, agent) - 1)]
        judge.reseed(agent.seed)  # An answer does not depend on the positions before it.
        search = new_search(first.game, agent, judge, len(group), effort.simulations)
        analyses = [Analysis(each, judge, search, tree) for tree, each in enumerate(group)]
        search.think(*effort)
        yield from analyses


def new_analysis(position: Position, judge: Judge, agent: Agent, room: int = UNLIMITED) -> Analysis:
    """A search that has not begun: `think` in slices, or `step` through single simulations."""
    return Analysis(position, judge, new_search(position.game, agent, judge, room=room))


def review_game(record: Record, judge: Judge, agent: Agent) -> Iterable[Judgement]:
    """One judgement for each move, as it is made."""
    return review(record.turns, record.end, partial(analyse_all, judge=judge, agent=agent))


def most_trees(game: Game, agent: Agent) -> int:
    """How many searches have room to grow side by side."""
    fitting = EDGES_AT_ONCE // (agent.effort.simulations * game.num_actions())
    return max(1, min(MOST_TREES, fitting))


def new_search(
    game: Game, agent: Agent, judge: Judge, trees: int = 1, room: int = UNLIMITED
) -> Search:
    rule = agent.rule(game, judge)
    return Search(game, judge, rule, games=trees, width=agent.width, simulations=room)


@contextmanager
def open_player(
    rules: Rules, agent: Agent, courteous: bool = False, tables: int = 1
) -> Iterator[Player]:
    """A Go player sits at one table only, and is `courteous` when it faces a person."""
    if agent.name == RANDOM:
        yield RandomPlayer(agent.seed)
    elif agent.name.startswith(GTP):
        if not isinstance(rules.game, Go):
            raise InputError(f"{agent.name}: a GTP program plays only Go")
        with closing(GtpPlayer(agent.name.removeprefix(GTP), agent.timeout, agent.seed)) as program:
            yield program
    else:
        judge = load_judge(rules, agent)
        search = new_search(rules.game, agent, judge, tables)
        search.run(1)  # Compiling is not part of the first move's time.
        if isinstance(rules.game, Go):
            yield GoPlayer(search, judge, agent.effort, courteous)
        else:
            yield SearchPlayer(search, agent.effort)
