"""What Go has beyond the protocol: records, counting, passing and resigning, and GTP."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from plywise.catalog.description import Answer
from plywise.catalog.options import option
from plywise.catalog.twoplayer.agents import GTP, Agent, load_evaluator, new_search
from plywise.catalog.twoplayer.description import Ending, RuleOptions, TurnBased
from plywise.catalog.twoplayer.solving import Analysing
from plywise.errors import InputError
from plywise.files import protect_inputs, unused_name
from plywise.formats.sgf import MAX_BYTES, Record, commented_sgf, read_sgf, write_sgf
from plywise.formats.text import read_bytes
from plywise.games.go import COLOURS, MAX_KOMI, SIZES, Go
from plywise.games.go.positions import count, go_of
from plywise.games.position import Position
from plywise.gtp.client import GtpPlayer
from plywise.gtp.engine import Engine
from plywise.gtp.server import Server
from plywise.planning.search.analysis import Analysis
from plywise.planning.search.evaluators import Evaluator
from plywise.planning.search.go_player import GoPlayer, final_count, ownership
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
        usual="7.5, or a record's own",
    )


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

    def read_record(self, source: str) -> Record:
        return read_sgf(read_bytes(source, MAX_BYTES), self.options.komi)

    def write_record(
        self, position: Position, names: Sequence[str], result: str
    ) -> tuple[str, str]:
        return ".sgf", write_sgf(position, {"PB": names[0], "PW": names[1], "RE": result})

    def save_review(
        self, source: str, record: Record, reviews: list[MoveReview], asked: GoAnalysing
    ) -> Path:
        stem = "game" if source == "-" else Path(source).stem
        path = asked.save or unused_name(Path(f"{stem}-review.sgf"))
        terminal.save_record(path, commented_sgf(record, reviews))
        return path

    def describe(self, position: Position) -> dict[str, object]:
        return go_of(position)._asdict() | super().describe(position)

    def ending(
        self, position: Position, evaluator: Callable[[], Evaluator] | None = None
    ) -> Ending:
        """With an `evaluator`, dead stones come off before the count, as they do between people."""
        if not position.is_over:
            return super().ending(position)
        final = final_count(position, evaluator()) if evaluator else count(position)
        words = f"{COLOURS[final.lead < 0]} wins by {abs(final.lead):g}" if final.lead else "A draw"
        dead = int(final.dead.sum())
        return Ending(words + (f"; dead stones: {dead}" if dead else ""), str(final))

    def final_owners(self, position: Position, evaluator: Callable[[], Evaluator]) -> list[float]:
        return list(ownership(position, evaluator()).tolist())

    def settle(self, analysis: Analysis, effort: Effort) -> int:
        """It may pass or resign instead."""
        return self.player(analysis.search, analysis.evaluator, effort, True).move(
            analysis.position, effort
        )

    def player(
        self, search: Search, evaluator: Evaluator, effort: Effort, courteous: bool
    ) -> GoPlayer:
        return GoPlayer(search, evaluator, effort, courteous)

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

        def new_player(game: Go) -> GoPlayer:
            evaluator = load_evaluator(self.with_game(game), agent)
            return GoPlayer(new_search(game, agent, evaluator), evaluator, agent.effort)

        server = Server(source, sink)
        on_the_clock = agent.effort._replace(simulations=agent.simulations or UNLIMITED)
        engine = Engine(go_of(self.start()), new_player, on_the_clock, server.is_interrupted)
        server.serve(engine.commands())
