"""Block Blast in the arena."""

import time
from collections.abc import Callable, Iterator, Sequence

from plywise.arena.report import Contestant, GameRecord, Measure
from plywise.arena.statistics import mean, total
from plywise.games.blockblast import Game, Rules
from plywise.planning.blockblast.agents import HandPlayer

MEASURES: dict[str, Measure] = {"lines": mean, "score": mean, "hands": mean, "deaths": total}
MAX_MOVES = 3000


def contestant(agent_for: Callable[[int], HandPlayer], rules: Rules, max_moves: int) -> Contestant:
    """`agent_for` takes a game's seed."""

    def play_games(seeds: Sequence[int]) -> Iterator[GameRecord]:
        agent_for(0)(Game(rules).position)  # Compiling and loading are not thinking.
        for seed in seeds:
            yield _play_game(agent_for(seed), Game(rules, seed), max_moves)

    return play_games


def _play_game(agent: HandPlayer, game: Game, max_moves: int) -> GameRecord:
    moves, seconds = 0, 0.0
    while moves < max_moves and not game.over:
        position, start = game.position, time.perf_counter()
        plan = agent(position)
        seconds += time.perf_counter() - start
        for move in plan[: max_moves - moves]:
            game.advance(move)
            moves += 1
    return GameRecord({**game.totals, "deaths": game.over}, moves, seconds)
