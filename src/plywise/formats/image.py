"""Telling a picture from text, and opening it within limits."""

import re
import warnings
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
# A signature of letters alone could be a typed position's title, so it runs on to a zero byte.
_FORMATS = (
    _Format("PNG", rb"\x89PNG", "PIL.PngImagePlugin", "PngImageFile"),
    _Format("JPEG", rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    _Format("WebP", rb"RIFF....WEBP[^\0]*\0", "PIL.WebPImagePlugin", "WebPImageFile"),
    # Before HEIC, since either may name the container, mif1, ahead of its own brand.
    _Format("AVIF", rb"\0...ftyp(....){0,8}avi[fs]", "PIL.AvifImagePlugin", "AvifImageFile"),
    _Format("HEIC", rb"\0...ftyp(he[iv][cxms]|mif1|msf1)", "pi_heif", "HeifImageFile"),
    _Format("GIF", rb"GIF8[79]a[^\0]*\0", "PIL.GifImagePlugin", "GifImageFile"),
    _Format("BMP", rb"BM.{13}\0\0\0", "PIL.BmpImagePlugin", "BmpImageFile"),
    _Format("TIFF", rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin", "TiffImageFile"),
)
_READABLE = f"{', '.join(kind.name for kind in _FORMATS[:-1])} or {_FORMATS[-1].name}"

# Pillow names the rest. It does not know these, or decodes the whole file to name it.
_OTHER_SIGNATURES = {
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG XR": rb"II\xbc",
    "OpenEXR": rb"v/1\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "PAM": rb"P7\nWIDTH",
    "XCF": rb"gimp xcf",
    "ICO": rb"\0\0\x01\0[^\0]\0",
    "PDF": rb"%PDF-",
    "SVG": rb"(\xef\xbb\xbf)?\s{0,99}(<[?!].{0,999})?<svg",
    "MP4 or QuickTime": rb"\0...ftyp(iso|mp4|qt|M4V)",
}


def is_image(data: bytes) -> bool:
    """Whether `data` starts as a picture that `open_image` reads."""
    return _format_of(data) is not None


def open_image(data: bytes) -> "Image.Image":
    """The picture in `data`, or its first frame: upright, in RGB, and without its metadata."""
    from PIL import Image, ImageOps

    kind = _format_of(data)
    if kind is None:
        refuse_other_picture(data)
        raise InputError(f"not a {_READABLE} image")
    opener = getattr(import_module(kind.module), kind.opener)
    too_many = f"more than the limit of {MAX_PIXELS:,}"
    try:
        with warnings.catch_warnings(action="ignore"):  # Of damaged metadata, which is dropped.
            image: Image.Image = opener(BytesIO(data))
            if image.width * image.height <= MAX_PIXELS:
                ImageOps.exif_transpose(image, in_place=True)
                image.info = {}
                return _in_eight_bits(image).convert("RGB")
    except Image.DecompressionBombError as error:
        raise InputError(f"the image's pixels are {too_many}") from error
    except Exception as error:  # The decoders share no error type.
        raise InputError(
            f"the {kind.name} image is truncated or damaged, or of a kind that cannot be decoded"
        ) from error
    raise InputError(f"the image has {image.width:,} × {image.height:,} pixels, {too_many}")


def refuse_other_picture(data: bytes) -> None:
    """Raise an InputError that names the format, if `data` is a picture that is not read.

    Some formats start with plain words, so ask only about what has failed as text.
    """
    names = (name for name, start in _OTHER_SIGNATURES.items() if re.match(start, data, re.DOTALL))
    if name := next(names, None) or _name_by_pillow(data):
        raise InputError(f"the {name} format is not read: save the picture as {_READABLE}")


def _format_of(data: bytes) -> _Format | None:
    return next((kind for kind in _FORMATS if re.match(kind.signature, data, re.DOTALL)), None)


def _name_by_pillow(data: bytes) -> str | None:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(BytesIO(data)).format
    except Exception:  # The plugins share no error type.
        return None


def _in_eight_bits(image: "Image.Image") -> "Image.Image":
    """Pillow clips deeper greys at 255. Their range varies, so the brightest is taken for white."""
    if not image.mode.startswith(("I", "F")):
        return image
    import numpy as np
    from PIL import Image

    levels = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0).clip(0)
    levels *= 255 / (levels.max() or 1)
    return Image.fromarray(levels.round().astype(np.uint8))
