"""A game as a series of frames, and those frames as a GIF."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from rich.console import RenderableType

MAX_GIF_FRAMES = 2000


class Frame(NamedTuple):
    """One moment of a game. Each form is drawn later, and only if it is needed."""

    as_text: Callable[[], RenderableType]
    as_picture: Callable[[], Image.Image]


def save_gif(path: Path, frames: Sequence[Frame], seconds_each: float) -> None:
    """Write a looping GIF. A very long game keeps evenly spaced frames, and its last."""
    stride = -(-len(frames) // MAX_GIF_FRAMES)
    kept = frames[::-stride][::-1]
    pictures = (frame.as_picture().quantize(method=Image.Quantize.FASTOCTREE) for frame in kept)
    # Browsers play anything quicker than 20 ms at a tenth of a second.
    durations = [max(20, round(1000 * seconds_each))] * (len(kept) - 1) + [2000]
    next(pictures).save(
        path, save_all=True, append_images=pictures, duration=durations, loop=0, optimize=False
    )
