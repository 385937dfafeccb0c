"""`play`, `eval` and `train` for Snake."""

import sys
from itertools import islice
from typing import Annotated

import numpy as np
import typer

from plywise.arena.snake import MEASURES, contestant
from plywise.catalog import snake
from plywise.cli import options, output, training
from plywise.cli.evaluating import compare
from plywise.cli.playing import HUMAN, show_game
from plywise.games.snake import Boards
from plywise.games.snake.rules import HEADING, MAX_SIZE, MIN_SIZE, MOVES, STRAIGHT
from plywise.planning.snake import Agent, Moves

_AGENTS = f"{', '.join(snake.AGENTS)}, a run folder or a weights file"
_HEADINGS = {
    key: heading
    # Letters, then the arrows as terminals and as Windows send them.
    for keys in ("wdsa", "WDSA", [f"\x1b[{c}" for c in "ACBD"], [f"\xe0{c}" for c in "HMPK"])
    for heading, key in enumerate(keys)
}

Size = Annotated[
    int | None,
    typer.Option(
        "--size",
        min=MIN_SIZE,
        max=MAX_SIZE,
        show_default="10, or a run's own",
        help="Cells a side.",
    ),
]
MaxMoves = Annotated[int | None, typer.Option("--max-moves", min=1, help="Stop after this many.")]


class _Person:
    observation = None

    def moves(self, boards: Boards) -> Moves:
        heading = int(boards.states[0, HEADING])
        while (key := typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)) not in (
            "q",
            "",
        ):
            wanted = heading if key == " " else _HEADINGS.get(key)
            if wanted is not None and (move := (wanted - heading + STRAIGHT) % 4) < MOVES:
                return np.array([move])
        raise EOFError


def play_command(
    agent: Annotated[str, typer.Option("--agent", help=f"{HUMAN}, {_AGENTS}.")] = "best",
    size: Size = None,
    max_moves: MaxMoves = None,
    delay: options.Delay = 0.03,
    record: options.Record = None,
    seed: options.Seed = 0,
) -> None:
    """Watch an agent play Snake, or play it yourself with --agent human."""
    player: Agent = _Person() if agent == HUMAN else snake.load_agent(agent)
    frames = snake.play(player, snake.board_size([player], size), seed)
    if agent == HUMAN:
        output.status.print("Each key is one step: arrows or w a s d, space for straight; q quits.")
    show_game(islice(frames, max_moves and max_moves + 1), delay, record)


def eval_command(
    agents: Annotated[
        list[str] | None, typer.Option("--agent", show_default="best", help=f"Each: {_AGENTS}.")
    ] = None,
    games: options.Games = 100,
    size: Size = None,
    max_moves: MaxMoves = None,
    plot: options.Chart = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
) -> None:
    """Compare Snake agents on the same seeds."""
    players = {name: snake.load_agent(name) for name in agents or ["best"]}
    size = snake.board_size(list(players.values()), size)
    contestants = {name: contestant(player, size, max_moves) for name, player in players.items()}
    compare(contestants, MEASURES, games, seed, plot, as_json)


@training.command
def train_command(size: Size = None) -> dict[str, object]:
    """Learn Snake by deep Q-learning. --config classic is the well-known DQN recipe."""
    return {"size": size}
