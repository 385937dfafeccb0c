"""What Jupyter shows. IPython is no dependency: it is used only where it is running."""

import io
import sys
from html import escape
from typing import Any

from rich.console import Console, RenderableType

from plywise.views.animation import Frame


class Drawn:
    """For whatever has a `frame`: its picture in a notebook, and its text when it is printed."""

    def frame(self) -> Frame:
        raise NotImplementedError

    def __str__(self) -> str:
        return as_text(self.frame().as_text())

    __repr__ = __str__

    def _repr_png_(self) -> bytes:
        self.frame().as_picture().save(data := io.BytesIO(), "PNG")
        return data.getvalue()


def as_text(renderable: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=100, force_jupyter=False, color_system=None, markup=False).print(
        renderable
    )
    return text.getvalue().rstrip()


def is_open() -> bool:
    shell: Any = sys.modules.get("IPython") and sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel")


class LiveOutput:
    """A bar and a line of text, updated in place."""

    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, done: float, line: str) -> None:
        forms = {
            "text/html": f'<progress value="{done}"></progress> {escape(line)}',
            "text/plain": line,
        }
        if self._handle:
            self._handle.update(forms, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(forms, raw=True, display_id=True)
