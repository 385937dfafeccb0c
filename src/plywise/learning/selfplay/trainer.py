"""The loop of self-play: play games with the latest weights, learn from them, and repeat."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from statistics import fmean

import numpy as np
import torch

from plywise.formats.checkpoint import Checkpoint
from plywise.formats.weights import Weights
from plywise.games.twoplayer import Game, Position
from plywise.inference.model import sample_boards
from plywise.learning.selfplay.cluster import Cluster
from plywise.learning.selfplay.devices import Hardware, choose_hardware
from plywise.learning.selfplay.games import Job, play_by_moves
from plywise.learning.selfplay.learner import Learner
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.rating import Rating, quick_player
from plywise.learning.selfplay.replay import Batch, Games, Replay
from plywise.learning.selfplay.settings import SelfPlaySettings
from plywise.learning.selfplay.workers import Processes, ThisProcess, Workers
from plywise.learning.state import section
from plywise.learning.trainer import Budget, Progress, Resources, check_size
from plywise.views.animation import Frame
from plywise.views.twoplayer import frame

GAMES_AT_ONCE, DENSE_GAMES_AT_ONCE = 64, 384
FIRST_GAMES = 16
USUAL_WORKERS = 8
WORKERS_PER_LEARNER_THREAD = 2
SMALLEST_WINDOW = 10_000
WINDOW_SHARE = 0.3
TIMED_ROUNDS = 21
PROBED_POSITIONS = 16
LARGEST_LOGIT = 1e3
"""A healthy network's stay in the tens."""

Figures = dict[str, float]


class SelfPlayTrainer:
    default_budget = Budget(minutes=10)

    def __init__(
        self, name: str, game: Game, settings: SelfPlaySettings, resources: Resources
    ) -> None:
        """`name` labels the weights."""
        self.name, self.game, self.settings, self.parcel = name, game, settings, Parcel(game)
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

        self.rating = Rating(self.network, self.learner.average.arrays(), settings.rating_games)
        self._ordered = 0
        """Games that are being played or learned from."""
        self._loop = self._train()
        self._threads_before = torch.get_num_threads()
        self.workers = _start_workers(resources, hardware)
        if isinstance(self.workers, Processes):  # Compile once, and not in every worker.
            brief = settings.search.model_copy(update={"simulations": 1})
            job = Job(
                self.parcel, settings.model_copy(update={"search": brief}), self.rating.rival, 1, 0
            )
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
        return next(self._loop)

    def _train(self) -> Iterator[Figures | None]:
        """Each `yield` lets the driver redraw, save or stop."""
        marks: deque[tuple[float, int]] = deque(maxlen=TIMED_ROUNDS)
        while True:
            marks.append((time.perf_counter(), self.episodes))

            # Play, with the latest weights.
            games = yield from self._next_games()
            episodes = self.episodes + len(games.lengths)

            # Learn from the recent games.
            figures = yield from self._learn(games)

            # Now and then, see how much that has helped.
            if self.rating.is_due(episodes):
                weights, seed = self.learner.average.arrays(), int(self.rng.integers(2**62))
                figures["elo"] = yield from self.rating.update(weights, episodes, seed)

            self.episodes, self.steps = episodes, self.steps + len(games.actions)
            self._ordered -= len(games.lengths)
            since, before = marks[0]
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
                self.workers.submit(Job(self.parcel, self.settings, weights, count, seed))
                self._ordered += count

    def _next_games(self) -> Generator[None, None, Games]:
        while True:
            self._order_games()
            while not (ended := self.workers.poll()):
                yield
            job, games = ended
            if games is not None:
                if not isinstance(self.workers, ThisProcess):
                    self._order_games()  # They play on while this process learns.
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

    def checkpoint(self) -> Checkpoint:
        arrays = self.learner.arrays()
        arrays |= {f"replay.{name}": array for name, array in self.replay.games._asdict().items()}
        arrays |= {f"rival.{name}": array for name, array in self.rating.rival.items()}
        values = {
            "counts": [self.episodes, self.steps, self.learner.steps],
            "rival": [self.rating.elo, self.rating.episodes],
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
        self.rating.rival = section(arrays, "rival")
        self.rating.elo, self.rating.episodes = values["rival"]
        self.rng.bit_generator.state = values["rng"]

    def weights(self) -> Weights:
        config: Mapping[str, object] = self.settings.model_dump(mode="json")
        return Weights(self.name, config, self.learner.average.arrays())

    def check_health(self) -> None:
        outputs = self.learner.outputs(sample_boards(self.game)[-PROBED_POSITIONS:])
        check_size("an output", outputs, LARGEST_LOGIT)

    def demonstration(self) -> Iterator[Frame]:
        while True:
            player = quick_player(self.network, self.learner.average.arrays(), 1, self.episodes)
            player.temperature = 1.0
            position = Position.start(self.game)
            while not (position.is_over or position.is_too_long):
                position = position.after(player.choose({0: position})[0])
                yield frame(position)

    def close(self) -> None:
        self.workers.close()
        torch.set_num_threads(self._threads_before)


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
