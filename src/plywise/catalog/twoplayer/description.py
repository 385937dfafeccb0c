"""The description that serves any game in the protocol. A game with more, as Go is, extends it."""

import copy
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from plywise import catalog, models
from plywise.arena import Contestant
from plywise.arena.match import dice_for, measures_for
from plywise.catalog.description import (
    BEST,
    HUMAN,
    RANDOM,
    Answer,
    Description,
    Policy,
    Values,
    unvalued,
    weights_path,
)
from plywise.catalog.options import Options, settings_option
from plywise.catalog.twoplayer import matches, solving
from plywise.catalog.twoplayer.agents import GTP, NAMES, Agent, analyse, load_judge, new_search
from plywise.compiled.binding import is_stale
from plywise.errors import InputError, PlywiseError
from plywise.formats.moves import MAX_BYTES, read_moves, write_moves
from plywise.formats.sgf import Record
from plywise.formats.text import decode, read_bytes
from plywise.games.checking import Findings, check_game
from plywise.games.compiling import slow_methods
from plywise.games.loading import load_game, place_of
from plywise.games.position import Position
from plywise.games.setup import GameKey, label, plain_settings, with_options
from plywise.games.twoplayer import Game, appearance_of, events_of, players_of
from plywise.planning.ranking import Appraisal, Ranker, RankingPlayer
from plywise.planning.search.analysis import Analysis
from plywise.planning.search.evaluators import Rollouts
from plywise.planning.search.players import Effort, Player, RandomPlayer, SearchPlayer
from plywise.planning.search.review import MoveReview
from plywise.planning.search.search import Search
from plywise.views.animation import Frame
from plywise.views.notebook import Drawn
from plywise.views.played import Played
from plywise.views.twoplayer import frame, status_line

if TYPE_CHECKING:
    from plywise.learning.dqn.method import QTask

QUICK_CHECK_GAMES = 2
VARIED_TEMPERATURE = 0.25


@dataclass(frozen=True)
class RuleOptions(Options):
    settings: dict[str, Any] = settings_option()

    def as_settings(self) -> dict[str, Any]:
        given = self.given()
        return {**given.pop("settings", {}), **given}


class Ending(NamedTuple):
    words: str
    result: str = ""
    """As a record gives it, such as `B+3.5`."""
    owners: list[float] | None = None
    """If points were counted: each one's, from 1 for the first player's to −1."""
    dead: Sequence[int] = ()


@dataclass(frozen=True, eq=False, repr=False)
class TwoPlayerPosition(Drawn, Position):
    def after(self, action: int | str) -> Self:
        """The position after a move, which is given by its number or by its name.

        Where it is chance's turn, that is an event.
        """
        if isinstance(action, str):
            action = self.action_named(action)
        elif action not in self.options():
            raise InputError(f"{action!r} is not a legal action here")
        return super().after(action)

    def frame(self) -> Frame:
        return frame(self)


