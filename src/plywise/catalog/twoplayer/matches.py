"""Single games, matches, and playing under a GTP controller."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count as count_from
from pathlib import Path
from typing import NamedTuple, TextIO

from plywise.arena import Contestant, GameRecord
from plywise.arena.match import MatchGame, play_match
from plywise.catalog.twoplayer.agents import Agent, load_judge, most_trees, new_search, open_player
from plywise.catalog.twoplayer.games import Rules
from plywise.errors import PlywiseError
from plywise.files import write_file
from plywise.formats.gtp.engine import Engine
from plywise.formats.gtp.server import Server
from plywise.formats.sgf import write_sgf
from plywise.games.go import Go
from plywise.games.go_positions import count, go_of
from plywise.games.twoplayer import Position
from plywise.planning.evaluators import Judge
from plywise.planning.go_player import GoPlayer, final_count
from plywise.planning.players import RESIGN, Player
from plywise.planning.search import UNLIMITED
from plywise.views.twoplayer import side_names, status_line


class Ending(NamedTuple):
    words: str
    sgf: str
    """For Go, the result as a record gives it, such as `B+3.5`."""


def ending(position: Position, judge: Judge | None = None) -> Ending:
    """How a game ended. If it is not over, the player to move has resigned.

    With a `judge`, dead Go stones come off before the count, as they do between people.
    """
    sides, loser = side_names(position.game), position.to_play
    if position.is_too_long and not position.is_over:
        return Ending(f"A draw, since the game has not ended in {len(position.moves):,} moves", "0")
    if not position.is_over:
        return Ending(f"{sides[loser]} resigns", f"{'WB'[loser]}+R")
    if not isinstance(position.game, Go):
        return Ending(status_line(position), "")
    final = final_count(position, judge) if judge else count(position)
    words = f"{sides[final.lead < 0]} wins by {abs(final.lead):g}" if final.lead else "A draw"
    dead = int(final.dead.sum())
    return Ending(words + (f"; dead stones: {dead}" if dead else ""), str(final))


def play_game(position: Position, players: Sequence[Player]) -> Iterator[Position]:
    """The position, and each that follows, until the game ends or a player resigns."""
    yield position
    while not (position.is_over or position.is_too_long):
        action = players[position.to_play].choose({0: position})[0]
        if action == RESIGN:
            return
        yield (position := position.after(action))


@dataclass(frozen=True)
class Match:
    rules: Rules
    against: Agent
    opening: int | None = None
    """Random moves at the start of each pair of games; a few, if None."""
    max_moves: int | None = None
    folder: Path | None = None
    """Each game is saved here as it ends: as SGF for Go, and otherwise as its moves."""

    def contestant(self, agent: Agent) -> Contestant:
        """The agent's side of the match, for the arena."""

        def play(seeds: Sequence[int]) -> Iterator[GameRecord]:
            if self.folder:
                self.folder.mkdir(parents=True, exist_ok=True)
            totals = {"wins": 0, "losses": 0, "draws": 0}
            tables = min(len(seeds), self._most_tables(agent))
            with (
                open_player(self.rules, replace(agent, seed=seeds[0]), tables=tables) as first,
                open_player(
                    self.rules, replace(self.against, seed=seeds[0] // 2), tables=tables
                ) as second,
            ):
                games = play_match(
                    self.rules.game, (first, second), seeds, tables, self.opening, self.max_moves
                )
                try:
                    for played in games:
                        self._save(played, agent)
                        record = played.as_record()
                        totals = {key: n + int(record.figures[key]) for key, n in totals.items()}
                        yield record
                except PlywiseError as error:
                    score = ", ".join(f"{key} {n}" for key, n in totals.items())
                    kept = f", saved in {self.folder}" if self.folder else ""
                    raise PlywiseError(
                        f"{error}. Finished games: {score}{kept}", **totals
                    ) from error

        return play

    def _most_tables(self, agent: Agent) -> int:
        """Games side by side fill the network's batches."""
        game = self.rules.game
        return (
            1 if isinstance(game, Go) else min(most_trees(game, a) for a in (agent, self.against))
        )

    def _save(self, played: MatchGame, agent: Agent) -> None:
        if self.folder is None:
            return
        position, game = played.position, self.rules.game
        suffix, text = "txt", ",".join(map(game.move_name, position.moves)) + "\n"
        if isinstance(game, Go):
            black, white = (agent.name, self.against.name)[:: 1 - 2 * played.colour]
            result = ending(position).sgf if position.is_over or played.resigned else "Void"
            suffix, text = "sgf", write_sgf(position, {"PB": black, "PW": white, "RE": result})
        paths = (
            self.folder / f"game-{number:04}.{suffix}" for number in count_from(played.number + 1)
        )
        write_file(next(path for path in paths if not path.exists()), text.encode())


def serve_gtp(rules: Rules, agent: Agent, source: TextIO, sink: TextIO) -> None:
    """Be a Go engine until `quit`. An agent with no limit of its own uses the clock's time."""

    def new_player(game: Go) -> GoPlayer:
        sized = rules._replace(game=game)
        judge = load_judge(sized, agent)
        return GoPlayer(new_search(game, agent, judge), judge, agent.effort)

    server = Server(source, sink)
    on_the_clock = agent.effort._replace(simulations=agent.simulations or UNLIMITED)
    game = go_of(Position.start(rules.game))
    server.serve(Engine(game, new_player, on_the_clock, server.is_interrupted).commands())
