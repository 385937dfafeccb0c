"""Each page in a real browser: its main task, and that it loses nothing and never sticks."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio.serving import EXAMPLES, running_studio
from studio.visiting import MARKUP, visiting

from plywise.formats.runs import Header, create_run, list_runs
from plywise.formats.sgf import read_sgf
from plywise.games.go import Go

STAGE = (".stage > :first-child", ".stage .status", ".stage .navigation")
STONES = ".grid .first, .grid .second"


def exactly(text):
    """What a printed sum comes to."""
    plain = text.replace("−", "-").replace("×", "*")
    return eval(re.sub(r"[\d.]+", r"Fraction('\g<0>')", plain), {"Fraction": Fraction})


def rounds_to(value, printed):
    return abs(value - exactly(printed)) < Fraction(1, 2 * 10 ** len(printed.partition(".")[2]))


def test_block_blast_from_a_screenshot_to_the_next_hand(visitor):
    page = visitor.open("blockblast")
    visitor.sees("Move 1 of 3")
    visitor.press("Clear")
    visitor.sees("Tap a slot")
    visitor.upload(EXAMPLES / "blockblast.png")
    visitor.counts(".blocks .taken", 37)
    visitor.sees("Move 1 of 3")
    visitor.has_in_view(*STAGE, ".tray")
    visitor.counts(".blocks .placed", page.locator(".tray [aria-pressed=true] .on").count())
    visitor.press(page.get_by_text("Why?"))
    visitor.sees("10 legal actions")
    visitor.sees("1 + 1 + 0 = 2")
    visitor.press("dp3")
    for _ in range(3):
        visitor.press("Next")
    left = page.locator(".blocks .taken").count()
    assert left == 37 + 11 - 22
    visitor.hesitate()
    visitor.press("Next hand") if visitor.touches else visitor.button("Next hand").dblclick()
    expect(page.locator(".picker h2:visible")).to_have_text("Piece 1")
    visitor.hesitate()
    for shape in ("#", "##", "###"):
        visitor.press(shape)
    visitor.sees("Move 1 of 3")
    page.reload()
    visitor.counts(".blocks .taken", left)
    for _ in range(4):
        visitor.press("Back")
    visitor.counts(".blocks .taken", 37)


def test_an_edit_changes_the_position_on_the_screen_and_a_screenshot_brings_no_combo(laptop):
    page = laptop.open("blockblast")
    laptop.sees("Move 1 of 3")
    laptop.press("Next")
    laptop.sees("Move 2 of 3")
    taken = page.locator(".blocks .taken").count()
    laptop.press(page.locator(".blocks .taken").first)
    laptop.sees("Move 1 of 2")
    laptop.counts(".blocks .taken", taken - 1)
    laptop.press("Undo")
    laptop.sees("Move 2 of 3")
    page.get_by_label("Combo").fill("4")
    page.keyboard.press("Tab")
    laptop.upload(EXAMPLES / "blockblast.png")
    expect(page.get_by_label("Combo")).to_have_value("0")


def test_doubtful_cells_are_marked_and_a_tap_corrects_them(phone, shared_data):
    page = phone.open("blockblast")
    phone.sees("Move 1")
    phone.upload(shared_data / "screenshots/covered/48.png")
    phone.sees("This reading may be wrong")
    phone.has_in_view(*STAGE)
    before = page.locator(".doubtful").count()
    phone.press(page.locator(".doubtful").first)
    phone.counts(".doubtful", before - 1)
    phone.press(page.get_by_text("Why?"))
    phone.sees("needs a sure position")
    phone.press("It is right")
    phone.sees("Risk")


@pytest.mark.parametrize("name", ["blockblast", "maze"])
def test_a_swipe_over_a_board_scrolls_and_edits_nothing(phone, browser, name):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be sent a swipe")
    page = phone.open(name)
    phone.sees(re.compile("Move 1|Sweep"))
    if name == "maze":
        phone.press("Wall")
    before, (x, y) = page.locator(".stage .grid").inner_html(), phone.middle(52)
    session = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * n) for n in range(1, 9))]:
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => scrollY > 0")
    assert page.locator(".stage .grid").inner_html() == before


def test_block_blast_is_played_with_hints_and_outlives_a_reload_and_a_new_game(visitor):
    page = visitor.open("blockblast")
    visitor.press("Play")
    for _ in range(3):
        visitor.press("Hint")
        visitor.sees(" at row ")
        visitor.press(page.locator(".blocks .placed").first)
        visitor.sees("Choose a piece")
    one_hand = re.compile(r"Hands\s1")
    visitor.sees(one_hand)
    page.reload()
    visitor.sees(one_hand)
    visitor.has_in_view(*STAGE, ".tray")
    visitor.press("New game")
    visitor.counts(".blocks .taken", 0)
    visitor.press("Undo")
    visitor.sees(one_hand)
    visitor.press("Back")
    visitor.sees(re.compile(r"Hands\s0"))


def test_a_late_hint_is_not_drawn_on_a_new_game(laptop):
    page, held = laptop.open("blockblast"), []
    laptop.press("Play")
    laptop.sees("Choose a piece")
    page.route("**/blockblast/solve", lambda route: held.append(route))
    laptop.press("Hint")
    laptop.sees("Thinking…")
    laptop.press("New game")
    laptop.sees("Choose a piece")
    held[0].continue_()
    page.wait_for_timeout(300)
    laptop.counts(".blocks .placed", 0)


@pytest.mark.parametrize(
    ("name", "path", "words"),
    [
        ("blockblast", "blockblast/solve", "Move 1 of 3"),
        ("maze", "maze/sweep", "Sweep "),
        ("snake", "snake/play", "Score "),
        ("connect4", "twoplayer/think", "Red "),
        ("training", "runs", "Runs"),
    ],
)
def test_a_failed_request_is_shown_and_can_be_retried(phone, name, path, words):
    phone.page.route(f"**/api/{path}", lambda route: route.abort())
    page = phone.open(name)
    phone.sees("not answering")
    expect(phone.button("Retry")).to_be_in_viewport()
    page.unroute(f"**/api/{path}")
    phone.press("Retry")
    phone.sees(words)
    phone.counts("[role=alert]:visible", 0)


def test_a_maze_is_drawn_kept_and_stepped_through(laptop):
    page = laptop.open("maze")
    laptop.choose("Size", "5")
    laptop.counts(".stage .maze > button", 25)
    laptop.press("Clear walls")
    laptop.sees("V = −8")
    laptop.press("Wall")
    laptop.drag(10, 14)
    laptop.counts(".stage .wall", 5)
    laptop.sees("V = −∞")
    laptop.drag(0, 15)
    expect(laptop.cell(15)).to_have_class(re.compile("start"))
    page.reload()
    laptop.counts(".stage .wall", 5)
    laptop.press("Undo")
    laptop.press("Undo")
    laptop.counts(".stage .wall", 0)
    laptop.press("To the start")
    laptop.sees("Sweep 0 of")
    laptop.press("Next")
    laptop.sees("V = −1")
    assert not re.search("[↑→↓←]", page.locator(".stage .maze").inner_text())
    laptop.press("Play")
    laptop.counts(".stage .path", 9)
    laptop.press("Q-learning")
    laptop.sees("After 10,000 episodes")
    expect(page.locator("tr.best").first).to_contain_text(re.compile(r"−8\s*−8"))


def test_each_sum_in_the_maze_gives_its_result_at_every_slip(phone):
    page = phone.open("maze")
    phone.sees("Sweep ")
    phone.has_in_view(*STAGE)
    page.get_by_label("Discount γ").fill("0.93")
    for twentieth in range(11):
        page.get_by_label("Slip").fill(f"{twentieth / 20:g}")
        for sweep in (3, 9):
            page.get_by_label("Step").fill(str(sweep))
            phone.sees(f"in sweep {sweep},")
            rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
            assert len(rows) == 4
            assert all(rounds_to(exactly(terms), result) for _, terms, result in rows)


def test_snake_is_watched_stepped_back_and_played(visitor):
    page = visitor.open("snake")
    visitor.sees("Q straight")
    visitor.has_in_view(*STAGE, ".values")
    visitor.choose("Size", "6")
    page.get_by_label("Speed").fill("10")
    expect(page.locator(".status")).to_contain_text("Game over")  # The rival's may end sooner.
    visitor.press("To the start")
    visitor.sees("after 0 steps")
    visitor.press("To the end")
    page.reload()
    expect(page.locator(".status")).to_contain_text("Game over")
    visitor.choose("Agent", "cycle")
    visitor.sees("no Q-values")
    visitor.choose("Agent", "you")
    expect(page.locator(".status")).to_contain_text("after 0 steps")
    visitor.has_in_view(*STAGE, ".pad")
    visitor.press("Up") if visitor.touches else page.get_by_label("Size").press("ArrowDown")
    expect(page.locator(".status")).to_contain_text("It died")
    expect(page.get_by_label("Size")).to_have_value("6")


@pytest.mark.parametrize("game", ["go", "connect4"])
def test_the_engine_replies_and_an_earlier_move_makes_a_variation(visitor, game):
    page = visitor.open(game)
    visitor.sees("to move")
    visitor.press("Hint")
    visitor.counts(".leading", 1)
    page.evaluate("scrollTo(0, 0)")  # In Firefox, Playwright centres whatever it clicks.
    visitor.has_in_view(*STAGE, ".files")
    visitor.move(24)
    visitor.counts(STONES, 2)
    page.reload()
    visitor.counts(STONES, 2)
    visitor.press("To the start")
    visitor.counts(STONES, 0)
    visitor.move(1)
    visitor.counts(STONES, 2)
    visitor.press("Back")
    visitor.press("Variation 2 of 2")
    visitor.sees(re.compile("Move 1: (G7|4)"))
    visitor.press("Next")
    visitor.press("Resign")
    visitor.sees("resigns")


def test_a_game_outlives_the_studio(browser, tmp_path):
    with running_studio(tmp_path) as first, visiting(browser, first.link, "laptop") as laptop:
        page = laptop.open("connect4")
        laptop.choose("You play", "every")
        for column in (0, 1, 0, 1, 0, 1, 0):
            laptop.move(column)
        laptop.counts(".winning", 4)
        first.process.terminate()
        first.process.wait()
        with running_studio(tmp_path, "--port", first.link.split(":")[-1].strip("/")):
            page.reload()
            laptop.sees("Red wins")


@pytest.mark.parametrize(
    ("game", "count"),
    [
        ("go", 25),
        ("race.py:Race", 25),
        ("twenty48.py:Twenty48", 15),
        pytest.param("go", 120, marks=pytest.mark.slow),
        pytest.param("connect4", 120, marks=pytest.mark.slow),
    ],
)
def test_the_marked_move_is_the_largest_by_the_printed_rule(laptop, game, count):
    page = laptop.open(game)
    laptop.press(page.get_by_text("Step through"))
    checked = 0
    for number in range(2, count):
        page.wait_for_function(
            "words => document.querySelector('.stage').innerText.includes(words)",
            arg=f"Simulation {number}. Select",
        )
        for heading, _, *rows in page.evaluate(
            "[...document.querySelectorAll('.level')].map(level => [...level.querySelectorAll("
            "'h3, tr')].map(row => row.innerText + (row.className ? '\\t*' : '')))"
        ):
            c, total = map(exactly, re.search(r"c = ([\d.]+), ΣN = (\d+)", heading).groups())
            cells = [row.split("\t") for row in rows]
            for _, n, w, p, q, u, both, *_ in cells:
                assert rounds_to(c * exactly(p) * total**0.5 / (1 + int(n)), u)
                assert not int(n) or rounds_to(exactly(w) / int(n), q)
                assert exactly(q) + exactly(u) == exactly(both)
            (marked,) = (row for row in cells if row[-1] == "*")
            assert exactly(marked[6]) == max(exactly(row[6]) for row in cells)
            checked += 1
        page.evaluate(
            "for (const _ of 'abc') "
            "[...document.querySelectorAll('.navigation')].at(-1).lastChild.click()"
        )
    assert checked >= count - 2


def test_a_record_is_reviewed_played_on_and_saved_whole_and_its_words_stay_text(visitor, downloads):
    page = visitor.open("go")
    visitor.sees("Black to move")
    sgf = f"(;GM[1]SZ[7]RE[W+R]PB[{MARKUP}];B[aa];W[dd];B[ag];W[cc]C[{MARKUP} é])".encode()
    visitor.upload({"name": "a.sgf", "mimeType": "text/plain", "buffer": sgf})
    for words in (f"Black: {MARKUP}", f"{MARKUP} é", "The record ends W+R"):
        visitor.sees(words)
    visitor.press("Review")
    visitor.press("1. Black A7")
    visitor.counts(".better", 1)
    visitor.has_in_view(*STAGE)
    saved = visitor.download("Save SGF", downloads)
    assert len(read_sgf(saved).turns) == 4
    assert b"was better" in saved
    page.locator(".plot svg").click(
        position={"x": page.locator(".plot").bounding_box()["width"] - 9, "y": 50}
    )
    visitor.counts(STONES, 4)
    visitor.press("Back")
    visitor.choose("You play", "every")
    visitor.move(48)
    visitor.sees("Variation 2 of 2")
    saved = visitor.download("Save SGF", downloads)
    assert read_sgf(saved).end.moves == (0, 24, 42, 48)
    assert b"W[cc]" in saved
    visitor.press("New game")
    visitor.counts(".plot", 0)


def test_a_tap_corrects_the_dead_stones_and_the_count(phone, downloads):
    phone.open("go")
    phone.choose("You play", "every")
    phone.choose("Size", "5")
    phone.counts(".stones > button", 25)
    for point in (12, 0, 7, None, 17, None, 11, None, 13, None):
        phone.hesitate()
        phone.press("Pass") if point is None else phone.move(point)
        phone.sees("White passed" if point is None else f": {Go(5).move_name(point)}.")
    phone.hesitate()
    phone.press("Pass")
    phone.sees("Black wins by 17.5, 25 to 7.5")
    phone.counts(".dead", 1)
    phone.press(phone.cell(0))
    phone.counts(".dead", 0)
    assert b"RE[W+" in phone.download("Save SGF", downloads)


def test_a_users_game_with_dice_is_played_hinted_reviewed_and_balanced(visitor):
    page = visitor.open("race.py:Race")
    visitor.sees("The first player to move")
    visitor.press("Hint")
    visitor.sees("Hint: ")
    visitor.has_in_view(*STAGE, ".moves")
    before = page.locator("pre").inner_text()
    visitor.press(page.locator(".moves [aria-pressed=true]"))
    expect(page.locator("pre")).not_to_have_text(before)
    expect(visitor.button("Hint")).to_be_enabled()
    visitor.press("Review")
    visitor.counts(".plot", 1)
    visitor.press(page.get_by_text("Is it fair?"))
    visitor.choose("Games", "20")
    visitor.press("Find out")
    visitor.sees("The third player wins")


def test_a_run_is_started_once_named_resumed_compared_watched_and_deleted(laptop, studio):
    other = f"a&b $x$ {len(list(studio.folder.glob('runs/*')))}"
    with create_run(Header("snake", {"loss": MARKUP}), "", studio.folder / "runs" / other) as run:
        run.add_metrics({"episode": 1, "steps": 5, "seconds": 1, "loss": 2})
    count = len(list_runs(studio.folder / "runs"))
    laptop.open("snake")
    laptop.sees("Q straight")
    page = laptop.open("training")
    laptop.sees(f"{MARKUP} 2")
    laptop.choose("Learn", "Snake, classic recipe")
    page.get_by_label("Name").fill("Mine")
    page.get_by_label("Seed").fill("7")
    laptop.button("Start").dblclick()
    mine = page.locator(".run", has_text="Mine")
    expect(mine).to_contain_text(re.compile(r"training, 1:\d\d left.*classic · seed 7.*Watch"))
    colour = mine.locator(".swatch").get_attribute("class")
    laptop.press("Stop")
    laptop.press(mine.get_by_role("button", name="Resume"))
    page.get_by_label("More minutes").fill("9")
    page.keyboard.press("Enter")
    expect(mine).to_contain_text(re.compile(r"[89]:\d\d left"))
    page.get_by_label(other).check()
    expect(page.locator(".plot", has_text=MARKUP)).to_be_visible()
    laptop.press("Stop")
    laptop.counts(".live", 0)
    expect(mine.locator(".swatch")).to_have_class(colour)
    assert len(list_runs(studio.folder / "runs")) == count + 1
    laptop.press(mine.get_by_role("link", name="Watch"))
    expect(page.get_by_label("Agent").locator(":checked")).to_have_text("Mine")
    laptop.open("training")
    laptop.press(mine.get_by_role("button", name="Delete"))
    laptop.press(page.locator("dialog").get_by_role("button", name="Delete"))
    expect(mine).to_have_count(0)
    laptop.open("snake")
    laptop.sees("There is no such run")


def test_a_game_that_is_one_entry_in_the_catalog_has_its_page(browser, tmp_path):
    program = [Path(__file__).with_name("added_games.py")]
    with (
        running_studio(tmp_path, program=program) as studio,
        visiting(browser, studio.link, "laptop") as laptop,
    ):
        page = laptop.open("training")
        page.get_by_role("link", name="Noughts").click()
        laptop.sees("Cross to move")
        laptop.move(4)
        laptop.counts(".stones > .second", 1)
        expect(laptop.cell(4)).to_have_class(re.compile("first"))
        laptop.counts(".stones > button", 9)
