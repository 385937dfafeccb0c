import struct
import subprocess
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from plywise.errors import InputError
from plywise.formats.image import is_image, open_image
from screenshots.screens import EXAMPLE, draw
from screenshots.wear import saved, verdict

pillow_heif.register_heif_opener()

KINDS = ("PNG", "JPEG", "WEBP", "HEIF")
SCREEN = draw(EXAMPLE)
SMALL = {kind: saved(SCREEN.resize((54, 100)), kind) for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_each_format_is_read_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(SCREEN.rotate(90, expand=True), kind, exif=exif.tobytes())
    assert is_image(data)
    assert verdict(data, EXAMPLE.text) == "exact"


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("CMYK", "JPEG")])
def test_other_colour_modes(mode, kind):
    assert verdict(saved(SCREEN.convert(mode), kind), EXAMPLE.text) == "exact"


@pytest.mark.filterwarnings("error")
def test_a_palette_with_transparency():
    data = saved(SCREEN.quantize(), transparency=bytes([255] * 255 + [128]))
    assert verdict(data, EXAMPLE.text) == "exact"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("title", ["", "PNG\n", "RIFF on a theme\n"])
def test_text_is_no_image(title, encoding):
    data = (title + EXAMPLE.text).encode(encoding)
    assert not is_image(data)
    with pytest.raises(InputError, match="not a PNG, JPEG, WebP or HEIC"):
        open_image(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.03, 0.5, 0.9])
def test_a_truncated_image_is_refused(kind, share):
    data = SMALL[kind][: max(12, int(share * len(SMALL[kind])))]
    assert is_image(data)
    with pytest.raises(InputError, match="truncated or damaged"):
        open_image(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [6_400, 10_000, 2_000_000])
def test_a_huge_image_is_refused_by_its_header(side):
    png = SMALL["PNG"]
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(InputError, match=f"{side:,} × {side:,} pixels.*limit of 40,000,000"):
        open_image(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@given(st.sampled_from(KINDS), st.integers(0, 2**32))
def test_a_damaged_image_opens_or_is_refused(kind, seed):
    rng = np.random.default_rng(seed)
    data = np.frombuffer(SMALL[kind], np.uint8).copy()
    data[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
    try:
        mode = open_image(data.tobytes()).mode
    except InputError:
        return
    assert mode == "RGB"


def test_telling_text_from_images_imports_no_decoder():
    script = "import sys, plywise.formats.image; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
