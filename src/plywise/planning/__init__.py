"""Choosing moves with a model of the game."""
