import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from plywise.catalog.blockblast import read_position
from plywise.errors import InputError
from plywise.formats.blockblast import format_position
from plywise.formats.image import is_image, open_image
from screenshots.screens import EXAMPLE, draw
from screenshots.wear import saved, verdict

SCREEN = draw(EXAMPLE)
THUMBNAIL = SCREEN.resize((54, 100))
# The example screen on its side, with its orientation. Nothing that is installed writes HEIC.
HEIC = (Path(__file__).parent / "samples" / "example.heic").read_bytes()
SMALL = {kind: saved(THUMBNAIL, kind) for kind in ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP")}
SMALL |= {"TIFF": saved(THUMBNAIL, "TIFF"), "HEIC": HEIC}
KINDS = tuple(SMALL)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF", "TIFF", "HEIC"])
def test_each_format_is_read_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    turned = SCREEN.rotate(90, expand=True)
    data = HEIC if kind == "HEIC" else saved(turned, kind, exif=exif.tobytes())
    assert format_position(read_position(data)[0]).strip() == EXAMPLE.text


@pytest.mark.parametrize("kind", ["AVIF", "HEIC"])
def test_the_containers_brand_may_come_first(kind):
    data = SMALL[kind]
    assert open_image(data[:8] + b"mif1" + data[12:]) == open_image(data)


@pytest.mark.parametrize(
    "case",
    ["PNG RGBA", "PNG LA", "JPEG CMYK", "GIF RGB", "GIF L", "BMP RGB", "BMP RGBA", "TIFF CMYK",
     "TIFF LAB", "TIFF P", "AVIF RGBA"],
)  # fmt: skip
def test_other_formats_and_colour_modes(case):
    kind, mode = case.split()
    data = saved(SCREEN.convert(mode), kind)
    assert format_position(read_position(data)[0]).strip() == EXAMPLE.text


@pytest.mark.parametrize(
    ("kind", "depth", "white"),
    [("PNG", "<u2", 65535), ("PNG", "<u2", 4095), ("TIFF", ">u2", 65535), ("TIFF", "<i4", 2**30),
     ("TIFF", "<f4", 1)],
)  # fmt: skip
def test_deep_greys_keep_their_shades(kind, depth, white):
    shades = np.arange(256).reshape(16, 16)
    data = saved(Image.fromarray((shades / 255 * white).astype(depth)), kind)
    assert (np.asarray(open_image(data)) == shades[..., None]).all()


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def test_sixteen_bit_colour():
    rows = (np.asarray(THUMBNAIL, np.uint16) * 257).astype(">u2")
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *THUMBNAIL.size, 16, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)))
    data = SMALL["PNG"][:8] + header + pixels + chunk(b"IEND", b"")
    assert open_image(data).tobytes() == THUMBNAIL.tobytes()


OTHER_FORMATS = {
    **{kind: saved(THUMBNAIL, kind) for kind in ("JPEG2000", "TGA", "PCX", "ICO", "QOI", "PDF")},
    "PPM": saved(SCREEN, "PPM"),
    "JPEG XL": b"\xff\x0a" + bytes(30_000),
    "SVG": b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>',
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
@pytest.mark.parametrize("read", [read_position, open_image])
def test_another_format_is_named(name, read):
    with pytest.raises(InputError, match=f"the {name} format is not read: save .* as PNG, JPEG"):
        read(OTHER_FORMATS[name])


@pytest.mark.filterwarnings("error")
def test_a_palette_with_transparency():
    data = saved(SCREEN.quantize(), transparency=bytes([255] * 255 + [128]))
    assert verdict(data, EXAMPLE.text) == "exact"


TITLES = ("", "PNG", "RIFF on a theme", "BM", "BMW level", "II", "II*", "MM", "GIF", "P1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("title", TITLES)
def test_text_is_no_image(title, encoding):
    data = f"{title}\n{EXAMPLE.text}".lstrip().encode(encoding)
    assert not is_image(data)
    with pytest.raises(InputError, match=r"not a PNG, JPEG, .* or TIFF image|is not read"):
        open_image(data)


@pytest.mark.parametrize("title", TITLES)
def test_a_title_like_a_signature_is_still_text(title):
    position, _ = read_position(f"{title}\n{EXAMPLE.text}".encode())
    assert format_position(position).strip() == EXAMPLE.text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.03, 0.5, 0.9])
def test_a_truncated_image_is_refused(kind, share):
    data = SMALL[kind][: max(32, int(share * len(SMALL[kind])))]
    assert is_image(data)
    with pytest.raises(InputError, match="truncated or damaged"):
        open_image(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [6_400, 10_000, 2_000_000])
def test_a_huge_image_is_refused_by_its_header(side):
    png = SMALL["PNG"]
    header = chunk(b"IHDR", struct.pack(">II", side, side) + png[24:29])
    with pytest.raises(InputError, match=f"{side:,} × {side:,} pixels.*limit of 40,000,000"):
        open_image(png[:8] + header + png[33:])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [6_400, 10_000, 60_000])
def test_the_limit_holds_for_other_headers(side):
    bmp, gif = SMALL["BMP"], SMALL["GIF"]
    frame = b",\0\0\0\0"
    for data in (
        bmp[:18] + struct.pack("<II", side, side) + bmp[26:],
        gif[:6] + struct.pack("<HH", side, side) + gif[10:],
        gif.replace(frame + gif[6:10], frame + struct.pack("<HH", side, side)),
    ):
        with pytest.raises(InputError, match="limit of 40,000,000"):
            open_image(data)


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
