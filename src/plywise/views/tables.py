"""Learned values beside the exact ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rich import box
from rich.table import Table
from rich.text import Text

from plywise.views.animation import Frame
from plywise.views.terminal import printable
from plywise.views.words import figure

Values = NDArray[np.float64]
SHOWN_STATES = 16


def values_frame(states: Sequence[object], learned: Values, exact: Values | None) -> Frame:
    """The terminal gets a spread of the states, and the picture all of them."""

    def as_text() -> Table:
        table = Table("state", "learned", *["exact"] * (exact is not None), box=box.SIMPLE_HEAD)
        for state in np.unique(np.linspace(0, len(states) - 1, SHOWN_STATES).astype(int)):
            values = [each.item(state) for each in (learned, exact) if each is not None]
            name = Text(printable(str(states[state])[:30]))
            table.add_row(name, *(figure(value) if np.isfinite(value) else "-" for value in values))
        return table

    def as_picture() -> Image.Image:
        from plywise.views.charts import as_image  # Matplotlib is slow to import.
        from plywise.views.mdp import value_chart

        columns = {"learned": learned.tolist()} | (
            {} if exact is None else {"exact value": exact.tolist()}
        )
        return as_image(value_chart(states, columns))

    return Frame(as_text, as_picture)


def side_by_side(left: Frame, right: Frame) -> Frame:
    def as_text() -> Table:
        layout = Table.grid(padding=(0, 4))
        layout.add_row(left.as_text(), right.as_text())
        return layout

    def as_picture() -> Image.Image:
        first, second = left.as_picture(), right.as_picture()
        both = Image.new("RGB", (first.width + second.width, max(first.height, second.height)))
        both.paste(first)
        both.paste(second, (first.width, 0))
        return both

    return Frame(as_text, as_picture)
