"""What the pictures of every game share."""

from functools import cache

from PIL import ImageFont

BACKGROUND, INK = "#1b2138", "#e9ecf5"


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
