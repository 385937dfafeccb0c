import numpy as np
from PIL import Image, ImageSequence

from plywise.views import animation
from plywise.views.animation import Film, Frame


def picture(number):
    drawn = Image.new("RGB", (40, 8), "navy")
    drawn.paste("orange", (number, 2, number + 1, 5))
    return drawn


def saved(numbers, path):
    with path.open("wb") as file:
        Film(Frame(str, lambda number=number: picture(number)) for number in numbers).write(
            file, 0.05
        )
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        frames = ImageSequence.Iterator(gif)
        return [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in frames]


def test_pillow_reads_back_every_frame(tmp_path):
    numbers = [3, 4, 4, 30]
    pictures, durations = zip(*saved(numbers, tmp_path / "game.gif"), strict=True)
    assert np.array_equal(pictures, list(map(picture, numbers)))
    assert durations == (50, 50, 50, 2000)


def test_a_long_game_keeps_evenly_spaced_frames_and_its_last(tmp_path, monkeypatch):
    monkeypatch.setattr(animation, "MAX_GIF_FRAMES", 6)
    shown = [pixels[3, :, 0].argmax() for pixels, _ in saved(range(35), tmp_path / "game.gif")]
    assert shown == [0, 8, 16, 24, 32, 34]
