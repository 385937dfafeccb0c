"""A step of any Gymnasium environment, as its own picture if it has one, and else as text."""

from typing import Any

from PIL import Image, ImageDraw
from rich.text import Text

from plywise.views import terminal
from plywise.views.animation import Frame
from plywise.views.style import BACKGROUND, INK, font

WIDEST = 480
TEXT_SIZE, ACROSS, DOWN, MARGIN = 13, 9, 17, 12
MARKED = "#c2410c"
TEXT_PICTURE = (WIDEST, 280)


def frame(rendered: Any, observation: Any, caption: str) -> Frame:
    """`rendered` is what `render` gave: pixels, text or nothing."""
    words = Text.from_ansi(rendered) if isinstance(rendered, str) else Text(f"{observation!s:.400}")
    words = Text.assemble(words, f"\n{caption}")
    if rendered is None or isinstance(rendered, str):
        return Frame(lambda: words, lambda: _written(words))
    picture = Image.fromarray(rendered).convert("RGB")
    picture.thumbnail((WIDEST, WIDEST))
    small = picture.quantize(method=Image.Quantize.FASTOCTREE)  # A long game has many.
    return Frame(lambda: words, lambda: small.convert("RGB"))


def _written(text: Text) -> Image.Image:
    """A character to a cell. A coloured background, which is how a player is shown, is marked."""
    picture = Image.new("RGB", TEXT_PICTURE, BACKGROUND)
    pen, console = ImageDraw.Draw(picture), terminal.console
    for row, line in enumerate(text.wrap(console, (WIDEST - 2 * MARGIN) // ACROSS)):
        for column, mark in enumerate(line.plain):
            x, y = MARGIN + ACROSS * column, MARGIN + DOWN * row
            if line.get_style_at_offset(console, column).bgcolor:
                pen.rectangle((x, y, x + ACROSS, y + DOWN), MARKED)
            pen.text((x + ACROSS / 2, y + DOWN / 2), mark, INK, font(TEXT_SIZE), "mm")
    return picture
