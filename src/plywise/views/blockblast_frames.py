"""A game of Block Blast as frames to show or record."""

from collections.abc import Iterator
from functools import partial

from plywise.games.blockblast import Game, Puzzle, Step
from plywise.planning.blockblast.agents import HandPlayer
from plywise.views.animation import Frame
from plywise.views.blockblast import game_view
from plywise.views.blockblast_pictures import game_picture


def game_frames(game: Game, agent: HandPlayer, max_moves: int) -> Iterator[Frame]:
    """Play the game, showing each position that the agent meets and each move that it makes."""

    yield still_frame(game, game.position)
    while not game.over and (moves_left := max_moves - game.totals["moves"]):
        for move in agent(game.position)[:moves_left]:
            step = game.play(move)
            yield still_frame(game, step.before, step)
        yield still_frame(game, game.position)


def still_frame(game: Game, position: Puzzle, step: Step | None = None) -> Frame:
    scene = position, game.totals, step
    return Frame(partial(game_view, *scene), partial(game_picture, *scene))