class TurnBased(Description):
    option_type, agent_type, match_type = RuleOptions, Agent, matches.Match
    solving_type, position_type, records = solving.Analysing, Position, (".gif", ".txt")
    agents, usual_games, usual_delay, page = NAMES, 20, 0.3, "twoplayer"
    inputs = "The moves and events so far, as 4453 or a1,b2; or - for standard input."

    def __init__(self, entry: catalog.Entry, source: Any, options: RuleOptions) -> None:
        super().__init__(entry, source, options)
        self.file: str | None = None
        """Where a user's rules are written."""
        if entry is catalog.OWN_GAME:
            self.name, self.address, self.file = _whereabouts(source)
        self.game = self.rules_with({})
        self.measures, self.has_opponents = measures_for(self.game), players_of(self.game) > 1

    def rules_with(self, settings: Mapping[str, Any]) -> Game:
        """A user's game gets a quick check first."""
        settings = {**settings, **self.options.as_settings()}
        if isinstance(self.source, str):
            game = load_game(self.entry.rules or self.source, settings)
        else:
            game = with_options(self.source, settings)
            if self.file and is_stale(type(game)):
                raise InputError(
                    f"{self.name}: a value that it uses has changed since it was compiled; "
                    "define the class and its functions again"
                )
        if self.file:
            _check_quickly(GameKey(game), self.file)
        game.initial()  # It refuses settings that are out of range.
        return game

    def with_game(self, game: Game) -> Self:
        """For a position that brings its own settings, as a record does."""
        changed = copy.copy(self)
        changed.game = game
        return changed

    def check(self, games: int = 100, seed: int = 0) -> Findings:
        return check_game(self.game, self.file or self.name, games, seed)

    def start(self, seed: int = 0) -> TwoPlayerPosition:
        return TwoPlayerPosition.of(self.first_position())

    def read(self, source: str | os.PathLike[str]) -> TwoPlayerPosition:
        """A `Path` holds what would else be given as text."""
        is_listed = isinstance(source, os.PathLike) and ".txt" in self.records
        text = decode(read_bytes(Path(source), MAX_BYTES)) if is_listed else str(source)
        end = self.read_record(text).end
        return TwoPlayerPosition.of(end)

    def policy(self, agent: Agent) -> Policy:
        # A wrong agent is refused now, and not at its first move.
        judge = None if agent.name == RANDOM else load_judge(self, agent)
        rng, dice = np.random.default_rng(agent.seed), dice_for(agent.seed)

        def decide(position: Position) -> tuple[int, Values]:
            if type(position.game).__name__ != type(self.game).__name__:
                raise InputError(f"this agent plays {self.name}, and not {position.game}")
            position, values = Position.of(position), unvalued(position.legal())
            if judge is None or position.is_chance:
                return position.draw_one(dice if position.is_chance else rng), values
            is_same = isinstance(judge, Ranker) and label(position.game) == label(self.game)
            own = judge if is_same else load_judge(self.with_game(position.game), agent)
            for edge in (moves := analyse(self.prepared(position), own, agent).moves()):
                if edge.is_valued:
                    values[edge.action] = edge.worth
            return moves[0].action, values

        return Policy(self, agent, decide)

    def solver(
        self, inputs: Sequence[str], agent: Agent, asked: solving.Analysing
    ) -> Callable[[str], Answer]:
        return solving.solver(self, inputs, agent, asked)

    def contestant(self, agent: Agent, match: matches.Match) -> Contestant:
        return matches.contestant(self, agent, match)

    def play(self, agent: Agent, match: matches.Match) -> Played:
        return matches.play(self, agent, match)

    @property
    def q_task(self) -> Callable[[], "QTask"] | None:
        """Q-learning is for one player."""

        def task() -> "QTask":
            from plywise.learning.dqn import oneplayer  # Gymnasium is slow to import.

            return oneplayer.task(self.name, self.rules_with)

        return None if self.has_opponents else task

    def can_advise(self, agent: Agent) -> bool:
        return agent.name not in (RANDOM, HUMAN) and not agent.name.startswith(GTP)

    def weights_of(self, agent: str) -> Path:
        best = self.best_weights()
        return best if best and agent == BEST else weights_path(agent, [BEST] * bool(best))

    def best_weights(self) -> Path | None:
        """The shipped network, if this game has one."""
        path = models.shipped(self.name)
        return path if path.exists() and not self.file else None

    def learned(self, config: Mapping[str, Any]) -> Self:
        settings = config.get("game")
        if not self.is_instance and isinstance(settings, dict):
            return self.with_defaults(self.option_type(settings))
        return self

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        settings = plain_settings(self.game) if self.is_instance else self.options.as_settings()
        return {"game": settings}

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """An error from a user's compiled rules has no line number to give."""
        try:
            yield
        except (ArithmeticError, AssertionError, LookupError, ValueError) as error:
            if self.file is None or isinstance(error, PlywiseError):
                raise
            raise InputError(
                f"{place_of(error, self.file)}: the rules raised {type(error).__name__}: {error}. "
                "`plywise check` with more --games may find the line"
            ) from error

    # What a game with records or customs of its own replaces.

    side_by_side = True
    """Whether one player can play several games at once, which fills a network's batches."""

    def first_position(self) -> Position:
        return Position.start(self.game)

    def prepared(self, position: Position, by_rollouts: bool = False) -> Position:
        """For a search on a person's behalf. A review `by_rollouts` may get more help."""
        return position

    def lead_in(self, analysis: Appraisal) -> float | None:
        """The first player's, in points."""
        return None

    def caution(self, position: Position, agent: Agent) -> str:
        """Why an answer there is not to be trusted, if it is not."""
        return ""

    def read_record(self, source: str) -> Record:
        return read_moves(self.game, source)

    def write_record(
        self, position: Position, names: Sequence[str], result: str
    ) -> tuple[str, str]:
        """A suffix, and the text."""
        return ".txt", write_moves(position)

    def save_review(
        self, source: str, record: Record, reviews: list[MoveReview], asked: Any, caution: str
    ) -> Path | None:
        return None

    def describe(self, position: Position) -> dict[str, object]:
        game, rows = position.game, appearance_of(position.game).rows
        board = rows(position.state) if rows else game.draw(position.state).splitlines()
        return {"board": board, "to_play": position.to_play, "over": position.is_over}

    def ending(
        self, position: Position, between_people: bool = False, corrections: Sequence[int] = ()
    ) -> Ending:
        """If the game is not over, the player to move has resigned."""
        if position.is_over:
            return Ending(status_line(position))
        if position.is_too_long:
            verdict = "A draw" if self.has_opponents else f"{status_line(position)}, and stopped"
            return Ending(
                f"{verdict}, since the game has not ended in {position.length:,} moves", "0"
            )
        loser = position.to_play
        return Ending(
            f"{appearance_of(position.game).sides[loser]} resigns", f"{'WB'[loser > 0]}+R"
        )

    def facts(self, position: Position) -> dict[str, str]:
        """What a player would want beside the board."""
        return {}

    def star_points(self) -> list[int]:
        return []

    def settle(self, analysis: Analysis, effort: Effort) -> int:
        """The move to play against a person, once it has been searched."""
        return analysis.moves()[0].action

    def player(self, search: Search, effort: Effort, courteous: bool) -> Player:
        return SearchPlayer(search, effort)

    @contextmanager
    def open_player(
        self, agent: Agent, courteous: bool = False, games: int = 1, varied: bool = False
    ) -> Iterator[Player]:
        """A player is `courteous` when it faces a person. A `varied` one repeats no game."""
        if agent.name == RANDOM:
            yield RandomPlayer(agent.seed)
        elif isinstance(evaluator := load_judge(self, agent), Ranker):
            evaluator.rank(Position.start(self.game))  # Solving is no part of a move's time.
            yield RankingPlayer(evaluator, np.random.default_rng(agent.seed) if varied else None)
        else:
            search = new_search(self.game, agent := agent.facing(evaluator), evaluator, games)
            search.run(1)  # Compiling is not part of the first move's time.
            if varied and not (
                isinstance(evaluator, Rollouts) or events_of(self.game) or search.rule.lookahead
            ):
                yield SearchPlayer(search, agent.effort, VARIED_TEMPERATURE)
            else:
                yield self.player(search, agent.effort, courteous)


