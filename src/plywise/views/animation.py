"""A game as a series of frames, and those frames as a GIF."""

from collections.abc import Callable, Iterable
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageChops
from PIL.GifImagePlugin import getdata, getheader
from rich.console import RenderableType

MAX_GIF_FRAMES = 2000
END_OF_GIF = b";"


class Frame(NamedTuple):
    """One moment of a game. Each form is drawn later, and only if it is needed."""

    as_text: Callable[[], RenderableType]
    as_picture: Callable[[], Image.Image]


class Film:
    """Evenly spaced frames of a game of any length, and its last."""

    def __init__(self, frames: Iterable[Frame] = ()) -> None:
        self._kept: list[Frame] = []
        self._seen, self._stride = 0, 1
        self.last: Frame | None = None
        for frame in frames:
            self.add(frame)

    def __len__(self) -> int:
        return self._seen

    def add(self, frame: Frame) -> None:
        if len(self._kept) == MAX_GIF_FRAMES:
            self._kept, self._stride = self._kept[::2], 2 * self._stride
        if self._seen % self._stride == 0:
            self._kept.append(frame)
        self._seen, self.last = self._seen + 1, frame

    def write(self, file: BinaryIO, seconds_each: float) -> None:
        """Write a looping GIF, a frame at a time. Pillow's `save` would hold them all."""
        # Browsers play anything quicker than 20 ms at a tenth of a second.
        timed = [(frame, max(20, round(1000 * seconds_each))) for frame in self._kept]
        if self.last:
            timed = [*timed[: -1 if self.last is timed[-1][0] else None], (self.last, 2000)]
        shown = None
        for frame, duration in timed:
            picture = frame.as_picture()
            if shown is None:
                file.writelines(getheader(Image.new("L", picture.size), info={"loop": 0})[0])
                changed = 0, 0, *picture.size
            else:
                picture = picture.crop((0, 0, *shown.size))
                changed = ImageChops.difference(picture, shown).getbbox() or (0, 0, 1, 1)
            part = picture.crop(changed).quantize(method=Image.Quantize.FASTOCTREE)
            data = getdata(part, changed[:2], duration=duration, include_color_table=True)
            file.writelines(data)
            shown = picture
        file.write(END_OF_GIF)
