"""Block Blast."""

from plywise.catalog.blockblast.agents import (
    AGENTS,
    NAME,
    DoubtfulReadingError,
    Plan,
    Setup,
    contestant,
    load_agent,
    read_position,
    solve,
)
from plywise.catalog.blockblast.description import BlockBlast

__all__ = [
    "AGENTS",
    "NAME",
    "BlockBlast",
    "DoubtfulReadingError",
    "Plan",
    "Setup",
    "contestant",
    "load_agent",
    "read_position",
    "solve",
]
