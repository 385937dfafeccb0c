"""What Go has beyond the protocol: records, counting, passing and resigning, and GTP."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO, cast

import numpy as np

from plywise import models
from plywise.catalog.description import BEST, Answer
from plywise.catalog.options import option
from plywise.catalog.twoplayer.agents import GTP, ROLLOUT, Agent, load_evaluator, new_search
from plywise.catalog.twoplayer.description import Ending, RuleOptions, TurnBased
from plywise.catalog.twoplayer.networks import load_model
from plywise.catalog.twoplayer.solving import Analysing
from plywise.errors import InputError, naming
from plywise.files import protect_inputs, unused_name
from plywise.formats.sgf import MAX_BYTES, Record, commented_sgf, read_sgf, write_sgf
from plywise.formats.sgf.header import HANDICAP_KOMI, JAPANESE_KOMI
from plywise.formats.text import read_bytes
from plywise.games.go import COLOURS, MAX_KOMI, SIZES, Go
from plywise.games.go.board import HANDICAP, PLACED
from plywise.games.go.positions import (
    chains,
    count,
    go_of,
    handicap_points,
    stones_of,
    with_handicap_stones,
    with_rules,
    with_turn,
)
from plywise.games.go.scoring import Rules
from plywise.games.position import Position
from plywise.games.twoplayer import Game
from plywise.gtp.client import GtpPlayer
from plywise.gtp.engine import Engine
from plywise.gtp.server import Server
from plywise.inference.evaluator import NetworkEvaluator
from plywise.planning.go.player import GoPlayer
from plywise.planning.go.referee import LARGEST_SMALL_BOARD, Referee
from plywise.planning.ranking import Appraisal
from plywise.planning.search.analysis import Analysis
from plywise.planning.search.players import Effort, Player
from plywise.planning.search.review import MoveReview
from plywise.planning.search.search import UNLIMITED, Search
from plywise.views import terminal


@dataclass(frozen=True)
class GoOptions(RuleOptions):
    size: int | None = option(
        None,
        "Lines a side.",
        SIZES[0],
        SIZES[-1],
        ("play", "eval", "train", "gtp", "balance"),
        usual="9",
        menu=(5, 7, 9, 13, 19),
        menu_start=9,
    )
    komi: float | None = option(
        None,
        "White's points for moving second.",
        -MAX_KOMI,
        MAX_KOMI,
        usual="7.5; 6.5 under Japanese rules; 0.5 with a handicap; or a record's own",
        menu=(None, 0.5, 5.5, 6.5, 7.0, 7.5),
    )
    rules: Rules | None = option(
        None,
        "How to count.",
        verbs=("solve", "play", "gtp"),
        usual="chinese, or a record's own",
        menu=(Rules.CHINESE, Rules.JAPANESE),
    )
    handicap: int | None = option(
        None,
        "Black's stones at the start.",
        0,
        9,
        ("play", "eval", "balance"),
        menu=(0, *range(2, 10)),
    )

    def as_settings(self) -> dict[str, Any]:
        """The others are part of a position."""
        usual = (
            HANDICAP_KOMI
            if self.handicap
            else JAPANESE_KOMI
            if self.rules == Rules.JAPANESE
            else None
        )
        given = {"size": self.size, "komi": usual if self.komi is None else self.komi}
        return {
            **self.settings,
            **{key: value for key, value in given.items() if value is not None},
        }


@dataclass(frozen=True)
class GoAnalysing(Analysing):
    save: Path | None = option(
        None, "Where --review writes its SGF.", metavar="FILE", suffixes=(".sgf",)
    )


class GoGame(TurnBased):
    option_type, solving_type = GoOptions, GoAnalysing
    records, side_by_side = (".gif", ".sgf"), False
    inputs = "SGF, GIB or NGF records, or - for standard input."
    other_agents = (f"{GTP}COMMAND", *TurnBased.other_agents)

    def solver(self, inputs: Sequence[str], agent: Agent, asked: Any) -> Callable[[str], Answer]:
        if asked.save and not (asked.review and len(inputs) == 1):
            raise InputError("--save is for the --review of one Go record")
        protect_inputs([asked.save], inputs)
        return super().solver(inputs, agent, asked)

    def first_position(self) -> Position:
        start = with_rules(Position.start(self.game), self.options.rules or Rules.CHINESE)
        if (stones := self.options.handicap or 0) < 2:
            return start
        with naming(f"a handicap of {stones} on {go_of(start).size}x{go_of(start).size}"):
            return with_handicap_stones(start, handicap_points(go_of(start).size, stones))

    def best_weights(self) -> Path:
        return _network_for(cast(Go, self.game).size)

    def referee(self, game: Game) -> Referee:
        return _referee(cast(Go, game).size)

    def prepared(self, position: Position, by_rollouts: bool = False) -> Position:
        """In rollouts dead stones come back to life, so there the referee has the last word."""
        if position.is_over:
            return position
        return self.referee(position.game).between_people(
            with_turn(position, position.to_play), by_rollouts
        )

    def lead_in(self, analysis: Appraisal) -> float:
        line = [edge for best in analysis.moves()[:1] for edge in analysis.line(best)]
        return self.referee(analysis.position.game).lead(analysis.position, line)

    def caution(self, position: Position, agent: Agent) -> str:
        if agent.name == ROLLOUT:
            return "random rollouts play Go like a beginner, and miss most of what matters"
        if agent.name == BEST and go_of(position).size > LARGEST_SMALL_BOARD:
            return "on a board this large the network is a weak amateur, and misjudges large fights"
        return ""

    def read_record(self, source: str) -> Record:
        return read_sgf(read_bytes(source, MAX_BYTES), self.options.komi, self.options.rules)

    def write_record(
        self, position: Position, names: Sequence[str], result: str
    ) -> tuple[str, str]:
        given = dict(zip(("PB", "PW"), names, strict=False)) | ({"RE": result} if result else {})
        return ".sgf", write_sgf(position, given)

    def save_review(
        self,
        source: str,
        record: Record,
        reviews: list[MoveReview],
        asked: GoAnalysing,
        caution: str,
    ) -> Path:
        stem = "game" if source == "-" else Path(source).stem
        path = asked.save or unused_name(Path(f"{stem}-review.sgf"))
        terminal.save_record(path, commented_sgf(record, reviews, caution))
        return path

    def describe(self, position: Position) -> dict[str, object]:
        counting = {"rules": Rules.of(position.state), "handicap": int(position.state[HANDICAP])}
        return go_of(position)._asdict() | counting | super().describe(position)

    def ending(
        self, position: Position, between_people: bool = False, corrections: Sequence[int] = ()
    ) -> Ending:
        """Programs count every stone as alive, except under Japanese rules.

        Each of the `corrections` is a point whose chain the players judge the other way.
        """
        if not position.is_over:
            return super().ending(position)
        rules = Rules.of(position.state)
        is_judged = between_people or rules == Rules.JAPANESE
        final = self.referee(position.game).count(position) if is_judged else count(position)
        chain = chains(position)
        for point in corrections:
            if point >= len(chain) or not chain[point]:
                raise InputError(f"the point {point} has no stone to correct")
            final = count(position, final.dead ^ (chain == chain[point]))
        words = f"{COLOURS[final.lead < 0]} wins by {abs(final.lead):g}" if final.lead else "A draw"
        words += f", {final.points[0]:g} to {final.points[1]:g} by {rules.title_words} rules"
        dead = np.flatnonzero(final.dead).tolist()
        words += f"; dead stones: {len(dead)}" if dead else ""
        return Ending(words, str(final), final.owners.astype(float).tolist(), dead)

    def facts(self, position: Position) -> dict[str, str]:
        state = position.state
        lost = state[PLACED : PLACED + 2] - np.bincount(stones_of(position), minlength=3)[:2]
        return {
            "Rules": Rules.of(state).title_words,
            "Komi": f"{go_of(position).komi:g}",
            **({"Handicap": str(state[HANDICAP])} if state[HANDICAP] else {}),
            "Captures": f"Black {lost[1]}, White {lost[0]}",
        }

    def star_points(self) -> list[int]:
        size = cast(Go, self.game).size
        stars = 0 if size < 7 else 4 if size % 2 == 0 or size == 7 else 9 if size > 13 else 5
        return handicap_points(size, stars) if stars else []

    def settle(self, analysis: Analysis, effort: Effort) -> int:
        """It may pass or resign instead."""
        return self.player(analysis.search, effort, True).move(analysis.position, effort)

    def player(self, search: Search, effort: Effort, courteous: bool) -> GoPlayer:
        return GoPlayer(search, self.referee(search.game), effort, courteous)

    @contextmanager
    def open_player(
        self, agent: Agent, courteous: bool = False, games: int = 1, varied: bool = False
    ) -> Iterator[Player]:
        if agent.name.startswith(GTP):
            with closing(
                GtpPlayer(agent.name.removeprefix(GTP), agent.timeout, agent.seed)
            ) as program:
                yield program
        else:
            with super().open_player(agent, courteous, games, varied) as player:
                yield player

    def serve_gtp(self, agent: Agent, source: TextIO, sink: TextIO) -> None:
        """Be a Go engine until `quit`. An agent with no limit of its own uses the clock's time."""
        if agent.level:
            agent = agent.facing(load_evaluator(self, agent))

        def new_player(game: Go) -> GoPlayer:
            evaluator = load_evaluator(self.with_game(game), agent)
            return self.player(new_search(game, agent, evaluator), agent.effort, False)

        server = Server(source, sink)
        on_the_clock = agent.effort._replace(simulations=agent.simulations or UNLIMITED)
        engine = Engine(self.first_position(), new_player, on_the_clock, server.is_interrupted)
        server.serve(engine.commands())


def _network_for(size: int) -> Path:
    return models.shipped("go-large" if size > LARGEST_SMALL_BOARD else "go")


@lru_cache(maxsize=4)
def _referee(size: int) -> Referee:
    return Referee(NetworkEvaluator(load_model(_network_for(size), "go", Go(size))))
