"""A run's progress in Elo: each rated network plays the one before it."""

from collections.abc import Generator

from plywise.arena.match import elo, play_match
from plywise.arena.report import game_seeds
from plywise.games.position import Position
from plywise.inference.evaluator import evaluator_for
from plywise.inference.model import Model
from plywise.inference.network import Arrays, Network
from plywise.planning.search.players import Effort, SearchPlayer
from plywise.planning.search.rule import Rule
from plywise.planning.search.search import Search

FIRST_RATING = 128
GROWTH = 1.25
SIMULATIONS = 4


class Rating:
    def __init__(self, network: Network, untrained: Arrays, games: int) -> None:
        self._network, self._games = network, games
        self.rival, self.elo, self.episodes = untrained, 0.0, 0
        """The weights that were rated last, their rating, and how far the run had come."""

    def is_due(self, episodes: int) -> bool:
        return self._games > 0 and episodes >= max(FIRST_RATING, GROWTH * self.episodes)

    def update(self, weights: Arrays, episodes: int, seed: int) -> Generator[None, None, float]:
        """It pauses after each game."""
        count, scores = self._games, []
        new = quick_player(self._network, weights, count, seed)
        old = quick_player(self._network, self.rival, count, seed + 1)
        start = Position.start(self._network.game)
        for played in play_match(start, (new, old), game_seeds(seed, count), count):
            scores.append(played.as_record().figures["elo"])
            yield
        self.rival, self.elo, self.episodes = weights, self.elo + elo(scores).value, episodes
        return self.elo


def quick_player(network: Network, weights: Arrays, games: int, seed: int) -> SearchPlayer:
    evaluator = evaluator_for(Model(network, weights), seed)
    search = Search(network.game, evaluator, Rule(), games=games, simulations=SIMULATIONS)
    return SearchPlayer(search, Effort(SIMULATIONS))
