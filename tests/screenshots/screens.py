"""A generator of varied Block Blast screens whose position is known.

It shares no code with the reader.
"""

import colorsys
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

STYLES = ("bevel", "glossy", "studded", "inset")
DISPLAYS = ((590, 1280), (540, 1200), (640, 1136), (768, 1024), (1180, 820))
FAMILIES = "# ## ### #### ##### ##/## ###/### ###/###/### ##/#. ###/#../#.. ###/#.. ###/.#. .##/##."
RARE_FAMILIES = "#./.# #../.#./..# .#./###/.#. #.#/### ###/#.#/### ####/#... ###/.#./.#. ####/####"


def cells(text):
    return np.array([[mark == "#" for mark in row] for row in text.replace("/", " ").split()])


def as_text(board, hand):
    """A position in the typed format."""
    parts = [
        ["-"] if part is None else map("".join, np.where(part, "#", ".")) for part in (board, *hand)
    ]
    return "\n\n".join(map("\n".join, parts))


@dataclass(frozen=True)
class Screen:
    """Lengths are in board cells."""

    board: np.ndarray
    hand: tuple
    seed: int = 0
    display: tuple = DISPLAYS[0]
    style: str = "bevel"
    backdrop: tuple = (52, 76, 134)
    floor: tuple = (28, 35, 68)
    palette: tuple = ((214, 62, 60), (238, 178, 48), (76, 180, 84), (66, 176, 226), (146, 92, 214))
    frame: float = 0.08
    bulbs: bool = False
    advert: bool = False
    badges: bool = False
    hand_drop: float = 2.3
    hand_spread: float = 2.65
    hand_scale: float = 0.45
    shadow: float = 0.09
    greyed: tuple = ()
    popup: tuple | None = None
    """The row and column of its middle, and its text; a blank text is a dialog."""
    dragged: tuple | None = None
    """A shape, and the row and column of its corner."""

    @property
    def text(self):
        return as_text(self.board, self.hand)

    @property
    def cell(self):
        return min(self.display[0] / 8.9, self.display[1] / 17.5)

    def at(self, row, col):
        """The pixel at a place counted from the board's corner."""
        width, height = self.display
        return width / 2 + (col - 4) * self.cell, 0.45 * height + (row - 4) * self.cell

    def box(self, row, col, rows, cols):
        return (*self.at(row, col), *self.at(row + rows, col + cols))


EXAMPLE = Screen(
    board=cells(".###.##. #####..# #..#.#.# #....### #..##### ####.#.# #...#.#. #....#.#"),
    hand=(cells("###"), cells("#./#./##"), cells("##/##")),
    display=(540, 1000),
)
REUSING_PLAN = ((1, 2, 1), (0, 3, 2), (2, 3, 0))
"""Its last piece lands where the first two cleared their lines."""


