"""Mazes, for every interface."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from plywise.arena import Contestant
from plywise.catalog.description import (
    BEST,
    HUMAN,
    RANDOM,
    Answer,
    Description,
    Match,
    Policy,
    Solving,
    Values,
    weights_path,
)
from plywise.catalog.maze import learning, playing
from plywise.catalog.maze.solving import AGENTS, SolvedMaze, Sweeps, solve_maze
from plywise.catalog.mdp import SolverAgent
from plywise.catalog.options import PICTURES, Options, option
from plywise.catalog.tables import as_settings
from plywise.errors import InputError, naming
from plywise.formats.maze import MAX_BYTES, read_maze
from plywise.formats.text import read_bytes
from plywise.games.maze import (
    ACTIONS,
    DEFAULT_LOOPS,
    DEFAULT_SIZE,
    MAX_MOVES,
    MAX_SIDE,
    Cell,
    Maze,
    generate_maze,
    step,
)
from plywise.views.animation import Film, Frame
from plywise.views.maze import Scene, frame, picture
from plywise.views.maze.solution import solution_view, sweeps_view
from plywise.views.maze.terminal import MAX_TABLE_SIDE, describe_path, fits_table
from plywise.views.maze.update import update_view
from plywise.views.mdp import summary
from plywise.views.notebook import Drawn
from plywise.views.played import Played

if TYPE_CHECKING:
    from plywise.learning.dqn.method import QTask
    from plywise.learning.tabular.settings import TableSettings
    from plywise.learning.tabular.trainer import TableTask

GENERATED = "generated maze"
SECONDS_OF_SWEEPS = 12


@dataclass(frozen=True)
class MazeOptions(Options):
    file: Path | None = option(
        None,
        "A maze as text; else one is generated.",
        verbs=("play", "eval", "train"),
        flag="[FILE]",
    )
    size: int = option(
        DEFAULT_SIZE,
        "A generated maze's side, in cells.",
        3,
        MAX_SIDE,
        menu=(5, 9, 15, 21, 31),
        menu_start=9,
    )
    loops: float = option(DEFAULT_LOOPS, "The share of its inner walls to open.", 0, 1)
    slip: float = option(0.0, "The chance that a move goes sideways.", 0, 1)
    maze_seed: int | None = option(
        None, "Generate this maze, whatever --seed is.", 0, usual="the seed; 0 in train"
    )


@dataclass(frozen=True)
class MazeSolving(Solving):
    plot: Path | None = option(
        None,
        "Draw the values; a .gif shows every sweep.",
        metavar="FILE",
        suffixes=(*PICTURES, ".gif"),
    )
    cell: str | None = option(None, "Show this cell's action values; from 1.", metavar="ROW,COLUMN")


@dataclass(frozen=True, eq=False, repr=False)
class MazePosition(Drawn):
    maze: Maze
    state: int
    seed: int = 0
    moves: int = 0

    @property
    def is_over(self) -> bool:
        return bool(self.maze.is_goal[self.state])

    def after(self, action: int) -> "MazePosition":
        """0 to 3 are up, right, down and left."""
        if self.is_over or action not in range(len(ACTIONS)):
            raise InputError(f"{action!r} is not a legal action here")
        chance = np.random.default_rng([self.seed, self.moves]).random()
        state = step(self.maze.moves, self.maze.veers, self.state, int(action), chance)
        return replace(self, state=state, moves=self.moves + 1)

    def frame(self) -> Frame:
        cell = tuple(self.maze.cells[self.state].tolist())
        return frame(lambda: Scene(self.maze, player=cell), f"move {self.moves:,}")


class Mazes(Description):
    option_type, agent_type, solving_type = MazeOptions, SolverAgent, MazeSolving
    agents, other_agents, measures, page = (
        AGENTS,
        ("a run folder", f"or in play {HUMAN}"),
        playing.MEASURES,
        "maze",
    )
    position_type = MazePosition
    inputs = "Files, or - for standard input; else a maze is generated."

    def start(self, seed: int = 0) -> MazePosition:
        return MazePosition(maze := self._maze(seed), maze.start_state(), seed)

    def read(self, source: str | os.PathLike[str]) -> MazePosition:
        return self.with_options({"file": source}).start()

    def policy(self, agent: SolverAgent) -> Policy:
        if agent.name not in AGENTS:
            weights_path(agent.name, AGENTS)
            table = lru_cache(1)(partial(playing.table_of, agent.name))
            return Policy(
                self, agent, lambda at: (int((q := table(at.maze)[at.state]).argmax()), q)
            )
        solved, rng = (
            lru_cache(1)(lambda maze: _solve(maze, agent)),
            np.random.default_rng(agent.seed),
        )

        def decide(position: MazePosition) -> tuple[int, Values]:
            found, state = solved(position.maze), position.state
            update = found.update(tuple(found.maze.cells[state].tolist()))
            action = (
                rng.integers(len(ACTIONS)) if agent.name == RANDOM else max(found.policy[state], 0)
            )
            return int(action), np.array([each.value for each in update.actions])

        return Policy(self, agent, decide)

    def sources(self, inputs: Sequence[str]) -> Sequence[str]:
        return inputs or [GENERATED]

    def solver(
        self, inputs: Sequence[str], agent: SolverAgent, solving: MazeSolving
    ) -> Callable[[str], Answer]:
        if agent.name not in AGENTS:
            weights_path(agent.name, AGENTS)
        if agent.name != BEST and _is_animated(solving):
            raise InputError(
                "a GIF shows value iteration, which finds only the best agent's values"
            )
        return lambda source: _answer(
            self._read(source) if inputs else self._maze(agent.seed), agent, solving
        )

    def contestant(self, agent: SolverAgent, match: Match) -> Contestant:
        _ = self._given  # A bad file is refused before any game.
        return playing.contestant(agent.name, self._maze, match.max_moves or MAX_MOVES, agent.gamma)

    def play(self, agent: SolverAgent, match: Match) -> Played:
        maze, typed = self._maze(agent.seed), agent.name == HUMAN
        player = (
            playing.person()
            if typed
            else playing.load_agent(agent.name, maze, agent.seed, agent.gamma)
        )
        frames = playing.play(maze, player, agent.seed, match.max_moves or MAX_MOVES)
        return Played(frames, self.usual_delay, typed)

    def learned(self, config: Mapping[str, Any]) -> Self:
        return self.with_defaults(MazeOptions.of({"maze_seed": 0, **config.get("game", {})}))

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        return {"game": as_settings(self.options)}

    @property
    def table_defaults(self) -> Mapping[str, Any]:
        return {}

    def table_task(self, settings: "TableSettings") -> "TableTask":
        return learning.table_task(self.learned(settings.model_dump())._maze(0), settings)

    def q_task(self) -> "QTask":
        from plywise.learning.dqn.maze import task  # pydantic is slow to import.

        return task(
            lambda settings: learning.network_world(
                self.learned(settings.model_dump())._maze(0), settings
            )
        )

    def _maze(self, seed: int) -> Maze:
        return self._given or _generated(
            self.options.size,
            seed if self.options.maze_seed is None else self.options.maze_seed,
            self.options.loops,
            self.options.slip,
        )

    @cached_property
    def _given(self) -> Maze | None:
        if not self.options.file:
            return None
        with naming(self.options.file):
            (maze := self._read(str(self.options.file))).start_state()
        return maze

    def _read(self, source: str) -> Maze:
        return read_maze(read_bytes(source, MAX_BYTES), self.options.slip)


_generated = lru_cache(maxsize=1)(generate_maze)


def _solve(maze: Maze, agent: SolverAgent) -> SolvedMaze:
    gamma = 1.0 if agent.gamma is None else agent.gamma
    return solve_maze(maze, gamma, agent.name, agent.tolerance, agent.method, agent.max_iterations)


def _is_animated(asked: MazeSolving) -> bool:
    return asked.plot is not None and asked.plot.suffix.lower() == ".gif"


def _answer(maze: Maze, agent: SolverAgent, asked: MazeSolving) -> Answer:
    if asked.explain and not fits_table(maze):
        raise InputError(f"--explain prints tables of up to {MAX_TABLE_SIDE} rows and columns")
    if agent.name not in AGENTS:
        return _learned_answer(*learning.as_solved(maze, Path(agent.name)))
    solved, animated = _solve(maze, agent), _is_animated(asked)
    sweeps = (
        Sweeps(maze, solved.gamma) if animated or (asked.explain and agent.name == BEST) else None
    )
    tables = {n: sweeps.scene(n) for n in sweeps.classic()} if sweeps and asked.explain else {}
    update = solved.update(_chosen_cell(maze, asked.cell)) if asked.explain or asked.cell else None

    def as_row() -> dict[str, object]:
        row = solved.as_json()
        if tables:
            row["sweeps"] = {n: scene.as_json()["values"] for n, scene in tables.items()}
        return row | ({"update": update.as_json()} if update else {})

    def as_text() -> RenderableType:
        explained = [
            *sweeps_view(tables, solved.values),
            *([update_view(update), ""] if update else []),
        ]
        last = Text(summary(solved.gamma, solved.iterations, solved.error_bound), "dim")
        return Group(
            *explained, *solution_view(solved.scene(), solved.iterations is not None), last
        )

    def draw(path: Path) -> None:
        if sweeps and animated:
            with path.open("wb") as file:
                Film(sweeps.frames()).write(file, min(0.4, SECONDS_OF_SWEEPS / sweeps.last))
        else:
            caption = f"{agent.name} agent, gamma {solved.gamma:g}, slip {maze.slip:g}"
            picture(solved.scene(), caption).save(path)

    return Answer(as_row, as_text, draw)


def _learned_answer(learned: SolvedMaze, exact: SolvedMaze) -> Answer:
    both = learning.beside_exact(learned.scene(), exact.scene())

    def as_text() -> RenderableType:
        tables = [both.as_text()] if fits_table(learned.maze) else []
        route = f"has {describe_path(learned.scene())}" if learned.path else "reaches no goal"
        last = Text(summary(learned.gamma, None, learned.error_bound, "learned value"), "dim")
        return Group(*tables, f"The learned path {route}.", last)

    return Answer(
        lambda: learned.as_json() | {"exact": exact.as_json()["values"]},
        as_text,
        lambda path: both.as_picture().save(path),
    )


def _chosen_cell(maze: Maze, typed: str | None) -> Cell:
    if typed is None:
        return maze.start or tuple(maze.cells[0].tolist())
    try:
        row, column = (int(number) - 1 for number in typed.split(","))
        maze.state_at((row, column))
    except ValueError as error:
        cause = error if isinstance(error, InputError) else "give a row and a column, such as 2,3"
        raise InputError(f"--cell {typed}: {cause}") from error
    return row, column
