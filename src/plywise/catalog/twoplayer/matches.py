"""Single games and matches."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from plywise.arena import Contestant, GameRecord
from plywise.arena.match import MatchGame, dice_for, play_match
from plywise.catalog import description
from plywise.catalog.description import BEST, HUMAN, RANDOM
from plywise.catalog.options import option
from plywise.catalog.twoplayer.agents import (
    ROLLOUT,
    Agent,
    analyse,
    load_judge,
    most_trees,
)
from plywise.catalog.twoplayer.person import UNDO, Person
from plywise.errors import InputError, PlywiseError
from plywise.files import write_file
from plywise.games.position import Position
from plywise.games.twoplayer import players_of
from plywise.planning.search.levels import LEVELS
from plywise.planning.search.players import RESIGN, Player
from plywise.views.animation import Frame
from plywise.views.played import Played
from plywise.views.twoplayer import frame

if TYPE_CHECKING:
    from plywise.catalog.twoplayer.description import TurnBased

EVAL = ("eval",)
UNFINISHED = "Void"


@dataclass(frozen=True)
class Match(description.Match):
    max_moves: int | None = option(None, "A game this long is a draw.", 1, usual="1,000 or more")
    against: str | Agent | None = option(
        None,
        "The opponent, in every other seat.",
        metavar="A",
        usual=f"{ROLLOUT}; in play, you move first",
    )
    against_simulations: int | None = option(None, "If the opponent's differ.", 1)
    against_level: int | None = option(None, "Likewise.", 1, len(LEVELS))
    opening: int | None = option(None, "Random moves to start each round of games.", 0, 1000, EVAL)
    save: Path | None = option(None, "Keep each game.", verbs=EVAL, metavar="DIR")

    def opponents(self) -> list[str]:
        return [self.against] if isinstance(self.against, str) else []

    def opponent(self, rules: "TurnBased", agent: Agent) -> Agent:
        """One that is only named searches as hard as the agent does."""
        if not rules.has_opponents:
            if self.against is not None:
                raise InputError(
                    f"{rules.name} is for one player, so there is no one to play against"
                )
            return replace(agent, name=RANDOM)
        if not isinstance(other := self.against, Agent):
            other = replace(agent, name=other or ROLLOUT)
        if self.against_simulations or self.against_level:
            return replace(other, simulations=self.against_simulations, level=self.against_level)
        return other


def play_game(
    position: Position, players: Sequence[Player], dice: np.random.Generator
) -> Iterator[Position]:
    """Each position that chance leaves to a player, until the game ends or a player resigns."""
    yield (position := position.after_events(dice))
    while not (position.is_over or position.is_too_long):
        player = players[position.to_play]
        if (action := player.choose({0: position})[0]) == RESIGN:
            return
        if isinstance(player, Person) and action == UNDO:
            yield (position := player.take_back())
        else:
            yield (position := position.after(action).after_events(dice))


def play(rules: "TurnBased", agent: Agent, match: Match) -> Played:
    first, other = agent, match.opponent(rules, agent)
    if match.against is None and rules.has_opponents:
        first, other = replace(agent, name=HUMAN), _machine(agent)
    sides = [first, *[other] * (players_of(rules.game) - 1)]
    names = [side.name for side in sides]
    last, result, typed = rules.first_position(), UNFINISHED, HUMAN in names
    adviser = next((s for s in sides if rules.can_advise(s)), replace(agent, name=BEST))
    adviser = replace(adviser, level=None)
    judge = cache(lambda: load_judge(rules, adviser))
    person = Person(lambda position: analyse(rules.prepared(position), judge(), adviser))

    def frames() -> Iterator[Frame]:
        nonlocal last, result
        with ExitStack() as stack:
            stack.enter_context(rules.explaining_faults())
            seated = (
                replace(side, seed=len(sides) * agent.seed + seat)
                for seat, side in enumerate(sides)
            )
            players = [
                person
                if side.name == HUMAN
                else stack.enter_context(rules.open_player(side, typed))
                for side in seated
            ]
            for last in play_game(last, players, dice_for(agent.seed)):  # noqa: B020
                if not last.is_over:
                    yield frame(last)
                    if last.length == match.max_moves:
                        return
            words, result, *_ = rules.ending(last, between_people=typed)
            yield frame(last, words)

    return Played(
        frames(), rules.usual_delay, typed, lambda: rules.write_record(last, names, result)
    )


def _machine(agent: Agent) -> Agent:
    return replace(agent, name=BEST) if agent.name == HUMAN else agent


def contestant(rules: "TurnBased", agent: Agent, match: Match) -> Contestant:
    """The agent's side of the match, for the arena."""
    other = match.opponent(rules, agent)
    room = min(most_trees(rules.game, each) for each in (agent, other)) if rules.side_by_side else 1

    def save(folder: Path, played: MatchGame) -> None:
        end, names = played.position, (agent.name, other.name)[:: -1 if played.seat else 1]
        result = rules.ending(end).result if end.is_over or played.resigned else UNFINISHED
        suffix, text = rules.write_record(end, names, result)
        paths = (folder / f"game-{number:04}{suffix}" for number in count(played.number + 1))
        write_file(next(path for path in paths if not path.exists()), text.encode())

    def play_games(seeds: Sequence[int]) -> Iterator[GameRecord]:
        if match.save:
            match.save.mkdir(parents=True, exist_ok=True)
        totals, at_once = {"wins": 0, "losses": 0, "draws": 0}, min(len(seeds), room)
        with (
            rules.open_player(replace(agent, seed=seeds[0]), games=at_once) as first,
            rules.open_player(replace(other, seed=seeds[0] // 2), games=at_once) as second,
        ):
            games = play_match(
                rules.first_position(),
                (first, second),
                seeds,
                at_once,
                match.opening,
                match.max_moves,
            )
            try:
                for played in games:
                    if match.save:
                        save(match.save, played)
                    record = played.as_record()
                    totals = {key: n + int(record.figures.get(key, 0)) for key, n in totals.items()}
                    yield record
            except PlywiseError as error:
                if not rules.has_opponents:
                    raise
                score = ", ".join(f"{key} {n}" for key, n in totals.items())
                kept = f", saved in {match.save}" if match.save else ""
                raise PlywiseError(f"{error}. Finished games: {score}{kept}", **totals) from error

    return play_games
