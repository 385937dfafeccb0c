"""The loop of self-play: play games with the latest weights, learn from them, and repeat."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from statistics import fmean

import numpy as np
import torch

from plywise.arena.match import elo, play_match
from plywise.arena.report import game_seeds
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.weights import Weights
from plywise.games.loading import load_game
from plywise.games.twoplayer import Position
from plywise.inference.evaluator import NetworkEvaluator
from plywise.inference.model import Model, sample_boards
from plywise.inference.network import Arrays
from plywise.learning.selfplay.devices import Hardware, choose_hardware
from plywise.learning.selfplay.games import Job, play_by_moves
from plywise.learning.selfplay.learner import Learner
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.replay import Batch, Games, Replay
from plywise.learning.selfplay.settings import SelfPlaySettings
from plywise.learning.selfplay.workers import Cluster, Processes, ThisProcess, Workers
from plywise.learning.state import section
from plywise.learning.trainer import Budget, Progress, Resources, check_size
from plywise.planning.players import Effort, SearchPlayer
from plywise.planning.search import Search
from plywise.planning.selection import Rule
from plywise.views.animation import Frame

GAMES_AT_ONCE, DENSE_GAMES_AT_ONCE = 64, 384
FIRST_GAMES = 16
USUAL_WORKERS = 8
WORKERS_PER_LEARNER_THREAD = 2
SMALLEST_WINDOW = 10_000
WINDOW_SHARE = 0.3
FIRST_RATING = 128
RATING_GROWTH = 1.25
RATING_SIMULATIONS = 4
PROBED_POSITIONS = 16
LARGEST_LOGIT = 1e3
"""A healthy network's stay in the tens."""

Figures = dict[str, float]


