"""Snake in the terminal and as pictures, with the three Q-values."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw
from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.panel import Panel
from rich.text import Text

from plywise.games.snake import MOVE_NAMES, Boards, Snapshot
from plywise.games.snake.boards import Point
from plywise.games.snake.rules import LENGTH
from plywise.planning.snake import QAgent, Steering
from plywise.views.animation import Frame
from plywise.views.style import BACKGROUND, INK, font

BOARD, FAINT = "#272f4d", "#8a93b5"
BODY, HEAD, FOOD, DEAD = "#3aa675", "#a6ecc4", "#e8833a", "#d9534f"
MARGIN, CAPTION, FOOTER, FONT_SIZE = 16, 28, 44, 15

_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
# By the set of sides that a cell is joined on: 1 up, 2 right, 4 down, 8 left.
_LINES, _ASCII_LINES = " ╹╺┗╻┃┏ ╸┛━ ┓", " oo+o|+ o+- +"

Values = Sequence[float | None]
"""For left, straight and right; None where the move is masked."""


class Scene(NamedTuple):
    position: Snapshot
    values: Values = ()

    @property
    def caption(self) -> str:
        position = self.position
        ending = "" if position.outcome == "playing" else f"   {position.outcome}"
        return f"score {position.score}   steps {position.steps:,}{ending}"

    def q_values(self) -> list[tuple[str, str, bool]]:
        """Each move's name, its value, and whether that is the highest."""
        best = max((value for value in self.values if value is not None), default=None)
        return [
            (name, "dies" if value is None else f"{value:.3f}", value == best)
            for name, value in zip(MOVE_NAMES, self.values, strict=False)
        ]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        board = _board_text(self.position, options.ascii_only)
        yield Panel.fit(board, box.ROUNDED, border_style="dim")
        yield self.caption
        for name, value, is_best in self.q_values():
            yield Text(f"Q {name:<8} {value:>8}", f"bold {BODY}" if is_best else "")


def frame(scene: Callable[[], Scene]) -> Frame:
    return Frame(scene, lambda: picture(scene()))


def game_frames(agent: Steering, boards: Boards, valuer: QAgent | None) -> Iterator[Frame]:
    """Play out the first of `boards`, with the values that `valuer` gives each position."""
    # Frames share one list of the head's cells, so that a long game's frames stay small.
    trail = boards.position().body[::-1]

    def scene(bare: Snapshot, length: int, end: int, values: Values) -> Scene:
        return Scene(bare._replace(body=trail[end - length : end][::-1]), values)

    while True:
        position, length = boards.head_only(), int(boards.states[0, LENGTH])
        if position.body[0] != trail[-1]:
            trail.append(position.body[0])
        playing, values = position.outcome == "playing", list[float | None]()
        if playing and valuer:
            pairs = zip(valuer.values(boards)[0].tolist(), boards.allowed[0], strict=True)
            values = [value if allowed else None for value, allowed in pairs]
        yield frame(partial(scene, position, length, len(trail), values))
        if not playing:
            return
        boards.step(agent.moves(boards))


def picture(scene: Scene) -> Image.Image:
    position = scene.position
    cell = 320 // position.size if position.size <= 20 else 14
    side, top = cell * position.size, MARGIN + CAPTION
    image = Image.new("RGB", (side + 2 * MARGIN, top + side + MARGIN + FOOTER), BACKGROUND)
    pen = ImageDraw.Draw(image)
    pen.rectangle((MARGIN, top, MARGIN + side - 1, top + side - 1), BOARD)
    pen.text((MARGIN, MARGIN - 2), scene.caption, INK, font(FONT_SIZE))

    def around(first: Point, second: Point, inset: int) -> tuple[int, int, int, int]:
        (left, right), (upper, lower) = map(sorted, zip(first, second, strict=True))
        return (
            MARGIN + left * cell + inset,
            top + upper * cell + inset,
            MARGIN + (right + 1) * cell - inset - 1,
            top + (lower + 1) * cell - inset - 1,
        )

    head = position.body[0]
    for first, second in pairwise(position.body):
        pen.rounded_rectangle(around(first, second, cell // 6), cell // 4, BODY)
    pen.rounded_rectangle(around(head, head, cell // 10), cell // 3, _head_colour(position))
    if position.food:
        pen.ellipse(around(position.food, position.food, cell // 5), FOOD)
    for column, (name, value, is_best) in enumerate(scene.q_values()):
        middle = MARGIN + side * (2 * column + 1) // 6
        for line, words in enumerate((f"Q {name}", value)):
            place = middle, top + side + 10 + 20 * line
            pen.text(place, words, HEAD if is_best else FAINT, font(FONT_SIZE), "ma")
    return image


def _board_text(position: Snapshot, ascii_only: bool) -> Text:
    joins = dict.fromkeys(position.body, 0)
    for first, second in pairwise(position.body):
        side = _STEPS.index((second[0] - first[0], second[1] - first[1]))
        joins[first] |= 1 << side
        joins[second] |= 1 << (side + 2) % 4
    lines, text = _ASCII_LINES if ascii_only else _LINES, Text(no_wrap=True)
    for y in range(position.size):
        for x in range(position.size):
            joined = joins.get((x, y), 0)
            if x:
                text.append(lines[10] if joined & 8 else " ", BODY)
            elif y:
                text.append("\n")
            if (x, y) == position.body[0]:
                text.append("^>v<"[position.heading], f"bold black on {_head_colour(position)}")
            elif (x, y) == position.food:
                text.append("@", f"bold {FOOD}")
            else:
                text.append(*((lines[joined], BODY) if joined else (".", "dim")))
    return text


def _head_colour(position: Snapshot) -> str:
    return DEAD if position.outcome in ("died", "starved") else HEAD
