"""What the pages show is whole, readable and true to what was asked."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from studio.serving import EXAMPLES

from plywise.formats.runs import Header, create_run

CONTRASTS = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (...colours) => {
    for (const colour of colours) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((level) =>
      level <= 10 ? level / 3294.6 : ((level / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const hasText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
  return [...document.querySelectorAll("body *:not(option, svg *, :disabled)")]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some(hasText))
    .map((element) => {
      const behind = [];
      for (let each = element; each; each = each.parentElement)
        behind.unshift(getComputedStyle(each).backgroundColor);
      const [back, ink] = [luminance(...behind), luminance(getComputedStyle(element).color)];
      return [Math.max(back / ink, ink / back), element.className, element.textContent];
    });
}"""


@pytest.mark.parametrize(
    ("name", "words"),
    [("blockblast", "Move 1 of 3"), ("maze", "Sweep "), ("snake", "Q straight"), ("go", "to move")],
)
def test_all_text_has_the_contrast_that_wcag_asks_for(visitor, name, words):
    page = visitor.open(name)
    visitor.sees(words)
    found = page.evaluate(CONTRASTS)
    assert len(found) > 20
    assert [each for each in found if each[0] < 4.5] == []


def test_each_step_of_a_real_position_shows_its_whole_piece_under_its_own_number(
    laptop, shared_data
):
    page = laptop.open("blockblast")
    laptop.sees("Move 1")
    for typed in sorted((shared_data / "screenshots").glob("*.txt"))[2::4]:
        board, *hand = typed.read_text().strip().split("\n\n")
        laptop.press("Clear")
        laptop.sees("Tap a slot")
        laptop.upload(typed)
        laptop.counts(".blocks .taken", board.count("#"))
        laptop.sees("Move 1 of")
        for step in range(1, page.locator(".steps button").count() + 1):
            laptop.sees(f"Move {step} of")
            number = re.search(r"Piece (\d)", page.locator(".stage .status").inner_text())[1]
            marks = page.locator(".blocks .placed").all_inner_texts()
            assert marks == [number] * hand[int(number) - 1].count("#")
            expect(page.locator(".tray [aria-pressed=true] .badge")).to_have_text(number)
            laptop.press("Next")


def test_a_screenshot_says_that_it_is_being_read_and_a_bad_combo_is_not_sent(phone):
    page, held = phone.open("blockblast"), []
    phone.sees("Move 1 of 3")
    page.route("**/blockblast/*", lambda route: held.append(route))
    page.get_by_label("Combo").fill("-3")
    page.keyboard.press("Tab")
    assert page.get_by_label("Combo").evaluate("field => field.validationMessage")
    phone.upload(EXAMPLES / "blockblast.png")
    phone.sees("Reading the screenshot…")
    phone.has_in_view(".waiting")
    assert [route.request.url.rpartition("/")[2] for route in held] == ["read"]


def test_why_follows_the_goal(laptop):
    page = laptop.open("blockblast")
    laptop.sees("Move 1 of 3")
    laptop.press(page.get_by_text("Why?"))
    laptop.sees("has learned is safest")
    laptop.choose("Goal", "score")
    laptop.sees("plays for the most points")
    laptop.sees("often takes fewer points now")
    points = page.locator(".stats div", has_text="Points").locator("dd").inner_text()
    expect(page.locator("tr", has_text="best").locator("td").nth(2)).to_have_text(points)


def test_a_hint_goes_when_another_piece_is_chosen(laptop):
    page = laptop.open("blockblast")
    laptop.press("Play")
    laptop.press("Hint")
    laptop.sees(" at row ")
    laptop.press(page.locator(".tray [aria-pressed=false]").first)
    laptop.sees("Choose a piece")
    laptop.counts(".blocks .placed", 0)


def test_after_early_passes_the_marks_on_the_board_add_up_to_the_score(laptop):
    page = laptop.open("go")
    laptop.choose("You play", "every")
    for point in (20, 60, 24, 56):
        laptop.move(point)
    for _ in range(2):
        laptop.hesitate()
        laptop.press("Pass")
    laptop.sees("wins by")
    score = re.search(r"([\d.]+) to ([\d.]+)", page.locator(".stage .status").first.inner_text())
    marked = [
        page.locator(f".stones > :is(.{side}:not(.dead), .owned-{side})").count()
        for side in ("first", "second")
    ]
    assert [float(score[1]), float(score[2]) - 7.5] == marked


def test_rewards_on_different_scales_get_a_chart_each(laptop, studio):
    sizes = {"small": 2, "alike": 3, "large": 900}
    for name, size in sizes.items():
        header = Header("snake", {"reward": "Reward"}, recipe=name)
        with create_run(header, "", studio.folder / "runs" / name) as run:
            run.add_metrics({"episode": 1, "steps": 5, "seconds": 1, "reward": size})
    page = laptop.open("training")
    for name in sizes:
        page.get_by_label(name).check()
    laptop.counts(".plot:has-text('Reward')", 2)
    for name in sizes:
        shutil.rmtree(studio.folder / "runs" / name)


def test_a_failed_trainer_says_why_until_it_is_dismissed(laptop, studio):
    folder = studio.folder / "runs" / "damaged"
    shutil.copytree(EXAMPLES.parent / "tests/stored/format-1/snake", folder)
    (folder / "config.yaml").write_text("no_such_setting: 1")
    page = laptop.open("training")
    laptop.press(page.locator(".run", has_text="damaged").get_by_role("button", name="Resume"))
    page.keyboard.press("Enter")
    laptop.sees("no_such_setting")
    laptop.press("Dismiss")
    laptop.counts(".runs .warning", 0)
    shutil.rmtree(folder)
