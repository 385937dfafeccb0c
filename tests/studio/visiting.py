"""A person at the studio, with a mouse on a laptop or a finger on a phone."""

from contextlib import contextmanager

from playwright.sync_api import expect
from studio.serving import wait_for

PATIENCE = 120_000  # A page may be the first to need its code compiled.
DEVICES = {
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 664}, "has_touch": True, "color_scheme": "dark"},
}
UNFINISHED = {".crdownload", ".part"}
MARKUP = "<img src=x onerror=alert(1)>"


class Visitor:
    def __init__(self, page, link, touches):
        self.page, self.link, self.touches = page, link, touches

    def open(self, name):
        self.page.goto(f"{self.link}#{name}")
        return self.page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        target = self.button(name) if isinstance(name, str) else name
        target.tap() if self.touches else target.click()

    def hesitate(self):
        """For long enough that the next click in the same place is not half of a double one."""
        self.page.wait_for_timeout(500)

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(option)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, use_inner_text=True)

    def counts(self, selector, count):
        expect(self.page.locator(selector)).to_have_count(count)

    def has_in_view(self, *selectors):
        for selector in selectors:
            expect(self.page.locator(f"{selector}:visible").first).to_be_in_viewport(ratio=0.99)

    def cell(self, index):
        return self.page.locator(".grid:not([aria-busy=true]) > button").nth(index)

    def middle(self, index):
        box = self.cell(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, first, last):
        """With the mouse, in one jump."""
        self.page.evaluate("scrollTo(0, 0)")
        self.page.mouse.move(*self.middle(first))
        self.page.mouse.down()
        self.page.mouse.move(*self.middle(last))
        self.page.mouse.up()

    def move(self, index):
        """On a turn-based game's board, once it takes one."""
        expect(self.button("Hint")).to_be_enabled()
        self.press(self.cell(index))

    def upload(self, file):
        self.page.locator("[type=file]").set_input_files(file)

    def download(self, name, folder):
        """Playwright is not told when Firefox saves a blob, so this watches the folder."""
        before = set(folder.iterdir())
        self.press(name)

        def saved():
            new = set(folder.iterdir()) - before
            is_whole = len(new) == 1 and not {file.suffix for file in new} & UNFINISHED
            return is_whole and new.pop().read_bytes()

        return wait_for(saved)


@contextmanager
def visiting(browser, link, device):
    expect.set_options(timeout=PATIENCE)
    context = browser.new_context(**DEVICES[device])
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: link[:-1] in sent.url or faults.append(sent.url))
    yield Visitor(page, link, touches=device == "phone" and browser.browser_type.name == "chromium")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    context.close()
    assert not faults
