"""A Block Blast position from a screenshot, by geometry alone.

`board` finds the grid, `cells` tells its blocks from its free cells, `hand` reads the pieces
under it, `drag` and `alignment` look for a piece that is lifted from the hand, and `reading` puts
them together and names whatever stands in the way.
"""

from plywise.formats.screenshot.pixels import Grid
from plywise.formats.screenshot.reading import Reading, read_screenshot

__all__ = ["Grid", "Reading", "read_screenshot"]
