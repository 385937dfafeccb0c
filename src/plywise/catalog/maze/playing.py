"""Walking mazes: agents, single games and the arena."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from plywise.arena import Contestant, GameRecord, Measure, mean, rate
from plywise.catalog.description import BEST, RANDOM, weights_path
from plywise.catalog.maze.learning import learned_table
from plywise.catalog.maze.solving import AGENTS, solve_maze
from plywise.errors import InputError
from plywise.games.maze import (
    ACTIONS,
    MAX_MOVES,
    Cell,
    Maze,
    generate_maze,
    step,
)
from plywise.planning.mdp import (
    solve_mdp,
)
from plywise.views import terminal
from plywise.views.animation import Frame
from plywise.views.maze import Scene, frame

KEYS = dict(zip("wdsa", range(4), strict=True)) | {name: n for n, name in enumerate(ACTIONS)}
MEASURES: dict[str, Measure] = {"steps": mean, "win_rate": rate}

Walker = Callable[[int], int]
"""From a state to an action."""


def load_agent(name: str, maze: Maze, seed: int = 0, gamma: float | None = None) -> Walker:
    if name not in AGENTS:
        return _learned_policy(name, maze, weights_path(name, AGENTS).stat().st_mtime_ns).item
    if name == RANDOM:
        random = np.random.default_rng([seed, 1])
        return lambda state: int(random.random() * len(ACTIONS))
    if name == BEST:
        return _best_policy(maze, gamma).item
    return lambda state: ACTIONS.index(name)


def table_of(run: str, maze: Maze) -> NDArray[np.float64]:
    return learned_table(maze, weights_path(run, AGENTS))[0]


@lru_cache(maxsize=1)
def _learned_policy(run: str, maze: Maze, version: object) -> NDArray[np.intp]:
    return np.asarray(table_of(run, maze).argmax(axis=1))


@lru_cache(maxsize=1)
def _best_policy(maze: Maze, gamma: float | None) -> NDArray[np.intp]:
    # Where no goal can be reached there is no best move, and it tries the first.
    if gamma is not None:
        return solve_maze(maze, gamma).policy.clip(min=0)
    return solve_mdp(*maze.model(), 1.0, tolerance=1e-3).policy.clip(min=0)


def walk(maze: Maze, agent: Walker, seed: int = 0, max_moves: int = MAX_MOVES) -> Iterator[int]:
    """The start, and the state after each move, up to a goal."""
    random, state = np.random.default_rng(seed), maze.start_state()
    yield state
    for _ in range(max_moves):
        state = step(maze.moves, maze.veers, state, agent(state), random.random())
        yield state
        if maze.is_goal[state]:
            return


def play(maze: Maze, agent: Walker, seed: int = 0, max_moves: int = MAX_MOVES) -> Iterator[Frame]:
    """One game, as a frame for the start and one for each move."""
    trail: list[Cell] = []
    for moves, state in enumerate(walk(maze, agent, seed, max_moves)):
        trail.append(tuple(maze.cells[state].tolist()))
        ending = ", at the goal" if maze.is_goal[state] else ", stopped" * (moves == max_moves)
        yield frame(partial(_walked, maze, trail, moves), f"move {moves:,}{ending}")


def _walked(maze: Maze, trail: list[Cell], moves: int) -> Scene:
    return Scene(maze, path=trail[: moves + 1], player=trail[moves])


def contestant(
    name: str,
    maze_for: Callable[[int], Maze],
    max_moves: int = MAX_MOVES,
    gamma: float | None = None,
) -> Contestant:
    """Plays each seed in `maze_for(seed)`. The time includes solving a maze, once."""
    if name not in AGENTS:
        table_of(name, maze_for(0))

    def play_games(seeds: Sequence[int]) -> Iterator[GameRecord]:
        # This loads the compiled code before any clock starts.
        play_game(generate_maze(3) if name in AGENTS else maze_for(0), 0)
        return (play_game(maze_for(seed), seed) for seed in seeds)

    def play_game(maze: Maze, seed: int) -> GameRecord:
        start = time.perf_counter()
        _, *states = walk(maze, load_agent(name, maze, seed, gamma), seed, max_moves)
        figures = {"steps": len(states), "win_rate": float(maze.is_goal[states[-1]])}
        return GameRecord(figures, len(states), time.perf_counter() - start)

    return play_games


def person() -> Walker:
    def understand(answer: str) -> list[int]:
        words = answer.lower().replace(",", " ").split()
        keys = [key for word in words for key in ([word] if word in KEYS else word)]
        if not keys or not KEYS.keys() >= set(keys):
            raise InputError("type w, d, s or a, such as ddss, or up, right, down or left")
        return [KEYS[key] for key in keys]

    def moves() -> Iterator[int]:
        prompt = "Moves (w up, d right, s down, a left; several at once; q quits)"
        while True:
            yield from terminal.ask(prompt, understand)

    typed = moves()
    return lambda state: next(typed)
