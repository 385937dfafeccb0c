"""What a worker is given, and what it brings back."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import generic
from plywise.games.compiling import compiled
from plywise.games.twoplayer import Game, State, players_of
from plywise.inference.evaluator import evaluator_for
from plywise.inference.model import Model
from plywise.inference.network import Arrays
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.replay import USUAL_START, Games
from plywise.learning.selfplay.settings import SelfPlaySettings
from plywise.planning.search.search import Search

if TYPE_CHECKING:
    from plywise.learning.selfplay.alone import Trail, Underway


class Job(NamedTuple):
    parcel: Parcel
    settings: SelfPlaySettings
    weights: Arrays
    games: int
    seed: int
    underway: "Underway | None" = None
    """The first of a lone player's games, if they have begun."""

    def prepare(self) -> tuple[Search, NDArray[np.int64], np.random.Generator]:
        """A search with a tree for each game, what `vary` was given for each, and the dice."""
        game, settings, rng = (
            self.parcel.game,
            self.settings.search,
            np.random.default_rng(self.seed),
        )
        _, rows, columns = game.planes_shape()
        # A lone player's moves differ by less than 8 bits can tell.
        model = Model(self.settings.network.network_for(game), self.weights, players_of(game) > 1)
        search = Search(
            game,
            evaluator_for(model, int(rng.integers(2**62)), settings.lead_weight),
            settings.as_rule(rows * columns),
            games=self.games,
            simulations=settings.simulations,
            seed=int(rng.integers(2**62)),
        )
        starts = np.full(self.games, USUAL_START)
        if settings.varied_starts and hasattr(game, "vary"):
            starts = rng.integers(2**63, size=self.games)
            compiled(_vary_all, game)(search.forest.states, starts)
        search.start_from(search.forest.states)
        return search, starts, rng


class Harvest(NamedTuple):
    games: "Games | Trail"
    moves: int
    lengths: NDArray[np.int64]
    """Of the games that have ended."""
    returns: NDArray[np.float64] = np.zeros(0)
    """Of those of a lone player's that were played from the start, with no random move."""
    underway: "Underway | None" = None


@generic
def _vary_all(game: Game, states: State, starts: NDArray[np.int64]) -> None:
    for index in range(len(states)):
        game.vary(states[index], starts[index])  # type: ignore[attr-defined]
