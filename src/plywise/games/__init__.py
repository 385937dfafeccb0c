"""The rules of each game, compiled. Nothing here draws, reads files or learns."""
