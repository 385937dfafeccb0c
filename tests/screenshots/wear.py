"""What happens to a screenshot on its way from the phone, and how a reading is judged."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from plywise.errors import InputError
from plywise.formats.screenshot import read_screenshot
from screenshots.screens import as_text


def saved(image, kind="PNG", **options):
    stream = BytesIO()
    image.save(stream, kind, **({"compress_level": 1} if kind == "PNG" else {}), **options)
    return stream.getvalue()


def shrunk(image, longest=1280, quality=70):
    """As a chat app sends it."""
    small = image.copy()
    small.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    return saved(small, "JPEG", quality=quality)


def _hue_shifted(image, rng):
    hue, *others = image.convert("HSV").split()
    turn = int(rng.integers(30, 226))
    return Image.merge("HSV", [hue.point(lambda h: (h + turn) % 256), *others]).convert("RGB")


def _cropped(image, rng, least, most):
    left, top, right, bottom = rng.uniform(least, most) * np.tile(image.size, 2)
    return image.crop((left, top, image.width - right, image.height - bottom))


def _bordered(image, rng):
    border = tuple((rng.uniform(0, 0.5, 4) * image.width).astype(int).tolist())
    return ImageOps.expand(image, border, tuple(rng.integers(256, size=3).tolist()))


def _scaled(image, rng):
    scale = rng.uniform(700, 1800) / max(image.size) * rng.uniform(0.99, 1.01, 2)
    return image.resize((scale * image.size).astype(int).tolist())


def _edit(change):
    return lambda image, rng: saved(change(image, rng), "JPEG", quality=90)


MILD = {
    "chat app": lambda image, rng: shrunk(image),
    "hue shifted": _edit(_hue_shifted),
    "greyscale": _edit(lambda image, rng: image.convert("L")),
    "inverted": _edit(lambda image, rng: ImageOps.invert(image)),
    "dimmed": _edit(lambda image, rng: ImageEnhance.Brightness(image).enhance(0.6)),
    "trimmed": _edit(lambda image, rng: _cropped(image, rng, 0, [0.04, 0.2, 0.04, 0.12])),
    "bordered": _edit(_bordered),
    "rescaled": _edit(_scaled),
}
"""The position should still be read."""

HARSH = {
    "JPEG 20": lambda image, rng: shrunk(image, quality=20),
    "JPEG 5": lambda image, rng: shrunk(image, quality=5),
    "400 pixels": lambda image, rng: shrunk(image, 400, 60),
    "blurred": _edit(lambda image, rng: image.filter(ImageFilter.BoxBlur(image.height / 300))),
    "washed out": _edit(lambda image, rng: ImageEnhance.Contrast(image).enhance(0.15)),
    "hand cropped": _edit(
        lambda image, rng: _cropped(image, rng, [0, 0, 0, 0.17], [0, 0, 0, 0.36])
    ),
    "cropped anyhow": _edit(lambda image, rng: _cropped(image, rng, 0, [0.15, 0.35, 0.15, 0.3])),
    "turned": _edit(lambda image, rng: image.rotate(rng.choice([2, 90, 180, 270]), expand=True)),
}
"""The position may be lost, but then the reader must say so."""


def verdict(data, truth):
    """One of "exact", "flagged" and "wrong", which is a misreading in silence."""
    try:
        reading = read_screenshot(data)
    except InputError:
        return "flagged"
    if reading.problem:
        return "flagged"
    return "exact" if as_text(reading.board, reading.hand) == truth else "wrong"
