import pytest
from blockblast.reference import EXAMPLE, cells, generated_positions, shape
from hypothesis import given
from hypothesis import strategies as st

from plywise.catalog.blockblast import read_position
from plywise.errors import InputError
from plywise.formats.blockblast import format_position, parse_position
from plywise.games.blockblast import Puzzle

CLEAN = EXAMPLE.read_text()
BOARD = CLEAN[: 9 * 8]


def each_line(change, text=CLEAN):
    return "\n".join(map(change, text.splitlines()))


def spreadsheet(line, free):
    return ",".join(cell.replace(".", free) or "" for cell in line) + "," * (8 - max(1, len(line)))


TYPED = {
    **{f"taken {mark}": CLEAN.replace("#", mark) for mark in "Xx1█"},
    **{f"free {mark}": CLEAN.replace(".", mark) for mark in "0_-"},
    **{f"between {gap!r}": each_line(gap.join) for gap in (" ", "\t", ",", ";", ", ", "\xa0")},
    "title": "Tuesday's game, level 10\n" + CLEAN,
    "date and column numbers": "2027-01-02\n\n1 2 3 4 5 6 7 8\n" + CLEAN,
    "labels": "# Board\n" + CLEAN.replace("\n\n", "\n\nPiece:\n"),
    "indented": each_line("    {}".format),
    "indented with a tab": each_line("\t{}".format),
    "trailing spaces": each_line("{}  ".format),
    "more empty lines": "\n\n" + CLEAN.replace("\n\n", "\n \n\n") + "\n\n",
    "margins": BOARD + "\n.....\n.###.\n.....\n\n..#.\n..#.\n..##\n\n##\n##\n..\n",
    "short rows": CLEAN.replace("#.\n#.\n##", "#\n#\n##"),
    "slashes": BOARD + "\n###\n\n#./#./##\n\n##/##",
    "autocorrected": CLEAN.replace("...", "…"),
    "spreadsheet": each_line(lambda line: spreadsheet(line, "0")),
    "spreadsheet with blanks": each_line(lambda line: spreadsheet(line, "")),
    "quoted": each_line(lambda line: ",".join(f'"{cell}"' for cell in line)),
}


@pytest.mark.parametrize("name", TYPED)
def test_typed_forms_give_the_clean_position(name):
    assert parse_position(TYPED[name]) == parse_position(CLEAN)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_saved_forms_give_the_clean_position(encoding, newline):
    for text in (CLEAN, CLEAN.replace("#", "█")):
        if "█" not in text or encoding[-2:] not in ("le", "be"):
            data = text.replace("\n", newline).encode(encoding)
            assert read_position(data)[0] == parse_position(CLEAN)


def test_the_clean_file_is_read_cell_for_cell():
    position = parse_position(CLEAN)
    assert cells(position.board) == cells(shape("/".join(BOARD.split())))
    assert [cells(word) for word in position.hand] == [
        cells(shape(text)) for text in ("###", "#./#./##", "##/##")
    ]


def test_used_slots_and_odd_pieces_go_there_and_back():
    for board, hand in generated_positions(60, seed=1):
        position = Puzzle.from_arrays(board, hand)
        assert parse_position(format_position(position)) == position


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("#..#.#.#", "#..#.#."), "line 3: .* this one has 7"),
        (each_line(lambda s: ",".join(s) + ",", CLEAN.replace("#..#.#.#", "#..#.#.")), "has 7"),
        (CLEAN.replace("#..#.#.#", "#..#.#.#."), "line 3: .* has 9"),
        (CLEAN.replace(".###.##.", ".###o##."), "line 1: 'o' is not a cell"),
        (CLEAN.replace("#..#.#.#\n", ""), "line 7: the board ends after 7 rows"),
        (CLEAN.replace("\n\n", "\n", 1), "line 9: the board has over 8 rows"),
        (BOARD + "\n###\n", "found 1"),
        (CLEAN + "\n#\n", "line 19: .*found 4"),
        (CLEAN.replace("#.\n#.\n##", "#.\n#\n##"), "line 13: .*unlike"),
        (CLEAN.replace("#.\n#.\n##", " #\n##"), "line 13: .*write \\."),
        (CLEAN.replace("#.\n#.\n##", "#\n #"), "line 13: .*write \\."),
        (CLEAN.replace("#.\n#.\n##", "###\n# #"), "line 13: .*write \\."),
        (CLEAN.replace("\n###\n", "\n#########\n"), "line 10: .*larger than the board"),
        (("." * 8 + "\n") * 8 + "\n# #\n# #\n\n#\n\n#\n", "line 10: .*may be a gap"),
        (BOARD + "\n# #\n\n#\n\n#", "line 10: .*may be a gap"),
        (BOARD + "\n## #\n\n#\n\n#", "line 10: .*may be a gap"),
        (BOARD + "\n# #,\n\n#\n\n#", "line 10: .*may be a gap"),
        (BOARD + "\n #/##\n\n#\n\n#", "line 10: .*write \\."),
        (BOARD + "\n\t #\n\t##\n\n#\n\n#", "line 11: .*write \\."),
        (each_line(" ".join, BOARD) + "\n\n#   #\n\n#\n\n#", "line 10: .*may be a gap"),
        ("", "no board"),
        ("Dear diary", "no board"),
    ],
)
def test_a_bad_position_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_position(text)


def test_a_huge_text_is_refused():
    with pytest.raises(InputError, match="limit"):
        read_position(CLEAN.encode() * 1000)


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text('#.-X0 ,;\t\n/"oé\0', max_size=12))
def test_an_edited_file_is_read_or_refused(start, length, inserted):
    text = CLEAN[:start] + inserted + CLEAN[start + length :]
    try:
        position = read_position(text.encode())[0]
    except InputError:
        return
    assert parse_position(format_position(position)) == position