def open_game(name: str, options: Mapping[str, Any] | None = None) -> TurnBased:
    """`make`, for what must be a game in the protocol."""
    try:
        entry = catalog.find(name)
    except InputError:
        entry = None
    if entry is None or not issubclass(kind := entry.kind, TurnBased):
        names = [each.name for each in catalog.GAMES if each.rules]
        raise InputError(f"{name}: a turn-based game is {', '.join(names)} or FILE.py:Class")
    return kind(entry, name, kind.option_type.of(options or {}))


@lru_cache(maxsize=16)
def _check_quickly(key: GameKey, file: str) -> None:
    check_game(key.game, file, QUICK_CHECK_GAMES)
    if slow := slow_methods(key.game):
        logging.getLogger(__name__).warning(
            "%s runs slowly, with %s as plain Python. `plywise check` says how to compile it.",
            type(key.game).__name__,
            ", ".join(slow),
        )


def _whereabouts(source: Any) -> tuple[str, str | None, str]:
    """The name, the address and the file of a user's game."""
    if isinstance(source, str):
        file, _, name = source.rpartition(":")
    else:
        kind = source if isinstance(source, type) else type(source)
        home, name = sys.modules.get(kind.__module__), kind.__name__
        file = getattr(home, "__file__", None) or ""
        # To load a script again would be to run it again.
        if kind.__module__ == "__main__" or not file or getattr(home, name, None) is not kind:
            code = getattr(getattr(kind, "step", None), "__code__", None)
            return name, None, code.co_filename if code else name
    path = Path(file).resolve()
    return f"{path.name}:{name}", f"{path}:{name}", file
