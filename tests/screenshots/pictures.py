"""Draws the example screen and the manual's pictures. In tests/: python -m screenshots.pictures"""

from pathlib import Path

from PIL import Image, ImageOps

from plywise.formats.screenshot import read_screenshot
from plywise.views.screenshot import draw_moves
from screenshots.screens import EXAMPLE, REUSING_PLAN, draw, random_screen, with_drag, with_popup

ROOT = Path(__file__).parents[2]


def save_row(pictures, name, height):
    scaled = [ImageOps.contain(picture, (4 * height, height)) for picture in pictures]
    row = Image.new("RGB", (sum(picture.width + 8 for picture in scaled) - 8, height), "white")
    left = 0
    for picture in scaled:
        row.paste(picture, (left, 0))
        left += picture.width + 8
    row.save(ROOT / "docs" / "images" / name, quality=85)


if __name__ == "__main__":
    example = ROOT / "examples" / "blockblast.png"
    draw(EXAMPLE).save(example, optimize=True)
    reading = read_screenshot(example.read_bytes())
    save_row([reading.image, draw_moves(reading, REUSING_PLAN)], "screenshot-plan.jpg", 520)
    screens = [
        *map(random_screen, (8, 33, 9)),
        with_popup(random_screen(3)),
        with_drag(random_screen(7)),
    ]
    save_row(map(draw, screens), "screenshot-screens.jpg", 340)
