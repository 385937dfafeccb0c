"""The settings of self-play. The defaults learn fastest; `classic` is AlphaGo Zero's recipe."""

from typing import Any, Literal

from pydantic import Field

from plywise.formats.settings import DEFAULT, Settings, Values
from plywise.games.setup import GameKey
from plywise.games.twoplayer import Game, events_of, moves_are_cells, players_of
from plywise.inference.network import Convolutional, Dense, Network
from plywise.learning.selfplay.survey import survey
from plywise.planning.search.rule import Rule

# AlphaGo Zero's figures are for 19×19, and are scaled to a game's cells.
CLASSIC_CELLS = 361
CLASSIC_CONCENTRATION = 0.03
CLASSIC_SAMPLED_MOVES = 30
MOST_DENSE_CELLS, MOST_DENSE_INPUTS, NARROWEST_BOARD = 48, 4096, 3


class NetworkSettings(Settings):
    dense: bool = False
    """Fully connected layers of `channels` units, in place of convolutions."""
    blocks: int = Field(default=6, ge=1, le=64)
    channels: int = Field(default=32, ge=4, le=512)
    global_pooling: bool = True
    """One block in three adds a bias that is computed from the whole board."""
    value_unit: float = Field(default=1.0, ge=1e-30, le=1e30)
    """For one player: the size of a small return."""
    afterstates: bool = False
    """For one player: value the position after a move, before chance answers it."""

    def network_for(self, game: Game) -> Network:
        values: Any = {"value_unit": self.value_unit, "afterstates": self.afterstates}
        if self.dense:
            return Dense(game, self.blocks, self.channels, **values)
        return Convolutional(game, self.blocks, self.channels, self.global_pooling, **values)


class SearchSettings(Settings):
    rule: Literal["gumbel", "puct"] = "gumbel"
    simulations: int = Field(default=24, ge=1, le=100_000)
    considered: int = Field(default=16, ge=1, le=1024)
    """Gumbel: the moves sampled at the root, and never more than half the simulations."""
    value_scale: float = Field(default=0.15, gt=0)
    """Gumbel: how far the search trusts its values against the prior."""
    exploration: float = Field(default=1.5, ge=0)
    noise: float = Field(default=0.25, ge=0, le=1)
    """PUCT: the share of Dirichlet noise in the root's priors."""
    classic: bool = False
    """Search every legal move, and start an unvisited one at Q = 0."""
    lead_weight: float = Field(default=0.1, ge=0, le=1)
    """In a game with territory, the share of a leaf's value that comes from the lead."""
    decided: float = Field(default=0.85, gt=0)
    """A game whose value stays beyond this is hurried to its end. Above 1, none is."""
    varied_starts: bool = True
    """Use the game's `vary`, which in Go changes komi and gives handicaps."""

    def as_rule(self, cells: int) -> Rule:
        usual = Rule(self.exploration, self.classic, value_scale=self.value_scale)
        if self.rule == "gumbel":
            return usual._replace(considered=self.considered)
        alpha = CLASSIC_CONCENTRATION * CLASSIC_CELLS / cells
        return usual._replace(noise=self.noise, concentration=alpha)

    def sampled_moves(self, cells: int) -> int:
        """The opening moves at τ = 1. Gumbel search has its own noise, and needs none."""
        scaled = max(1, round(CLASSIC_SAMPLED_MOVES * cells / CLASSIC_CELLS))
        return scaled if self.rule == "puct" else 0


