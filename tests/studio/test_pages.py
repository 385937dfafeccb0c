"""Each page's main task, in a real browser, with a mouse on a desktop and a finger on a phone."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio.serving import EXAMPLES, running_studio

from plywise.formats.runs import Header, create_run
from plywise.formats.sgf import read_sgf

PATIENCE = 120_000  # A page may be the first to need its code compiled.
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 860}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"},
}
MARKUP = "<img src=x onerror=alert(1)>"


class Visitor:
    def __init__(self, page, link, touches):
        self.page, self.link, self.touches = page, link, touches

    def open(self, name):
        self.page.goto(f"{self.link}#{name}")
        return self.page

    def press(self, name):
        target = (
            self.page.get_by_role("button", name=name, exact=True)
            if isinstance(name, str)
            else name
        )
        target.tap() if self.touches else target.click()

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(option)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def cell(self, index):
        return self.page.locator(".grid > button").nth(index)


@pytest.fixture(params=DEVICES)
def visitor(request, browser, studio):
    expect.set_options(timeout=PATIENCE)
    context = browser.new_context(**DEVICES[request.param])
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: studio.link[:-1] in sent.url or faults.append(sent.url))
    yield Visitor(page, studio.link, touches=request.param == "phone")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    context.close()
    assert not faults


def test_block_blast_from_a_screenshot_to_the_next_hand(visitor):
    page = visitor.open("blockblast")
    visitor.sees("Piece 1 at row")
    visitor.press("Clear")
    visitor.sees("Tap a slot")
    page.locator("[type=file]").set_input_files(EXAMPLES / "blockblast.png")
    expect(page.locator(".blocks .taken")).to_have_count(37)
    visitor.press(page.get_by_text("Why?"))
    visitor.sees("10 legal actions")
    visitor.sees("1 + 1 + 0 = 2")
    visitor.press("dp3")
    visitor.press(page.locator(".steps button").nth(3))
    expect(page.locator(".blocks .cleared")).to_have_count(22)
    visitor.press("Apply, and enter the next hand")
    for shape in ("#", "##", "###"):
        visitor.press(shape)
    expect(page.locator(".blocks .taken")).to_have_count(37 + 11 - 22)
    expect(page.locator(".steps .badge")).to_have_count(3)
    for _ in range(4):
        visitor.press("Undo")
    expect(page.locator(".blocks .taken")).to_have_count(37)
    visitor.press(visitor.cell(0))
    expect(visitor.cell(0)).to_have_accessible_name("row 1, col 1: taken")


def test_doubtful_cells_are_marked_and_a_tap_corrects_them(visitor, shared_data):
    page = visitor.open("blockblast")
    page.locator("[type=file]").set_input_files(shared_data / "screenshots/covered/48.png")
    visitor.sees("This reading may be wrong")
    doubtful = page.locator(".doubtful")
    before = doubtful.count()
    visitor.press(doubtful.first)
    expect(doubtful).to_have_count(before - 1)
    visitor.press("The position is right")
    visitor.sees("Risk")


def test_block_blast_is_played_with_hints(visitor):
    page = visitor.open("blockblast")
    visitor.press("Play")
    for _ in range(3):
        visitor.press("Hint")
        visitor.sees(" at row ")
        visitor.press(page.locator(".blocks .placed").first)
        visitor.sees("Choose a piece")
    visitor.sees("Hands1")
    visitor.press("Undo")
    visitor.sees("Hands0")


def test_a_slow_click_is_not_lost_to_a_redraw(visitor):
    page = visitor.open("blockblast")
    visitor.press("Play")
    visitor.press("Watch")
    visitor.sees(re.compile("Hands[1-9]"))
    page.get_by_role("button", name="Stop").click(delay=1500)
    expect(page.get_by_role("button", name="Watch")).to_be_visible()


def test_a_maze_is_drawn_and_its_sweeps_are_scrubbed_by_keyboard(visitor):
    page = visitor.open("maze")
    visitor.choose("Size", "5")
    expect(page.locator(".maze > button")).to_have_count(25)
    visitor.press("Clear walls")
    visitor.sees("V = −8")
    visitor.press("Wall")
    visitor.cell(0).focus()
    for key in ("ArrowRight", "Enter", "ArrowLeft", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    visitor.sees("V = −∞")
    visitor.press(visitor.cell(1))
    visitor.sees("V = −8")
    page.get_by_label("Sweep", exact=True).fill("3")
    visitor.sees("V = −3")
    visitor.press("Play")
    expect(page.locator(".maze .path")).to_have_count(9)


def test_snake_is_watched_and_played(visitor):
    page = visitor.open("snake")
    visitor.sees("Q straight")
    visitor.choose("Size", "6")
    page.get_by_label("Speed").fill("10")
    visitor.sees(re.compile(r"Score[123]\d of 33"))
    visitor.choose("Agent", "you")
    expect(page.locator(".pair h2").first).to_have_text("you")
    visitor.press("Up") if visitor.touches else page.keyboard.press("ArrowUp")
    expect(page.locator(".pair .card").first).to_contain_text("Died")


@pytest.mark.parametrize("game", ["go", "connect4"])
def test_the_engine_replies_and_shows_one_simulation(visitor, game):
    page = visitor.open(game)
    visitor.sees("400 simulations")
    expect(page.locator(".leading")).to_have_count(1)
    visitor.choose("Strength", "50")
    visitor.press(visitor.cell(24))
    expect(page.locator(".grid .second")).to_have_count(1)
    visitor.press("Undo")
    expect(page.locator(".grid .first, .grid .second")).to_have_count(0)
    visitor.press(page.get_by_text("Step through"))
    for words in ("take the edge with the largest", "a prior P for each move", "gains one visit"):
        visitor.sees(words)
        visitor.press("Next")
    visitor.sees("Simulation 3")


def test_a_record_is_opened_reviewed_and_saved_and_its_words_stay_text(visitor):
    page = visitor.open("go")
    sgf = f"(;GM[1]SZ[7]PB[{MARKUP}];B[dd];W[aa];B[cc];W[ag]C[{MARKUP} é])".encode()
    page.locator("[type=file]").set_input_files(
        {"name": "a.sgf", "mimeType": "text/plain", "buffer": sgf}
    )
    visitor.sees(f"Black: {MARKUP}")
    visitor.sees(f"{MARKUP} é")
    visitor.press("Owner")
    expect(page.locator(".owned-first").first).to_be_visible()
    visitor.press("Review")
    expect(page.locator("img.chart")).to_be_visible()
    with page.expect_download() as saving:
        visitor.press("Save SGF")
    saved = saving.value.path().read_bytes()
    assert len(read_sgf(saved).turns) == 4
    assert b"%" in saved


def test_a_run_is_started_stopped_resumed_compared_and_watched(visitor, studio):
    other = f"a&b $x$ {len(list(studio.folder.glob('runs/*')))}"
    with create_run(Header("snake", {"loss": MARKUP}), "", studio.folder / "runs" / other) as run:
        run.add_metrics({"episode": 1, "steps": 5, "seconds": 1, "loss": 2})
    page = visitor.open("training")
    visitor.sees(f"{MARKUP} 2")
    visitor.choose("Learn", "Snake, classic recipe")
    visitor.press("Start")
    newest = page.locator(".run", has=page.locator("[type=checkbox]:checked"), has_text="snake-")
    expect(newest).to_contain_text(re.compile(r"training.* episodes"))
    visitor.press("Stop")
    expect(page.locator(".live")).to_have_count(0)
    visitor.press(newest.get_by_role("button", name="Resume"))
    expect(newest).to_contain_text("training")
    with page.expect_response(lambda reply: other in (reply.request.post_data or "")) as drawing:
        page.get_by_label(other).check()
    assert drawing.value.ok
    expect(page.locator("img.chart")).to_be_visible()
    visitor.press("Stop")
    expect(page.locator(".live")).to_have_count(0)
    visitor.press(newest.get_by_role("link", name="Watch"))
    expect(page.locator(".pair h2").first).to_contain_text("run:snake-")


def test_a_game_that_is_one_entry_in_the_catalog_has_its_page(browser, tmp_path):
    expect.set_options(timeout=PATIENCE)
    program = [Path(__file__).with_name("added_games.py")]
    with running_studio(tmp_path, program=program) as studio, browser.new_page() as page:
        visitor = Visitor(page, studio.link, touches=False)
        visitor.open("training").get_by_role("link", name="Noughts").click()
        visitor.sees("Cross to move")
        visitor.press(visitor.cell(4))
        expect(page.locator(".stones > .second")).to_have_count(1)
        expect(visitor.cell(4)).to_have_class(re.compile("first"))
        expect(page.locator(".stones > button")).to_have_count(9)
        visitor.open("mancala")
        visitor.sees("The first player to move")
        before = page.locator("pre").inner_text()
        visitor.press("1")
        expect(page.locator("pre")).not_to_have_text(before)
