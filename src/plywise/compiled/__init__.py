"""Turning Python into machine code, and keeping that code on disk."""

from plywise.compiled.jit import jit

__all__ = ["jit"]
