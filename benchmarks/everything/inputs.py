"""The files that the cases read, from seeds that nothing was tuned on."""

import shutil
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
SEED = 90210
POSITIONS = 1000
MEGAPIXELS = (3, 30)
MAZE_SIDES = (31, 1001)
TABLE_STATES = (1000, 100_000)
RECORDS = {60: 9, 600: 19}
"""The moves in a Go record, and the size of its board."""


def write_all(folder):
    import numpy as np  # Not at the top, where it would come before a case's clock starts.

    rng = np.random.default_rng(SEED)
    for game in EXAMPLES.glob("*.py"):
        shutil.copy(game, folder)
    for write in (_blockblast, _screenshots, _mazes, _tables, _two_player):
        write(folder, rng)


def _blockblast(folder, rng):
    from plywise.formats.blockblast import format_position
    from plywise.games.blockblast import Game
    from plywise.planning.blockblast.agents import lookahead_agent

    game, agent = Game(seed=SEED), lookahead_agent(3)
    for number in range(POSITIONS):
        game = Game(seed=SEED + number) if game.over else game
        (folder / f"hand-{number}.txt").write_text(format_position(game.position))
        for _ in range(3):
            for move in agent(game.position):
                game.advance(move)


def _screenshots(folder, rng):
    from PIL import Image

    screen = Image.open(EXAMPLES / "blockblast.png").convert("RGB")
    for megapixels in MEGAPIXELS:
        scale = (1e6 * megapixels / screen.width / screen.height) ** 0.5
        picture = screen.resize([round(scale * side) for side in screen.size])
        picture.save(folder / f"screen-{megapixels}.jpg", quality=92)


def _mazes(folder, rng):
    from plywise.formats.maze import maze_text
    from plywise.games.maze import generate_maze

    for side in MAZE_SIDES:
        (folder / f"maze-{side}.txt").write_text(maze_text(generate_maze(side, SEED)))


def _tables(folder, rng):
    for states in TABLE_STATES:
        rows = ["state,action,next state,probability,reward"]
        for state, targets in enumerate(rng.integers(states, size=(states, 3, 2)).tolist()):
            for action, (likely, other) in enumerate(targets):
                reward = round(rng.random(), 2)
                rows.append(f"s{state},a{action},s{likely},0.8,{reward}")
                rows.append(f"s{state},a{action},s{other},0.2,{reward}")
        (folder / f"table-{states}.csv").write_text("\n".join(rows))


def _two_player(folder, rng):
    from plywise.formats.sgf import write_sgf
    from plywise.games.connect4 import ConnectFour
    from plywise.games.go import Go
    from plywise.games.position import Position

    def random_position(game, moves):
        position = Position.start(game)
        while len(position.moves) < moves:
            position = position.after(game.random_move(position.state, int(rng.integers(2**63))))
            position = Position.start(game) if position.is_over else position
        return position

    for moves, size in RECORDS.items():
        (folder / f"go-{moves}.sgf").write_text(write_sgf(random_position(Go(size), moves), {}))
    openings = (random_position(ConnectFour(), 8).moves for _ in range(POSITIONS))
    lines = ("".join(str(column + 1) for column in moves) for moves in openings)
    (folder / "connect4.txt").write_text("\n".join(lines))
