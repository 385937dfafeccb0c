from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from plywise.formats.screenshot import read_screenshot
from screenshots.screens import (
    EXAMPLE,
    STYLES,
    cells,
    draw,
    random_screen,
    with_lift,
    with_nudge,
    with_used_slot,
)
from screenshots.wear import saved, shrunk, verdict

BUSY = replace(EXAMPLE, hand=(None, *EXAMPLE.hand[1:]))
EMPTY = replace(BUSY, board=np.zeros((8, 8), bool))


def problem(screen, shape, row, col, send=shrunk):
    return read_screenshot(send(draw(replace(screen, dragged=(cells(shape), row, col))))).problem


def with_blocks(screen, *places):
    board = screen.board.copy()
    board[tuple(np.transpose(places))] = True
    return replace(screen, board=board)


@pytest.mark.parametrize("name", ["drag_1.jpg", "drag_2.jpg"])
def test_a_piece_over_an_empty_board_is_no_phantom(name):
    data = (Path(__file__).parent / "samples" / name).read_bytes()
    assert read_screenshot(data).problem == "a piece is in mid-drag"


@pytest.mark.parametrize("screen", [BUSY, EMPTY], ids=["busy", "empty"])
@pytest.mark.parametrize(
    "place", [(-2.2, 1), (3.1, 1), (3, 1.15), (3.5, 1.4), (7.6, 2), (8.6, 0.2), (9.8, 0)], ids=str
)
def test_a_dragged_piece_is_flagged(screen, place):
    assert "mid-drag" in problem(screen, "###", *place, send=saved)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("pixels", [(-2, 0), (2, 0), (0, -2), (0, 2)], ids=str)
def test_a_lone_block_two_pixels_off(style, pixels):
    place = np.add((2, 5), np.divide(pixels, EMPTY.cell))
    assert "mid-drag" in problem(replace(EMPTY, style=style), "#", *place)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("place", [(2, 5), (0, 0), (7, 7)], ids=str)
def test_a_lone_block_is_read_but_not_trusted_until_there_is_another(style, place):
    screen = with_blocks(replace(EMPTY, style=style), place)
    reading = read_screenshot(shrunk(draw(screen)))
    assert (reading.board == screen.board).all()
    assert reading.problem == "the board's only piece may be placed, or in mid-drag"
    screen = with_blocks(screen, (4, 2))
    assert verdict(shrunk(draw(screen)), screen.text) == "exact"


def test_a_block_that_shares_no_line_with_the_others():
    screen = with_blocks(EMPTY, (0, 0), (0, 1), (7, 7))
    assert "mid-drag" in problem(screen, "#", 3, 4 + 2 / screen.cell)


def test_two_pixels_are_noticed_on_a_large_screen():
    screen = replace(BUSY, display=(1170, 2532))
    assert "mid-drag" in problem(screen, "##", 3, 2 + 2 / screen.cell, send=saved)


@pytest.mark.parametrize(
    "place", [(-1, 0), (-1.9, 3.5), (-7.5, 6), (-9, 2), (13.5, 4)],
    ids=["in line", "on the score", "high", "cut off", "below the hand"],
)  # fmt: skip
def test_a_block_off_the_board_of_a_tall_screen(place):
    assert "mid-drag" in problem(replace(EMPTY, display=(450, 1420)), "#", *place, send=saved)


@pytest.mark.parametrize("seed", range(12))
def test_varied_drags_are_flagged(seed):
    screen = random_screen(seed)
    for held in (with_nudge(screen, (2, 2, 3, 6)[seed % 4]), with_lift(screen)):
        assert verdict(shrunk(draw(held)), None) == "flagged"


def test_varied_used_slots_are_not_taken_for_drags():
    for screen in map(with_used_slot, map(random_screen, range(20))):
        assert read_screenshot(shrunk(draw(screen))).problem != "a piece is in mid-drag"
