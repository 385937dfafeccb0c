"""Telling a picture from text, and opening it within limits."""

import re
from importlib import import_module
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from plywise.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

MAX_PIXELS = 40_000_000
"""More than an 8K monitor shows."""


class _Format(NamedTuple):
    name: str
    signature: bytes
    module: str
    opener: str


# Each is opened by its own class, so that only its decoder is imported, and so that MAX_PIXELS
# is the one limit: `Image.open` has a warning and an error of its own.
_FORMATS = (
    _Format("PNG", rb"\x89PNG", "PIL.PngImagePlugin", "PngImageFile"),
    _Format("JPEG", rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    _Format("WebP", rb"RIFF....WEBP", "PIL.WebPImagePlugin", "WebPImageFile"),
    _Format("HEIC", rb"\0...ftyp(he[iv][cxms]|mif1|msf1)", "pillow_heif", "HeifImageFile"),
)


def is_image(data: bytes) -> bool:
    """Whether `data` starts as a PNG, JPEG, WebP or HEIC file does."""
    return _format_of(data) is not None


def open_image(data: bytes) -> "Image.Image":
    """The picture in `data`: upright, in RGB, and without its metadata."""
    from PIL import ImageOps

    kind = _format_of(data)
    if kind is None:
        raise InputError("not a PNG, JPEG, WebP or HEIC image")
    opener = getattr(import_module(kind.module), kind.opener)
    try:
        image: Image.Image = opener(BytesIO(data))
        if image.width * image.height <= MAX_PIXELS:
            ImageOps.exif_transpose(image, in_place=True)
            image.info = {}
            return image.convert("RGB")
    except Exception as error:  # The decoders share no error type.
        raise InputError(f"the {kind.name} image is truncated or damaged") from error
    raise InputError(
        f"the image has {image.width:,} × {image.height:,} pixels,"
        f" more than the limit of {MAX_PIXELS:,}"
    )


def _format_of(data: bytes) -> _Format | None:
    return next((kind for kind in _FORMATS if re.match(kind.signature, data, re.DOTALL)), None)