class SelfPlayTrainer:
    default_budget = Budget(minutes=10)

    def __init__(
        self,
        name: str,
        rules: str,
        settings: SelfPlaySettings,
        resources: Resources,
        show: Callable[[Position], Frame],
    ) -> None:
        """`name` labels the weights, and `rules` is what `load_game` takes."""
        self.name, self.rules, self.settings, self._show = name, rules, settings, show
        self.game = load_game(rules, settings.game)
        has_territory = hasattr(self.game, "territory")
        self.network = settings.network.network_for(self.game)
        hardware = choose_hardware(resources.device, self._try_a_step)
        self.learner = self._new_learner(hardware)
        self.replay = Replay(self.game, settings.learner.symmetries)
        self.rng = np.random.default_rng(settings.seed)
        self.episodes = self.steps = 0
        self.figures = {"policy_loss": "Policy loss", "value_loss": "Value loss"}
        if has_territory and settings.learner.territory_weight:
            self.figures["ownership_loss"] = "Ownership loss"
        self.figures |= {"elo": "Elo", "games_per_hour": "Games per hour", "moves": "Moves a game"}

        self._rival = self.learner.average.arrays()
        self._rival_elo, self._rival_episodes = 0.0, 0
        self._ordered = 0
        """Games that are being played or learned from."""
        self._round: Iterator[Figures | None] = iter(())
        self._recent: list[tuple[float, int]] = []
        self.workers = _start_workers(resources, hardware)
        if isinstance(self.workers, Processes):  # Compile once, and not in every worker.
            brief = settings.search.model_copy(update={"simulations": 1})
            job = Job(rules, settings.model_copy(update={"search": brief}), self._rival, 1, 0)
            next(play_by_moves(job), None)

    def _new_learner(self, hardware: Hardware) -> Learner:
        weights = TorchNetwork(self.network, self.settings.seed)
        return Learner(weights, self.settings.learner, hardware)

    def _try_a_step(self, hardware: Hardware) -> None:
        size, sample = self.settings.learner.batch, sample_boards(self.game)
        boards = np.resize(sample, (size, *sample.shape[1:]))
        policy = np.eye(1, self.game.num_actions(), dtype=np.float32).repeat(size, 0)
        draws, owners = np.zeros(size, np.float32), np.zeros_like(boards[..., 0]).reshape(size, -1)
        learner = self._new_learner(hardware)
        learner.step(Batch(boards, policy, policy, draws, draws, owners))
        check_size("an output", learner.outputs(sample), LARGEST_LOGIT)

    def advance(self, progress: Progress) -> Figures | None:
        self._progress = progress
        for figures in self._round:
            return figures
        self._round = self._one_round()
        return None

    def _one_round(self) -> Iterator[Figures | None]:
        """Each `yield` lets the driver redraw, save or stop."""
        self._recent = [*self._recent[-20:], (time.perf_counter(), self.episodes)]
        games = yield from self._next_games()
        if not isinstance(self.workers, ThisProcess):
            self._order_games()
        figures = yield from self._learn(games)
        episodes = self.episodes + len(games.lengths)
        due = max(FIRST_RATING, RATING_GROWTH * self._rival_episodes)
        if self.settings.rating_games and episodes >= due:
            figures["elo"] = yield from self._rate(episodes)

        self.episodes, self.steps = episodes, self.steps + len(games.actions)
        self._ordered -= len(games.lengths)
        since, before = self._recent[0]
        figures["games_per_hour"] = 3600 * (episodes - before) / (time.perf_counter() - since)
        yield figures | {"moves": float(games.lengths.mean())}

    def _order_games(self) -> None:
        usual = DENSE_GAMES_AT_ONCE if self.settings.network.dense else GAMES_AT_ONCE
        most = self.settings.games_at_once or usual
        for _ in range(self.workers.idle()):
            # Early jobs are small, because early weights are soon out of date.
            count = min(most, FIRST_GAMES + self.episodes // 4)
            if self._progress.episodes_left is not None:
                count = min(count, self._progress.episodes_left - self._ordered)
            if count > 0:
                weights, seed = self.learner.average.arrays(), int(self.rng.integers(2**63))
                self.workers.submit(Job(self.rules, self.settings, weights, count, seed))
                self._ordered += count

    def _next_games(self) -> Generator[None, None, Games]:
        while True:
            self._order_games()
            while not (ended := self.workers.poll()):
                yield
            job, games = ended
            if games is not None:
                return games
            self._ordered -= job.games

    def _learn(self, games: Games) -> Generator[None, None, Figures]:
        settings = self.settings.learner
        self.replay.add(
            games, min(settings.window, SMALLEST_WINDOW + int(WINDOW_SHARE * self.steps))
        )
        losses = []
        for _ in range(max(1, round(settings.reuse * games.searched.sum() / settings.batch))):
            losses.append(self.learner.step(self.replay.sample(settings.batch, self.rng)))
            yield
        self.check_health()  # Before any worker gets these weights.
        return {name: fmean(step[name] for step in losses) for name in losses[0]}

    def _rate(self, episodes: int) -> Generator[None, None, float]:
        """Play the checkpoint that was rated last. The untrained network is 0."""
        count, seed = self.settings.rating_games, int(self.rng.integers(2**62))
        players = (
            self._player(self.learner.average.arrays(), count, seed),
            self._player(self._rival, count, seed + 1),
        )
        scores = []
        for played in play_match(self.game, players, game_seeds(seed, count), count):
            scores.append(played.as_record().figures["elo"])
            yield
        self._rival, self._rival_episodes = self.learner.average.arrays(), episodes
        self._rival_elo += elo(scores).value
        return self._rival_elo

    def _player(self, weights: Arrays, tables: int, seed: int) -> SearchPlayer:
        evaluator = NetworkEvaluator(Model(self.network, weights), seed)
        search = Search(self.game, evaluator, Rule(), games=tables, simulations=RATING_SIMULATIONS)
        return SearchPlayer(search, Effort(RATING_SIMULATIONS))

    def checkpoint(self) -> Checkpoint:
        arrays = self.learner.arrays()
        arrays |= {f"replay.{name}": array for name, array in self.replay.games._asdict().items()}
        arrays |= {f"rival.{name}": array for name, array in self._rival.items()}
        values = {
            "counts": [self.episodes, self.steps, self.learner.steps],
            "rival": [self._rival_elo, self._rival_episodes],
            "rng": self.rng.bit_generator.state,
            "game": repr(self.game),
        }
        return Checkpoint(arrays, values)

    def restore(self, checkpoint: Checkpoint) -> None:
        arrays, values = checkpoint
        if values["game"] != repr(self.game):
            raise ValueError(f"its games are of {values['game']}")
        self.episodes, self.steps, updates = values["counts"]
        self.learner.restore(arrays, updates)
        self.replay.add(Games(**section(arrays, "replay")), self.settings.learner.window)
        self._rival = section(arrays, "rival")
        self._rival_elo, self._rival_episodes = values["rival"]
        self.rng.bit_generator.state = values["rng"]

    def weights(self) -> Weights:
        config: Mapping[str, object] = self.settings.model_dump(mode="json")
        return Weights(self.name, config, self.learner.average.arrays())

    def check_health(self) -> None:
        outputs = self.learner.outputs(sample_boards(self.game)[-PROBED_POSITIONS:])
        check_size("an output", outputs, LARGEST_LOGIT)

    def demonstration(self) -> Iterator[Frame]:
        while True:
            player = self._player(self.learner.average.arrays(), 1, self.episodes)
            player.temperature = 1.0
            position = Position.start(self.game)
            while not (position.is_over or position.is_too_long):
                position = position.after(player.choose({0: position})[0])
                yield self._show(position)

    def close(self) -> None:
        self.workers.close()


def _start_workers(resources: Resources, hardware: Hardware) -> Workers:
    cores = os.cpu_count() or 1
    if resources.scheduler:
        torch.set_num_threads(cores)
        return Cluster(resources.scheduler, resources.workers)
    count = resources.workers or (
        min(cores, USUAL_WORKERS) if hardware.device.type == "cpu" else cores
    )
    torch.set_num_threads(max(1, count // WORKERS_PER_LEARNER_THREAD))
    return Processes(count) if count > 1 else ThisProcess()
