"""Go: `rules` is the game, over `board`; `planes` is what a network sees; and `positions` has what
records and board programs need."""

from plywise.games.go.rules import COLOURS, COLUMNS, MAX_KOMI, SIZES, Go

__all__ = ["COLOURS", "COLUMNS", "MAX_KOMI", "SIZES", "Go"]
