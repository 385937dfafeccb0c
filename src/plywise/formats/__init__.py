"""Positions, records and weights, in and out."""
