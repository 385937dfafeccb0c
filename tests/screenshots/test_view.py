import numpy as np
import pytest
from PIL import ImageColor

from plywise.formats.screenshot import read_screenshot
from plywise.views.screenshot import MOVE_COLOURS, draw_moves
from screenshots.screens import EXAMPLE, REUSING_PLAN, draw
from screenshots.wear import saved


@pytest.fixture(scope="module")
def reading():
    return read_screenshot(saved(draw(EXAMPLE)))


def moves_shown(picture, *place):
    """The moves whose colours show in an area of the screen, from left to right."""
    zoom = picture.width / EXAMPLE.display[0]
    pixels = np.asarray(picture.crop([side * zoom for side in EXAMPLE.box(*place)]))
    columns = [np.nonzero((pixels == ImageColor.getrgb(c)).all(axis=2))[1] for c in MOVE_COLOURS]
    return sorted((m for m in range(3) if len(columns[m]) > 50), key=lambda m: columns[m].mean())


def test_each_cell_shows_the_moves_that_land_on_it_in_order(reading):
    picture = draw_moves(reading, REUSING_PLAN)
    shown = {cell: moves_shown(picture, *cell, 1, 1) for cell in np.ndindex(8, 8)}
    assert {cell: moves for cell, moves in shown.items() if moves} == {
        (2, 1): [0],
        (3, 0): [2],
        (3, 1): [0, 2],
        (4, 0): [2],
        (4, 1): [0, 2],
        (4, 2): [0],
        (3, 2): [1],
        (3, 3): [1],
        (3, 4): [1],
    }


def test_each_piece_in_the_hand_carries_its_turn(reading):
    picture = draw_moves(reading, REUSING_PLAN[:2])
    assert [moves_shown(picture, 8.1, slot * 8 / 3, 3, 8 / 3) for slot in range(3)] == [
        [1],
        [0],
        [],
    ]


def test_the_reading_keeps_its_picture(reading):
    draw_moves(reading, REUSING_PLAN)
    assert reading.image.tobytes() == draw(EXAMPLE).tobytes()
