"""Agents by name, as evaluators, players and analysts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from plywise.catalog import description
from plywise.catalog.description import BEST, HUMAN, RANDOM, weights_path
from plywise.catalog.options import option
from plywise.catalog.twoplayer.networks import evaluator_of, load_model
from plywise.errors import InputError
from plywise.formats.qweights import q_function
from plywise.formats.sgf import Record
from plywise.formats.weights import read_weights
from plywise.games.position import Position
from plywise.games.setup import GameKey
from plywise.games.twoplayer import Game, events_of, players_of
from plywise.gtp.client import PATIENCE
from plywise.planning.exact import MEMORY, Solver
from plywise.planning.ranking import Appraisal, QRanker, Ranker, Ranking
from plywise.planning.search.analysis import Analysis
from plywise.planning.search.evaluators import Evaluator, Rollouts
from plywise.planning.search.levels import LEVELS, Whimsical
from plywise.planning.search.players import Effort
from plywise.planning.search.review import MoveReview, review
from plywise.planning.search.rule import TERRITORY, Rule
from plywise.planning.search.search import UNLIMITED, Search
from plywise.views import terminal

if TYPE_CHECKING:
    from plywise.catalog.twoplayer.description import TurnBased

ROLLOUT, EXACT, GTP = "rollout", "exact", "gtp:"
NAMES = (BEST, ROLLOUT, EXACT, RANDOM)
SIMULATIONS = 1600
MOST_TREES = 128
EDGES_AT_ONCE = 1_000_000
WIDTH = 8
SIMULATIONS_PER_LEAF = 100
"""A search gathers one more leaf at a time for each this many simulations, up to `WIDTH`."""

Judge = Evaluator | Ranker

_SOLVERS: WeakValueDictionary[object, Solver] = WeakValueDictionary()
"""Players of one game share its table."""


@dataclass(frozen=True)
class Agent(description.Agent):
    simulations: int | None = option(
        None, "For each move.", usual=f"{SIMULATIONS:,}, or fewer in a review or balance"
    )
    seconds: float | None = option(None, "Think this long for each move.")
    classic: bool = option(False, "Use AlphaGo Zero's search exactly, one leaf at a time.")
    _: KW_ONLY
    level: int | None = option(
        None,
        "Play at this strength, from a beginner's up.",
        1,
        len(LEVELS),
        ("play", "eval", "gtp", "balance"),
    )
    memory: float = option(
        MEMORY,
        f"Gigabytes that {EXACT} may take.",
        0.001,
        1024,
        ("solve", "play", "eval", "balance"),
    )
    timeout: float = option(
        PATIENCE, "Seconds to wait for a GTP reply.", 0.01, 1e6, ("play", "eval")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, amount in (("simulations", self.simulations), ("seconds", self.seconds)):
            if amount is not None and not 0 < amount < 1e9:
                raise InputError(f"{name} must be above 0 and below a billion, not {amount}")

    def facing(self, evaluator: Evaluator) -> "Agent":
        """With what its level means for that evaluator spelt out."""
        if not self.level:
            return self
        level = LEVELS[self.level - 1]
        usual = level.rollouts if isinstance(evaluator, Rollouts) else level.simulations
        is_naive = self.classic or level.is_naive
        return replace(self, simulations=self.simulations or usual, classic=is_naive)

    @property
    def effort(self) -> Effort:
        usual = UNLIMITED if self.seconds else SIMULATIONS
        return Effort(self.simulations or usual, self.seconds or math.inf)

    def rule(self, game: Game, evaluator: Evaluator) -> Rule:
        if isinstance(evaluator, Rollouts) and not self.classic:
            # Equal priors shrink as the moves grow, and one rollout is poor evidence.
            return Rule(exploration=max(Rule().exploration, math.sqrt(game.num_actions())))
        return (
            TERRITORY
            if hasattr(game, "territory") and not self.classic
            else Rule(classic=self.classic)
        )

    @property
    def width(self) -> int:
        wanted = self.effort.simulations // SIMULATIONS_PER_LEAF
        return 1 if self.classic else max(1, min(WIDTH, wanted))


def load_judge(rules: "TurnBased", agent: Agent, threads: int = 1) -> Judge:
    """The agent's evaluator. For a game with no shipped network, `best` is `rollout`."""
    if agent.name.startswith(GTP) and GTP not in "".join(rules.other_agents):
        raise InputError(f"{agent.name}: a GTP program plays only Go")
    if agent.name in (RANDOM, HUMAN) or agent.name.startswith(GTP):
        raise InputError(f"{agent.name} has no search; use {BEST}, {ROLLOUT}, or trained weights")
    if agent.name == EXACT:
        key = GameKey(rules.game), agent.memory
        return _SOLVERS.get(key) or _SOLVERS.setdefault(key, new_solver(rules.game, agent))
    if agent.name in (BEST, ROLLOUT):
        path = rules.best_weights() if agent.name == BEST else None
    else:
        path = weights_path(agent.name, NAMES)
    if path is None:
        return Rollouts(rules.game, agent.seed)
    if (
        players_of(game := rules.game) == 1
        and "search" not in (weights := read_weights(path, rules.name)).config
    ):
        return QRanker(
            q_function(weights, path, [math.prod(game.planes_shape())], game.num_actions())
        )
    model = load_model(path, rules.name, rules.game, threads)
    whim = LEVELS[agent.level - 1].whim_in(game) if agent.level else 0
    evaluator = evaluator_of(model, agent.seed, agent.classic or bool(whim))
    return Whimsical(evaluator, whim, agent.seed) if whim else evaluator


