"""`balance`: is the game fair, how long is it, and does thinking pay?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from plywise import arena
from plywise.arena import GameRecord, Report, balance
from plywise.arena.match import MatchGame, play_match
from plywise.catalog.twoplayer.agents import Agent, most_trees
from plywise.games.twoplayer import players_of
from plywise.planning.search.players import Player

if TYPE_CHECKING:
    from plywise.catalog.twoplayer.description import TurnBased

GAMES, SIMULATIONS = 200, 100
DEEPER = 4
"""The thinker has this many times the others' simulations, or their time."""
DEEPER_SHARE = 0.5
"""Of the number of games, which it plays on top of them."""


def games_in_all(games: int) -> int:
    return games + _deeper_games(games)


def judge_balance(
    rules: "TurnBased",
    agent: Agent,
    games: int = GAMES,
    max_moves: int | None = None,
    on_game: Callable[[GameRecord], object] = lambda record: None,
) -> Report:
    if not agent.seconds:
        agent = replace(agent, simulations=agent.simulations or SIMULATIONS)
    deeper = replace(
        agent,
        simulations=agent.simulations and DEEPER * agent.simulations,
        seconds=agent.seconds and DEEPER * agent.seconds,
        seed=agent.seed + 1,
    )
    at_once = min(games, most_trees(rules.game, deeper)) if rules.side_by_side else 1

    def play(first: Player, others: Player, seeds: Sequence[int]) -> Iterator[MatchGame]:
        return play_match(rules.first_position(), (first, others), seeds, at_once, 0, max_moves)

    open_player = partial(rules.open_player, games=at_once, varied=True)
    with rules.explaining_faults(), open_player(agent) as equal:
        report = arena.evaluate(
            agent.name,
            lambda seeds: map(
                partial(balance.as_record, rules.first_position()), play(equal, equal, seeds)
            ),
            balance.measures_for(rules.game),
            games,
            agent.seed,
            on_game,
        )
        if not hasattr(equal, "effort"):
            return replace(report, estimates={**report.estimates, "thinking": None})
        key, measure = (
            ("return", arena.mean) if players_of(rules.game) == 1 else ("elo", arena.rate)
        )
        with open_player(deeper) as thinker:
            thinking = arena.evaluate(
                agent.name,
                lambda seeds: (played.as_record() for played in play(thinker, equal, seeds)),
                {key: measure},
                _deeper_games(games),
                deeper.seed,
                on_game,
            ).estimates[key]
    return replace(report, estimates={**report.estimates, "thinking": thinking})


def _deeper_games(games: int) -> int:
    return max(1, round(DEEPER_SHARE * games))
