"""A step of any Gymnasium environment, as its own picture if it has one, and else as text."""

from typing import Any

from PIL import Image, ImageDraw
from rich.text import Text

from plywise.views.animation import Frame
from plywise.views.style import BACKGROUND, INK, font

WIDEST = 480
TEXT_SIZE, MARGIN = 15, 12
TEXT_PICTURE = (WIDEST, 240)


def frame(rendered: Any, observation: Any, caption: str) -> Frame:
    """`rendered` is what `render` gave: pixels, text or nothing."""
    words = Text.from_ansi(rendered) if isinstance(rendered, str) else Text(f"{observation!s:.400}")
    words = Text.assemble(words, f"\n{caption}")
    if rendered is None or isinstance(rendered, str):
        return Frame(lambda: words, lambda: _written(words.plain))
    picture = Image.fromarray(rendered).convert("RGB")
    picture.thumbnail((WIDEST, WIDEST))
    small = picture.quantize(method=Image.Quantize.FASTOCTREE)  # A long game has many.
    return Frame(lambda: words, lambda: small.convert("RGB"))


def _written(text: str) -> Image.Image:
    picture = Image.new("RGB", TEXT_PICTURE, BACKGROUND)
    ImageDraw.Draw(picture).multiline_text((MARGIN, MARGIN), text, INK, font(TEXT_SIZE))
    return picture
