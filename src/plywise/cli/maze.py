"""`solve maze`, `play maze` and `eval maze`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from rich.console import Group, RenderableType
from rich.text import Text

from plywise.catalog import maze as mazes
from plywise.cli import options, output
from plywise.cli.evaluating import compare
from plywise.cli.mdp_options import MaxIterations, SolverMethod, Tolerance, summary
from plywise.cli.playing import HUMAN, ask, show_game
from plywise.cli.solving import Answer, solve_each
from plywise.errors import InputError, naming
from plywise.formats.maze import MAX_BYTES
from plywise.formats.text import read_bytes
from plywise.games.maze import ACTIONS, DEFAULT_LOOPS, DEFAULT_SIZE, MAX_MOVES, MAX_SIDE, Cell, Maze
from plywise.planning.mdp import MAX_ITERATIONS, Method
from plywise.views.animation import Film
from plywise.views.maze import Map, ValueTable, picture
from plywise.views.maze.terminal import MAX_TABLE_SIDE, describe_path, fits_table
from plywise.views.maze.update import update_view
from plywise.views.words import count

GENERATED = "generated maze"
SECONDS_OF_SWEEPS = 12
KEYS = dict(zip("wdsa", range(4), strict=True)) | {name: n for n, name in enumerate(ACTIONS)}
AGENT_NAMES = ", ".join(mazes.AGENTS)

File = Annotated[
    str | None, typer.Argument(metavar="[FILE]", help="A maze as text; else one is generated.")
]
Size = Annotated[int, typer.Option(min=3, max=MAX_SIDE, help="A generated maze's side, in cells.")]
Loops = Annotated[float, typer.Option(min=0, max=1, help="The share of its inner walls to open.")]
Slip = Annotated[float, typer.Option(min=0, max=1, help="The chance that a move goes sideways.")]
Plot = Annotated[
    Path | None,
    options.output_file(
        "--plot", "Draw the values; a .gif shows every sweep.", (*options.PICTURE_SUFFIXES, ".gif")
    ),
]


def solve_command(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Files, or - for standard input; else generated."
        ),
    ] = None,
    gamma: Annotated[float, typer.Option(min=0, max=1, help="The discount.")] = 1.0,
    slip: Slip = 0.0,
    size: Size = DEFAULT_SIZE,
    loops: Loops = DEFAULT_LOOPS,
    seed: options.Seed = 0,
    agent: Annotated[str, typer.Option(help=f"Whose values to find: {AGENT_NAMES}.")] = mazes.BEST,
    explain: options.Explain = False,
    cell: Annotated[
        str | None,
        typer.Option(metavar="ROW,COLUMN", help="Show this cell's action values; from 1."),
    ] = None,
    method: SolverMethod = Method.AUTO,
    tolerance: Tolerance = None,
    max_iterations: MaxIterations = MAX_ITERATIONS,
    plot: Plot = None,
    as_json: options.Json = False,
) -> None:
    """Find each cell's value, the best move from it, and the path from the start."""
    optimal = mazes.check_agent(agent) == mazes.BEST
    animated = plot is not None and plot.suffix.lower() == ".gif"
    if animated and not optimal:
        raise InputError("a GIF shows value iteration, which finds only the best agent's values")

    def solve(source: str) -> Answer:
        if inputs:
            maze = mazes.read_maze(read_bytes(source, MAX_BYTES), slip)
        else:
            maze = mazes.generate_maze(size, seed, loops, slip)
        if explain and not fits_table(maze):
            raise InputError(f"--explain prints tables of up to {MAX_TABLE_SIDE} rows and columns")
        solved = mazes.solve_maze(maze, gamma, agent, tolerance, method, max_iterations)
        sweeps = mazes.Sweeps(maze, gamma) if animated or (explain and optimal) else None
        tables = {n: sweeps.scene(n) for n in sweeps.classic()} if sweeps and explain else {}
        update = solved.update(_chosen_cell(maze, cell)) if explain or cell else None

        def as_row() -> dict[str, object]:
            row = solved.as_json()
            if tables:
                row["sweeps"] = {n: scene.as_json()["values"] for n, scene in tables.items()}
            return row | ({"update": update.as_json()} if update else {})

        def as_text() -> RenderableType:
            parts: list[RenderableType] = []
            settled = "no value changed by 1e-10"
            if np.isinf(solved.values).any():
                settled = "only the cells with no way to a goal still fall"
            for sweep, scene in tables.items():
                last = f", the last: {settled}" * (sweep == max(tables))
                parts += [Text(f"After sweep {sweep}{last}", "bold"), ValueTable(scene), ""]
            return Group(*parts, *([update_view(update), ""] if update else []), *_report(solved))

        def draw(path: Path) -> None:
            if sweeps and animated:
                Film(sweeps.frames()).save(path, min(0.4, SECONDS_OF_SWEEPS / sweeps.last))
            else:
                picture(solved.scene(), f"{agent} agent, gamma {gamma:g}, slip {slip:g}").save(path)

        return Answer(as_row, as_text, draw)

    solve_each(inputs or [GENERATED], solve, plot, as_json)


