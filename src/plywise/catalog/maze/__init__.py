"""Mazes, as every interface calls them."""

from plywise.catalog.maze.description import Mazes

__all__ = ["Mazes"]
