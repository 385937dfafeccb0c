"""The one name that both a user's rules and the lowest layers need."""

CHANCE = -1
"""What a game's `to_play` returns when dice or the like are next."""
