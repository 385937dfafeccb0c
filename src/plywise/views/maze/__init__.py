"""Mazes, their values and their paths, for the terminal and as pictures."""

from collections.abc import Callable

from rich.console import Group
from rich.text import Text

from plywise.views.animation import Frame
from plywise.views.maze.picture import picture
from plywise.views.maze.scene import Scene
from plywise.views.maze.terminal import Map, ValueTable

__all__ = ["Map", "Scene", "ValueTable", "frame", "picture"]


def frame(scene: Callable[[], Scene], caption: str, lowest: float | None = None) -> Frame:
    """`lowest` is the value that gets the coldest colour."""

    def as_text() -> Group:
        shown = scene()
        return Group(Map(shown) if shown.values is None else ValueTable(shown), Text(caption))

    return Frame(as_text, lambda: picture(scene(), caption, lowest))