class LearnerSettings(Settings):
    batch: int = Field(default=256, ge=1, le=65_536)
    reuse: float = Field(default=2.0, gt=0, le=1000)
    """Samples drawn for each position that is added."""
    window: int = Field(default=400_000, ge=1, le=10_000_000)
    """The most positions to draw from. Fewer are kept early on, while play changes quickly."""
    optimizer: Literal["muon", "soap", "sgd"] = "muon"
    rate: float = Field(default=0.008, gt=0, le=1)
    """The learning rate at first. It halves by step 3,000, and goes on falling as 1/√steps."""
    annealing: float = Field(default=0.0, ge=0, le=1)
    """The share of the rate that is also taken away by the end of the budget."""
    weight_decay: float = Field(default=0.03, ge=0)
    averaging: float = Field(default=0.02, ge=0, le=1)
    """The weights that play are an average over about this share of the steps so far."""
    symmetries: bool = True
    search_value: float = Field(default=0.5, ge=0, le=1)
    """The share of the value target that comes from the next searches, and not the result."""
    trace: float = Field(default=0.8, ge=0, le=1)
    """λ: in that share, each later search counts this much less than the one before."""
    territory_weight: float = Field(default=1.5, ge=0)
    """The weight of the losses for ownership and the lead."""
    reply_weight: float = Field(default=0.15, ge=0)
    """The weight of the loss for predicting the next search's policy."""


class SelfPlaySettings(Settings):
    seed: int = Field(default=0, ge=0)
    game: dict[str, bool | int | float | str] = Field(default_factory=dict)
    """The game's own settings, such as `size` and `komi`."""
    games_at_once: int | None = Field(default=None, ge=1, le=8192)
    """For each worker. If unset, 64, or 384 for a dense network."""
    rating_games: int = Field(default=64, ge=0, le=4096)
    """Games against an earlier checkpoint, each time that the run has grown by a quarter."""
    network: NetworkSettings = NetworkSettings()
    search: SearchSettings = SearchSettings()
    learner: LearnerSettings = LearnerSettings()


DENSE: Values = {
    "network": {"dense": True, "blocks": 2, "channels": 256},
    "learner": {"batch": 1024, "rate": 0.005, "window": 2_000_000},
}
CLASSIC: Values = {
    "games_at_once": 16,
    "network": {"global_pooling": False},
    "search": {
        "rule": "puct",
        "simulations": 1600,
        "classic": True,
        "lead_weight": 0.0,
        "decided": 2.0,
        "varied_starts": False,
    },
    "learner": {
        "reuse": 8.0,
        "optimizer": "sgd",
        "rate": 0.01,
        "weight_decay": 1e-4,
        "averaging": 0.0,
        "search_value": 0.0,
        "territory_weight": 0.0,
        "reply_weight": 0.0,
    },
}


def presets_for(game: Game) -> dict[str, Values]:
    if players_of(game) == 1:
        return {DEFAULT: _for_one(game)}
    default: dict[str, Any] = {**DENSE} if _suits_dense(game) else {}
    if events_of(game):  # One game's result is mostly luck.
        default["learner"] = {**default.get("learner", {}), "search_value": 1.0}
    return {DEFAULT: default, "classic": CLASSIC}


def _suits_dense(game: Game) -> bool:
    """Convolutions pay where the planes are a large board, or one whose cells are the moves."""
    _, rows, columns = game.planes_shape()
    if min(rows, columns) < NARROWEST_BOARD:
        return True
    is_plain = not events_of(game) and players_of(game) == 2
    if moves_are_cells(game) and (is_plain or rows * columns > MOST_DENSE_CELLS):
        return False
    return rows * columns <= MOST_DENSE_CELLS or not (is_plain or rows == columns)


def _for_one(game: Game) -> Values:
    found, (planes, rows, columns) = survey(GameKey(game)), game.planes_shape()
    dense = {"dense": True, "blocks": 1, "channels": 192}
    return {
        "games_at_once": max(16, min(256, 2**14 // game.num_actions())),
        "network": found._asdict()
        | (dense if planes * rows * columns <= MOST_DENSE_INPUTS else {}),
        "search": {"simulations": 1 if found.afterstates else 48},
        "learner": {
            "batch": 1024,
            "reuse": 1.0,
            "optimizer": "soap",
            "rate": 0.004,
            "weight_decay": 0.01,
            "trace": 0.7,
            "annealing": 0.98,
            "averaging": 0.002,
        },
    }