def load_evaluator(rules: "TurnBased", agent: Agent) -> Evaluator:
    """For what needs a search."""
    if isinstance(judge := load_judge(rules, agent), Ranker):
        raise InputError(f"{agent.name} has no search; use {BEST}, {ROLLOUT}, or trained weights")
    return judge


def new_solver(game: Game, agent: Agent) -> Solver:
    return Solver(game, agent.memory, terminal.working)


def analyse(position: Position, evaluator: Judge, agent: Agent) -> Appraisal:
    """Search for as long as the agent takes over a move."""
    return next(analyse_all([position], evaluator, agent))


def analyse_all(
    positions: Iterable[Position], evaluator: Judge, agent: Agent
) -> Iterator[Appraisal]:
    """Positions of one game, searched side by side where that fills a network's batches."""
    agent = agent if isinstance(evaluator, Ranker) else agent.facing(evaluator)
    effort, waiting = agent.effort, iter(positions)
    for first in waiting:
        if isinstance(evaluator, Ranker):
            yield Ranking(first, evaluator)
            continue
        alone = isinstance(evaluator, Rollouts) or agent.seconds or events_of(first.game)
        group = [first, *islice(waiting, 0 if alone else most_trees(first.game, agent) - 1)]
        evaluator.reseed(agent.seed)  # An answer does not depend on the positions before it.
        search = new_search(first.game, agent, evaluator, len(group), effort.simulations)
        analyses = [Analysis(each, evaluator, search, tree) for tree, each in enumerate(group)]
        search.think(*effort)
        yield from analyses


def new_analysis(
    position: Position, evaluator: Evaluator, agent: Agent, room: int = UNLIMITED
) -> Analysis:
    """A search that has not begun: `think` in slices, or `step` through single simulations."""
    return Analysis(position, evaluator, new_search(position.game, agent, evaluator, room=room))


def review_game(
    rules: "TurnBased", record: Record, evaluator: Judge, agent: Agent
) -> Iterable[MoveReview]:
    """One review for each move, as it is made."""

    def analysed(positions: list[Position]) -> Iterator[Appraisal]:
        prepare = partial(rules.prepared, by_rollouts=isinstance(evaluator, Rollouts))
        return analyse_all(map(prepare, positions), evaluator, agent)

    return review(record.turns, record.end, analysed, rules.lead_in)


def most_trees(game: Game, agent: Agent) -> int:
    """How many searches have room to grow side by side."""
    fitting = EDGES_AT_ONCE // (agent.effort.simulations * (game.num_actions() + events_of(game)))
    return max(1, min(MOST_TREES, fitting))


def new_search(
    game: Game, agent: Agent, evaluator: Evaluator, trees: int = 1, room: int = UNLIMITED
) -> Search:
    rule = agent.rule(game, evaluator)
    width = 1 if isinstance(evaluator, Rollouts) else agent.width  # They gain nothing by a batch.
    return Search(
        game, evaluator, rule, games=trees, width=width, simulations=room, seed=agent.seed
    )
