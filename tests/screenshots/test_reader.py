from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from plywise.errors import InputError
from plywise.formats.screenshot import read_screenshot
from screenshots.screens import (
    DISPLAYS,
    EXAMPLE,
    STYLES,
    as_text,
    cells,
    draw,
    random_screen,
    with_popup,
)
from screenshots.wear import HARSH, MILD, saved, shrunk, verdict


def read(**changes):
    return read_screenshot(saved(draw(replace(EXAMPLE, **changes))))


def assert_exact(**changes):
    screen = replace(EXAMPLE, **changes)
    assert verdict(shrunk(draw(screen)), screen.text) == "exact"


def test_the_example_file():
    data = (Path(__file__).parents[2] / "examples" / "blockblast.png").read_bytes()
    assert verdict(data, EXAMPLE.text) == "exact"


@pytest.mark.parametrize("display", DISPLAYS)
def test_the_geometry_on_phones_and_tablets(display):
    screen = replace(EXAMPLE, display=display, frame=0.15, advert=True, bulbs=True, badges=True)
    reading = read_screenshot(saved(draw(screen)))
    assert (as_text(reading.board, reading.hand), reading.problem) == (screen.text, None)
    near = 0.05 * screen.cell
    assert reading.board_grid.bounds == pytest.approx(screen.box(0, 0, 8, 8), abs=near)
    assert reading.hand_grids[2].bounds == pytest.approx(screen.box(9.85, 6.2, 0.9, 0.9), abs=near)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("floor", [(20, 20, 24), (225, 235, 250)], ids=["dark", "light"])
def test_themes(style, floor):
    assert_exact(style=style, floor=floor)


@pytest.mark.parametrize("scale", [0.4, 0.45, 0.48])
@pytest.mark.parametrize(
    "hand", ["- # -", "- - #./.#", "##/#. - -", "##### ##### ####", "#.#/### .#./###/.#. #/#/#/#/#"]
)
def test_used_slots_and_awkward_pieces(hand, scale):
    shapes = tuple(None if text == "-" else cells(text) for text in hand.split())
    assert_exact(hand=shapes, hand_scale=scale)


def test_empty_and_crowded_boards():
    assert_exact(board=np.zeros((8, 8), bool))
    assert_exact(board=~np.eye(8, dtype=bool))


def test_greyed_pieces_are_not_used_slots():
    assert_exact(greyed=(0, 2))


def test_a_washed_out_board_is_not_empty():
    faded = ImageEnhance.Contrast(draw(replace(EXAMPLE, palette=((70, 60, 110),)))).enhance(0.2)
    assert verdict(saved(faded), EXAMPLE.text) != "wrong"


def test_a_crop_along_the_boards_edge():
    tight = draw(EXAMPLE).crop(EXAMPLE.box(0, 0, 11.4, 8))
    assert verdict(saved(tight), EXAMPLE.text) == "exact"


def worn_verdicts(wear, first_seed, count):
    screens = map(random_screen, range(first_seed, first_seed + count))
    return Counter(
        verdict(wear(draw(screen), np.random.default_rng(screen.seed)), screen.text)
        for screen in screens
    )


def test_varied_screens_survive_mild_wear():
    each = (worn_verdicts(wear, 100 * turn, 8) for turn, wear in enumerate(MILD.values()))
    verdicts = sum(each, Counter())
    assert verdicts["wrong"] == 0
    assert verdicts["exact"] >= 0.85 * verdicts.total()


@pytest.mark.parametrize("name", HARSH)
def test_harsh_wear_is_never_misread(name):
    assert worn_verdicts(HARSH[name], 100 * list(HARSH).index(name) + 50, 6)["wrong"] == 0


def test_a_blurred_ruling_is_not_taken_for_blocks():
    screen = random_screen(2242)
    assert verdict(HARSH["blurred"](draw(screen), None), screen.text) != "wrong"


def test_a_popup_is_located_and_the_rest_is_read():
    reading = read(popup=(3.5, 3, "40"))
    assert reading.problem.endswith("covers the board at row 4, columns 3–4")
    assert np.argwhere(reading.doubtful).tolist() == [[3, 2], [3, 3]]
    assert as_text(reading.board, reading.hand) == EXAMPLE.text


@pytest.mark.parametrize("seed", range(10))
def test_varied_popups_are_flagged(seed):
    screen = with_popup(random_screen(seed))
    assert verdict(shrunk(draw(screen)), screen.text) == "flagged"


def test_a_full_line_is_flagged():
    assert "full line" in read(board=EXAMPLE.board | (np.arange(8) == 0)).problem


@pytest.mark.parametrize(
    ("bottom", "cause"), [(8.1, "no pieces"), (9.4, "no pieces"), (10.52, "cut off")]
)
def test_a_cropped_hand_is_flagged_and_the_board_is_kept(bottom, cause):
    reading = read_screenshot(saved(draw(EXAMPLE).crop(EXAMPLE.box(-1, -0.3, bottom + 1, 8.6))))
    assert cause in reading.problem
    assert (reading.board == EXAMPLE.board).all()


OTHER_PICTURES = {
    "one pixel": lambda: Image.new("RGB", (1, 1)),
    "a thread": lambda: Image.new("RGB", (64, 20_000)),
    "blank": lambda: Image.new("RGB", (600, 600), "white"),
    "noise": lambda: Image.fromarray(np.random.default_rng(0).integers(0, 256, (900, 500), "u1")),
    "fractal": lambda: Image.effect_mandelbrot((600, 800), (-2, -1.5, 1, 1.5), 50),
    "chessboard": lambda: Image.fromarray(np.indices((8, 8)).sum(0) % 2 > 0).resize((480, 480)),
    "part of a board": lambda: draw(EXAMPLE).crop(EXAMPLE.box(2.5, -0.3, 10, 8.6)),
}


@pytest.mark.parametrize("name", OTHER_PICTURES)
def test_a_picture_of_something_else_is_refused(name):
    with pytest.raises(InputError, match="no Block Blast board found"):
        read_screenshot(saved(OTHER_PICTURES[name]()))


@pytest.mark.parametrize("number", range(1, 48))
def test_real_screenshots(shared_data, number):
    (path,) = (shared_data / "screenshots").glob(f"{number:02}.[pj]*")
    truth = path.with_suffix(".txt").read_text().strip()
    assert verdict(path.read_bytes(), truth) == "exact"
    with Image.open(path) as image:
        assert verdict(shrunk(image.convert("RGB")), truth) == "exact"


@pytest.mark.parametrize("number", [48, 49, 50])
def test_real_popups(shared_data, number):
    data = (shared_data / "screenshots" / "covered" / f"{number}.png").read_bytes()
    assert "pop-up" in read_screenshot(data).problem
