"""Reading, reviewing and saving a record keeps all of it, as sgfmill sees it."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf, sgf_grammar

from plywise.formats.sgf import commented_sgf, read_sgf
from plywise.planning.search.analysis import Edge
from plywise.planning.search.review import MoveReview

SAMPLES = Path(__file__).parent / "samples"
TRICKY = "ab []\\:;()\n%"
ALPHABETS = {
    "UTF-8": "é表𝄞",
    "ISO-8859-1": "éø",
    "EUC-KR": "한글",
    "GB2312": "黑方",
    "KOI8-R": "Жя",
}


def games(data, charset=None):
    """Each game as nested (values by property, children), with the values decoded."""

    def unfold(node, encoding):
        values = {
            name: [
                (raw.decode(encoding), sgf_grammar.text_value(raw).decode(encoding))
                for raw in node.get_raw_list(name)
            ]
            for name in node.properties()
            if name != "CA"
        }
        return values, [unfold(child, encoding) for child in node]

    trees = sgf_grammar.parse_sgf_collection(data)
    opened = [sgf.Sgf_game.from_coarse_game_tree(tree, charset) for tree in trees]
    return [unfold(game.get_root(), game.get_charset()) for game in opened]


def assert_contains(new, old):
    """A review adds only to comments, a `BM`, and later variations."""
    (values, children), (old_values, old_children) = new, old
    assert values.keys() - old_values.keys() <= {"C", "BM"}
    for name, value in old_values.items():
        assert values[name] == value or values["C"][-1][1].startswith(value[-1][1])
    assert len(children) >= len(old_children)
    for pair in zip(children, old_children, strict=False):
        assert_contains(*pair)


def saved(data, loss=None):
    record, reviews = read_sgf(data), []
    for number, turn in enumerate(record.turns if loss else [], 1):
        better = Edge(0, "A9", turn.before.to_play, 1, 0.0, 0.0, 1.0, -1, 0)
        reviews.append(MoveReview(number, turn, loss, loss, [better, better._replace(action=1)]))
    return commented_sgf(record, reviews).encode()


@st.composite
def generated_game(draw):
    charset = draw(st.sampled_from(sorted(ALPHABETS)))
    texts = st.text(TRICKY + ALPHABETS[charset], max_size=12)
    game = sgf.Sgf_game(9, encoding=charset)
    nodes = [game.get_root()]
    for number in range(draw(st.integers(0, 9))):
        nodes.append(draw(st.sampled_from(nodes)).new_child())
        nodes[-1].set_move("bw"[number % 2], (number, 4))
    for node in nodes:
        for name in draw(st.sets(st.sampled_from(["C", "N", "PB", "XYZ"]))):
            node.set(name, draw(texts))
        if draw(st.booleans()):
            node.set("LB", [((0, 0), draw(texts)), ((1, 1), draw(texts))])
    return game.serialise()


@given(st.lists(generated_game(), min_size=1, max_size=3).map(b"".join))
def test_a_generated_collection_survives(data):
    assert games(saved(data)) == games(data)
    first, *others = games(once := saved(data, 0.5))
    assert_contains(first, games(data)[0])
    assert others == games(data)[1:]
    assert games(saved(once, 0.01)) == games(saved(data, 0.01))


def test_every_real_record_that_sgfmill_opens_survives(shared_data):
    undeclared = {"fox_ha1": "UTF-8", "katago_foxlike": "UTF-8", "problem_gb_no_ca": "GB18030"}
    undeclared |= {"oro_cp949_wrong_ca": "CP949", "gnugo19_h9_latin1_tt": "CP1252"}
    compared = 0
    for file in sorted((shared_data / "sgf").glob("*.sgf")):
        original = None
        with suppress(ValueError):
            original = games(file.read_bytes(), undeclared.get(file.stem))
        if original:
            assert games(saved(file.read_bytes())) == original, file.name
            assert_contains(games(saved(file.read_bytes(), 0.5))[0], original[0])
            compared += 1
    assert compared >= 27


@pytest.mark.parametrize("name", ["brackets", "softbreak", "variations", "latin1_declared"])
def test_a_sample_survives(name):
    data = (SAMPLES / f"{name}.sgf").read_bytes()
    assert games(saved(data)) == games(data)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ((SAMPLES / "sjis_declared.sgf").read_bytes(), "五十"),
        ((SAMPLES / "sjis_undeclared.sgf").read_bytes(), "初段"),
        ((SAMPLES / "gbk_declared.sgf").read_bytes(), "黑方"),
        ((SAMPLES / "latin1_declared.sgf").read_bytes(), "Jørn"),
        ((SAMPLES / "bracket_name.sgf").read_bytes(), "alpha[5k]"),
        ("(;PB[能]SZ[9];B[ee])".encode("cp932"), "能"),
        ("(;CA[SJIS]PB[入江]SZ[9];B[ee])".encode("cp932"), "入江"),
        ("(;CA[Shift_JIS]PB[髙十\\]SZ[9];B[ee])".encode("cp932"), "髙十"),
        ("(;CA[GB2312]PB[申眞谞]SZ[9];B[ee])".encode("gbk"), "申眞谞"),
        ("(;CA[GB2312]PB[柯洁 九段]SZ[9];B[ee])".encode(), "柯洁 九段"),
        ("(;PB[José]SZ[9];B[ee])".encode("latin-1"), "José"),
        ("(;CA[UTF-8]PB[Jørn]SZ[9];B[ee])".encode("latin-1"), "Jørn"),
        (b"(;CA[GBK]PB[" + "黑方".encode("gbk")[:-1] + b"]SZ[9];B[ee])", "黑\ufffd"),
        (b"(;CA[UTF-8]PB[" + "黑方".encode()[:-1] + b"]SZ[9];B[ee])", "黑\ufffd"),
    ],
)
def test_a_name_is_saved_as_it_was_meant(data, name):
    game = sgf.Sgf_game.from_bytes(saved(data, 0.5))
    assert game.get_player_name("b") == name
    assert game.get_size() == read_sgf(data).end.game.size == (19 if b"SZ[19]" in data else 9)
    assert len(game.get_main_sequence()) - 1 == data.count(b";") - 1


def test_what_is_no_game_is_kept_as_it_is():
    text = saved(b"Dear Ann,\n(;SZ[9];B[aa])\nand one more: (;SZ[9];B[b", 0.5).decode()
    assert text.startswith("Dear Ann,\n(;")
    assert text.endswith(")\nand one more: (;SZ[9];B[b\n")


def test_a_second_review_keeps_what_a_person_added_to_the_first():
    once = saved(b"(;SZ[9];B[ee]TE[1];W[cc]BM[2];B[gg])", 0.5)
    edited = once.replace(b";B[ba])", b";B[ba]C[try this])", 1).replace(b"better.]", b"better. Hm]")
    twice = saved(edited, 0.01).replace(b"\n", b"")
    assert [twice.count(part) for part in (b"TE[1]", b"BM[2]", b"BM[1]")] == [1, 1, 0]
    assert [twice.count(part) for part in (b"try this", b"Hm", b"better line")] == [1, 3, 1]


def test_the_command_line_reviews_a_review(plywise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ("--review", "--agent", "rollout", "--simulations", 20, "--json")
    (once,) = plywise("solve", "go", SAMPLES / "variations.sgf", *words).rows
    (twice,) = plywise("solve", "go", once["sgf"], *words).rows
    original = games((SAMPLES / "variations.sgf").read_bytes())
    first, second = (games(Path(row["sgf"]).read_bytes()) for row in (once, twice))
    assert first == second
    assert_contains(first[0], original[0])
    assert first[1] == original[1]
