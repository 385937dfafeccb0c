"""Every reader, through the command line: what it refuses, and how cheaply."""

import tracemalloc
import zipfile
from pathlib import Path

import pytest
from PIL import Image

MEGABYTE = 2**20
READERS = {
    "position": "solve blockblast FILE --agent greedy",
    "rules": "play blockblast --agent greedy --rules FILE",
    "maze": "solve maze FILE",
    "table": "solve mdp FILE",
    "settings": "train snake --config FILE",
    "record": "solve go FILE --agent rollout --simulations 2",
    "weights": "eval snake --agent FILE",
    "game": "check FILE:Game",
}


@pytest.fixture
def refusal(plywise, tmp_path):
    """Write a file and read it. Gives the error, having checked that little memory was taken."""

    def read(reader, write, most_megabytes=40):
        write(file := tmp_path / "été 1.py")
        words = [word.replace("FILE", str(file)) for word in READERS[reader].split()]
        plywise(*words)  # Its imports are not counted.
        tracemalloc.start()
        try:
            outcome = plywise(*words)
            assert tracemalloc.get_traced_memory()[1] < most_megabytes * MEGABYTE
        finally:
            tracemalloc.stop()
        assert outcome.status == 2
        assert str(file) in outcome.err
        return outcome.err

    return read


def huge(file):
    with file.open("wb") as stream:
        stream.truncate(3 * 2**30)


@pytest.mark.parametrize("reader", READERS)
def test_a_huge_file_is_refused_unread(refusal, reader):
    assert "larger than the limit" in refusal(reader, huge, most_megabytes=10)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("write", [Path.mkdir, lambda file: file.write_bytes(bytes(range(256)))])
def test_a_folder_or_a_binary_file_is_a_one_line_error(refusal, reader, write):
    assert len(refusal(reader, write).splitlines()) == 1


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        ("settings", "a: " + "[" * 50_000, "nested deeper than the limit of 8"),
        ("settings", "a: &a [1, 1]\nb: [*a, *a]", "write the value out"),
        ("rules", "pieces: " + "{a: " * 9000, "nested deeper"),
        ("record", "(;" + "(;C[]" * 500_000, "limit of 20,000 parts"),
        ("record", "(;" + ";B[];W[]" * 2000 + ")", "limit of 3,000 nodes"),
        ("maze", "G\n" * MEGABYTE, "limit of 2,001 rows"),
        ("maze", "G" * 2 * MEGABYTE, "limit of 2,001 rows and columns"),
        ("table", "s,a,next,p,r\n" + "x" * MEGABYTE, "limit of 100,000 characters"),
        ("position", "#" * MEGABYTE, "limit of 20,000 bytes"),
    ],
    ids=lambda value: value[:12],
)
def test_deep_or_long_text_is_refused(refusal, reader, text, cause):
    assert cause in refusal(reader, lambda file: file.write_text(text))


def test_a_picture_is_measured_before_it_is_decoded(refusal):
    error = refusal("position", lambda file: Image.new("1", (9000, 9000)).save(file, "PNG"))
    assert "9,000 × 9,000 pixels" in error


def test_a_workbook_is_told_from_an_archive(refusal):
    def write(file):
        with zipfile.ZipFile(file, "w") as workbook:
            workbook.writestr("xl/workbook.xml", "")

    assert "save the sheet as CSV" in refusal("table", write)