def play_command(
    file: File = None,
    agent: Annotated[str, typer.Option(help=f"{HUMAN}, {AGENT_NAMES}.")] = mazes.BEST,
    slip: Slip = 0.0,
    size: Size = DEFAULT_SIZE,
    loops: Loops = DEFAULT_LOOPS,
    seed: options.Seed = 0,
    max_moves: options.MaxMoves = MAX_MOVES,
    delay: options.Delay = 0.1,
    record: options.Record = None,
) -> None:
    """Walk a maze yourself, or watch an agent walk it."""
    maze = _playable(file, slip) if file else mazes.generate_maze(size, seed, loops, slip)
    typed = _typed_moves()
    player = (lambda _: next(typed)) if agent == HUMAN else mazes.load_agent(agent, maze, seed)
    show_game(mazes.play(maze, player, seed, max_moves), delay, record, typed=agent == HUMAN)


def eval_command(
    file: File = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", help=f"{AGENT_NAMES}; repeat it to compare.")
    ] = None,
    games: options.Games = 100,
    slip: Slip = 0.0,
    size: Size = DEFAULT_SIZE,
    loops: Loops = DEFAULT_LOOPS,
    seed: options.Seed = 0,
    max_moves: options.MaxMoves = MAX_MOVES,
    plot: options.Chart = None,
    as_json: options.Json = False,
) -> None:
    """Compare agents by their steps to a goal. Without a file, each game has a new maze."""
    given = _playable(file, slip) if file else None

    def maze_for(game_seed: int) -> Maze:
        return given or mazes.generate_maze(size, game_seed, loops, slip)

    names = agents or [mazes.BEST]
    contestants = {name: mazes.contestant(name, maze_for, max_moves) for name in names}
    compare(contestants, mazes.MEASURES, games, seed, plot, as_json)


def _report(solved: mazes.SolvedMaze) -> Iterator[RenderableType]:
    scene, maze = solved.scene(), solved.maze
    if fits_table(maze):
        yield from (Text("Values and moves", "bold"), ValueTable(scene), "")
        if solved.path and 2 * maze.walls.shape[1] <= output.console.width:
            yield from (Map(scene), "")
    else:
        yield "The maze is too large to print; --plot draws its values, and --json lists them."
    if lost := int(np.isinf(solved.values).sum()):
        yield f"From {count(lost, 'cell')} (x), no goal is sure to be reached."
        yield "Such a cell is worth -inf; a --gamma below 1 gives it a finite value."
    if maze.start is None:
        yield "There is no path, because no cell is marked S."
    else:
        yield f"The start's value is {solved.values[maze.start_state()]:.7g}."
    if solved.path:
        yield f"The path has {describe_path(scene)}."
    elif maze.start and solved.iterations is not None:
        yield "No goal can be reached from the start."
    yield Text(summary(solved.gamma, solved.iterations, solved.error_bound), "dim")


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


def _playable(file: str, slip: float) -> Maze:
    with naming(file):
        maze = mazes.read_maze(read_bytes(file, MAX_BYTES), slip)
        maze.start_state()
    return maze


def _typed_moves() -> Iterator[int]:
    while True:
        yield from ask("Moves (w up, d right, s down, a left; several at once; q quits)", _moves)


def _moves(answer: str) -> list[int]:
    words = answer.lower().replace(",", " ").split()
    keys = [key for word in words for key in ([word] if word in KEYS else word)]
    if not keys or not KEYS.keys() >= set(keys):
        raise InputError("type w, d, s or a, such as ddss, or up, right, down or left")
    return [KEYS[key] for key in keys]
