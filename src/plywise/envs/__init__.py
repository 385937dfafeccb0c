"""Gymnasium and PettingZoo adapters."""