def random_screen(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    def colour(hue, saturation, value):
        rgb = colorsys.hsv_to_rgb(hue % 1, rng.uniform(*saturation), rng.uniform(*value))
        return tuple(round(255 * channel) for channel in rgb)

    board = rng.random((8, 8)) < pick([0, 0.05, 0.2, 0.4, 0.5, 0.6, 0.75, 0.95])
    board[np.arange(8), rng.permutation(8)] = False
    families = f"{FAMILIES} {RARE_FAMILIES}".split()
    hand = [np.rot90(cells(pick(families))[:: pick([1, -1])], rng.integers(4)) for _ in range(3)]
    for slot in rng.permutation(3)[: pick([0, 0, 0, 1, 2])]:
        hand[slot] = None
    hue, light = rng.random(), rng.random() < 0.3
    backdrop = colour(hue, (0, 0.7), (0.7, 0.9) if light else (0.25, 0.7))
    hues = rng.random(6) if rng.random() < 0.7 else [hue]
    scale = rng.uniform(0.4, 0.5)
    return Screen(
        board=board,
        hand=tuple(hand),
        seed=seed,
        display=pick(DISPLAYS),
        style=pick(STYLES),
        backdrop=backdrop,
        floor=_shade(backdrop, rng.uniform(0.5, 0.8) if light else rng.uniform(-0.7, -0.4)),
        palette=tuple(colour(shade, (0.5, 0.9), (0.65, 0.95)) for shade in hues),
        frame=pick([0, 0.06, 0.15]),
        bulbs=rng.random() < 0.2,
        advert=rng.random() < 0.6,
        badges=rng.random() < 0.2,
        hand_drop=rng.uniform(1.9, 2.6),
        hand_spread=rng.uniform(5 * scale + 0.3, 2.8),
        hand_scale=scale,
        shadow=pick([0, 0.06, 0.1]),
        greyed=tuple(np.flatnonzero(rng.random(3) < 0.15)),
    )


def with_popup(screen):
    rng = np.random.default_rng(screen.seed)
    text = ["+270", "Combo 7", "Great!", "40", ""][rng.integers(5)]
    return replace(screen, popup=(*rng.uniform(1, 7, 2), text))


def with_drag(screen):
    """One piece lifted from the hand, at full size, anywhere between the score and its slot."""
    rng = np.random.default_rng(screen.seed)
    slot = rng.choice([slot for slot, shape in enumerate(screen.hand) if shape is not None])
    shape = screen.hand[slot]
    row, col = rng.uniform((-3, -0.4), (9.5, 8.4 - shape.shape[1]))
    hand = tuple(None if other == slot else screen.hand[other] for other in range(3))
    return replace(screen, hand=hand, dragged=(shape, row, col))


def with_used_slot(screen):
    """One slot at least is empty, and one at least is not."""
    if any(shape is None for shape in screen.hand):
        return screen
    used = screen.seed % 3
    return replace(screen, hand=(*screen.hand[:used], None, *screen.hand[used + 1 :]))


def with_nudge(screen, pixels):
    """A piece over the board, so many pixels off the grid in one direction."""
    rng = np.random.default_rng([screen.seed, pixels])
    shape = _held_shape(rng)
    place = rng.integers(9 - np.array(shape.shape)).astype(float)
    place[rng.integers(2)] += rng.choice([-pixels, pixels]) / screen.cell
    return replace(with_used_slot(screen), dragged=(shape, *place))


def with_lift(screen):
    """A piece above the board. At its highest, half of its last row is in the picture."""
    rng = np.random.default_rng([screen.seed, 0])
    shape = _held_shape(rng)
    top = -screen.at(0, 0)[1] / screen.cell
    bottom, col = rng.uniform((top + 0.5, -0.4), (0.5, 8.4 - shape.shape[1]))
    return replace(with_used_slot(screen), dragged=(shape, bottom - len(shape), col))


def _held_shape(rng):
    """Often a single block, which is the hardest to notice."""
    family = "#" if rng.random() < 0.2 else rng.choice(FAMILIES.split())
    return np.rot90(cells(family), rng.integers(4))


def draw(screen):
    rng = np.random.default_rng(screen.seed)
    ends = np.array([[screen.backdrop], [_shade(screen.backdrop, -0.12)]], np.uint8)
    image = Image.fromarray(ends).resize(screen.display, Image.Resampling.BILINEAR)
    pen = ImageDraw.Draw(image, "RGBA")

    def write(row, col, text, size, fill, **options):
        font = ImageFont.load_default(size * screen.cell)
        pen.text(screen.at(row, col), text, fill, font, "mm", **options)

    def colour():
        return screen.palette[rng.integers(len(screen.palette))]

    def blocks(shape, row, col, scale=1, tint=None, opacity=1):
        for down, across in np.argwhere(shape):
            box = screen.box(row + down * scale, col + across * scale, scale, scale)
            left, top, right, bottom = map(round, box)
            sprite = _sprite(screen.style, tint or colour(), (right - left, bottom - top))
            image.paste(sprite, (left, top), sprite.getchannel("A").point(lambda a: a * opacity))

    write(-3, 1.2, str(rng.integers(10**5)), 0.55, "#ffc83c")
    write(-1.4, 4, str(rng.integers(10**4)), 1.2, "white", stroke_width=1)
    _draw_floor(pen, screen)
    blocks(screen.board, 0, 0)
    for row, col in np.argwhere(screen.board & screen.badges & (rng.random((8, 8)) < 0.15)):
        pen.ellipse(screen.box(row + 0.2, col + 0.2, 0.6, 0.6), "white")
        write(row + 0.5, col + 0.5, str(rng.integers(10)), 0.5, "navy")

    for slot, shape in enumerate(screen.hand):
        if shape is None:
            continue
        scale, middle = (
            screen.hand_scale,
            (8 + screen.hand_drop, 4 + (slot - 1) * screen.hand_spread),
        )
        corner = middle - np.array(shape.shape) * scale / 2
        if slot in screen.greyed:
            blocks(shape, *corner, scale, (150, 150, 150), opacity=0.5)
            continue
        for place in np.argwhere(shape) * scale + corner + screen.shadow if screen.shadow else ():
            pen.rectangle(screen.box(*place, scale - 0.02, scale - 0.02), (0, 0, 0, 60))
        blocks(shape, *corner, scale, colour())

    if screen.advert:
        top = 8 + screen.hand_drop + rng.uniform(1.6, 2.5)
        pen.rectangle(screen.box(top, 0.3, 1.15, 7.4), colour())
        write(top + 0.55, 4, "Ten free puzzles a day", 0.55, "white")
    if screen.dragged:
        blocks(*screen.dragged, tint=colour())
    if screen.popup:
        row, col, text = screen.popup
        if not text:
            pen.rounded_rectangle(screen.box(row - 1.5, col - 2.5, 3, 5), 12, colour())
        write(
            row, col, text, 1.1, "#fff3b0", stroke_width=0.06 * screen.cell, stroke_fill="#d2461e"
        )
    return image


def _draw_floor(pen, screen):
    frame, line = screen.frame, _shade(screen.floor, -0.15)
    outer = screen.box(-frame, -frame, 8 + 2 * frame, 8 + 2 * frame)
    pen.rounded_rectangle(outer, frame * screen.cell, _shade(screen.backdrop, -0.25))
    pen.rectangle(screen.box(0, 0, 8, 8), screen.floor)
    for step in range(9):
        pen.rectangle(screen.box(step - 0.015, 0, 0.02, 8), line)
        pen.rectangle(screen.box(0, step - 0.015, 8, 0.02), line)
    for along in np.linspace(0.2, 7.7, 12) if screen.bulbs else ():
        for place in ((-0.3, along), (8.15, along), (along, -0.3), (along, 8.15)):
            pen.ellipse(screen.box(*place, 0.15, 0.15), "#fff6c0")


@lru_cache(256)
def _sprite(style, colour, size):
    sprite = Image.new("RGBA", (100, 100))
    pen = ImageDraw.Draw(sprite)
    if style == "bevel":
        pen.rectangle((0, 0, 99, 99), _shade(colour, -0.7))
        corners = [(2, 2), (97, 2), (97, 97), (2, 97), (2, 2)]
        for side, light in enumerate((0.45, -0.15, -0.35, 0.12)):
            pen.polygon([*corners[side : side + 2], (50, 50)], _shade(colour, light))
        pen.rectangle((16, 16, 83, 83), colour)
    elif style == "glossy":
        pen.rounded_rectangle((3, 3, 96, 96), 20, _shade(colour, -0.35))
        pen.rounded_rectangle((3, 3, 96, 85), 20, colour)
        pen.rounded_rectangle((16, 11, 83, 30), 9, _shade(colour, 0.5))
    elif style == "studded":
        pen.rectangle((1, 1, 98, 98), _shade(colour, -0.4))
        pen.rectangle((1, 1, 90, 90), colour)
        pen.ellipse((27, 29, 77, 79), _shade(colour, -0.35))
        pen.ellipse((23, 23, 73, 73), _shade(colour, 0.2))
    else:
        pen.rounded_rectangle((4, 4, 95, 95), 8, _shade(colour, 0.35))
        pen.rounded_rectangle((15, 15, 84, 84), 6, colour)
    return sprite.resize(size, Image.Resampling.LANCZOS)


def _shade(colour, light):
    """Toward white, or toward black if `light` is negative."""
    return tuple(round(c + light * (255 - c if light > 0 else c)) for c in colour)
