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
from plywise.games.position import Position
from plywise.games.setup import label
from plywise.games.twoplayer import Game, players_of, value_count
from plywise.inference.growth import grown
from plywise.inference.model import sample_boards
from plywise.learning.selfplay.alone import Trail, Underway
from plywise.learning.selfplay.cluster import Cluster
from plywise.learning.selfplay.devices import Hardware, choose_hardware
from plywise.learning.selfplay.games import play_by_moves
from plywise.learning.selfplay.job import Harvest, Job
from plywise.learning.selfplay.learner import Learner
from plywise.learning.selfplay.migration import migrated
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.selfplay.rating import Rating, quick_player
from plywise.learning.selfplay.replay import Batch, Games, Replay
from plywise.learning.selfplay.returns import lessons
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
TIMED_ROUNDS, RECENT_GAMES = 21, 128
GROWTH_TO_A_ROW = 1.005
"""A lone player's jobs are too brief to be reported one by one."""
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
        self._is_alone = players_of(game) == 1
        self.figures = {"policy_loss": "Policy loss", "value_loss": "Value loss"}
        if has_territory and settings.learner.territory_weight:
            self.figures["ownership_loss"] = "Ownership loss"
        self.figures["elo"] = "Elo"
        if self._is_alone:
            self.figures = {"return": "Return", "value_loss": "Value loss"}
        self.figures |= {"games_per_hour": "Games per hour", "moves": "Moves a game"}

        rating_games = 0 if self._is_alone else settings.rating_games
        self.rating = Rating(self.network, self.learner.average.arrays(), rating_games)
        self._ordered = 0
        """Games that are being played or learned from."""
        self._underway: deque[Underway] = deque()
        """A lone player's games, between two jobs."""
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
        moves = 0 if players_of(self.game) == 1 else self.game.num_actions()
        policy = np.eye(1, moves, dtype=np.float32).repeat(size, 0)
        draws = np.zeros((size, value_count(self.game)), np.float32)
        owners = np.zeros_like(boards[..., 0]).reshape(size, -1)
        learner = self._new_learner(hardware)
        learner.step(Batch(boards, policy, policy, draws, draws[:, 0], owners))
        check_size("an output", learner.outputs(sample), LARGEST_LOGIT)

    def advance(self, progress: Progress) -> Figures | None:
        self._progress = progress
        return next(self._loop)

    def _train(self) -> Iterator[Figures | None]:
        """Each `yield` lets the driver redraw, save or stop."""
        marks: deque[tuple[float, int]] = deque(maxlen=TIMED_ROUNDS)
        lengths, returns = (deque[float](maxlen=RECENT_GAMES) for _ in range(2))
        marks.append((time.perf_counter(), self.episodes))
        reported = self.steps
        while True:
            # Play, with the latest weights.
            harvest = yield from self._next_games()
            episodes = self.episodes + len(harvest.lengths)

            # Learn from the recent games.
            figures = yield from self._learn(harvest.games)

            # Now and then, see how much that has helped.
            if self.rating.is_due(episodes):
                weights, seed = self.learner.average.arrays(), int(self.rng.integers(2**62))
                figures["elo"] = yield from self.rating.update(weights, episodes, seed)

            self.episodes, self.steps = episodes, self.steps + harvest.moves
            self._ordered -= len(harvest.lengths)
            lengths += harvest.lengths.tolist()
            returns += harvest.returns.tolist()
            is_due = self.steps >= GROWTH_TO_A_ROW * reported or not self._ordered
            if self._is_alone and not (lengths and is_due):
                yield None
                continue
            (since, before), now, reported = marks[0], time.perf_counter(), self.steps
            marks.append((now, episodes))
            figures["games_per_hour"] = 3600 * (episodes - before) / (now - since)
            yield (
                figures
                | {"moves": fmean(lengths)}
                | ({"return": fmean(returns)} if returns else {})
            )

    def _order_games(self) -> None:
        usual = DENSE_GAMES_AT_ONCE if self.settings.network.dense else GAMES_AT_ONCE
        most = self.settings.games_at_once or usual
        # A lone player's values rest on one another, so an average's lag would slow them all.
        playing = self.learner.network if self._is_alone else self.learner.average
        for _ in range(self.workers.idle()):
            underway = self._underway.popleft() if self._underway else None
            begun = len(underway.moves) if underway else 0
            # Early jobs are small, because early weights are soon out of date.
            new = max(
                0,
                min(most, FIRST_GAMES + self.episodes // 4 + self.steps // 64 * self._is_alone)
                - begun,
            )
            if self._progress.episodes_left is not None:
                new = max(0, min(new, self._progress.episodes_left - self._ordered))
            if begun + new:
                weights, seed = playing.arrays(), int(self.rng.integers(2**63))
                job = Job(self.parcel, self.settings, weights, begun + new, seed, underway)
                self.workers.submit(job)
                self._ordered += new

    def _next_games(self) -> Generator[None, None, Harvest]:
        while True:
            self._order_games()
            while not (ended := self.workers.poll()):
                yield
            job, harvest = ended
            if harvest is not None:
                if harvest.underway and len(harvest.underway.moves):
                    self._underway.append(harvest.underway)
                if not isinstance(self.workers, ThisProcess):
                    self._order_games()  # They play on while this process learns.
                return harvest
            self._ordered -= job.games

    def _learn(self, games: Games | Trail) -> Generator[None, None, Figures]:
        settings = self.settings.learner
        if isinstance(games, Trail):
            batches = lessons(self.game, games, self.learner.values, settings, self.rng)
        else:
            window = min(settings.window, SMALLEST_WINDOW + int(WINDOW_SHARE * self.steps))
            self.replay.add(games, window)
            steps = max(1, round(settings.reuse * games.searched.sum() / settings.batch))
            batches = self.replay.batches(steps, settings.batch, self.rng)
        losses = []
        for batch in batches:
            losses.append(self.learner.step(batch, self._progress.used))
            yield
        self.check_health()  # Before any worker gets these weights.
        return {name: fmean(step[name] for step in losses) for name in (losses or [{}])[0]}

    def checkpoint(self) -> Checkpoint:
        arrays = self.learner.arrays()
        arrays |= {f"replay.{name}": array for name, array in self.replay.games._asdict().items()}
        arrays |= {f"rival.{name}": array for name, array in self.rating.rival.items()}
        values = {
            "counts": [self.episodes, self.steps, self.learner.steps],
            "rival": [self.rating.elo, self.rating.episodes],
            "rng": self.rng.bit_generator.state,
            "game": label(self.game),
        }
        return Checkpoint(arrays, values)

    def restore(self, checkpoint: Checkpoint) -> None:
        arrays, values = checkpoint
        if values["game"] != label(self.game):
            raise ValueError(f"its games are of {values['game']}")
        self.episodes, self.steps, updates = values["counts"]
        arrays = migrated(arrays, self.network)
        self.learner.restore(arrays, updates)
        self.replay.add(Games(**section(arrays, "replay")), self.settings.learner.window)
        self.rating.rival = section(arrays, "rival")
        self.rating.elo, self.rating.episodes = values["rival"]
        self.rng.bit_generator.state = values["rng"]

    def start_from(self, weights: Weights) -> None:
        self.rating.rival = grown(weights.arrays, self.network, self.learner.network.arrays())
        self.learner.start_from(self.rating.rival)

    def weights(self) -> Weights:
        config: Mapping[str, object] = self.settings.model_dump(mode="json")
        return Weights(self.name, config, self.learner.average.arrays())

    def check_health(self) -> None:
        outputs = self.learner.outputs(sample_boards(self.game)[-PROBED_POSITIONS:])
        check_size("an output", outputs, LARGEST_LOGIT)

    def demonstration(self) -> Iterator[Frame]:
        while True:
            player = quick_player(self.network, self.learner.average.arrays(), 1, self.episodes)
            player.temperature = 0.0 if self._is_alone else 1.0
            rng = np.random.default_rng(self.episodes)
            position = Position.start(self.game).after_events(rng)
            while not (position.is_over or position.is_too_long):
                position = position.after(player.choose({0: position})[0]).after_events(rng)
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
