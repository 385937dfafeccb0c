"""Go records in SGF, through pysgf."""

from plywise.formats.sgf.reading import MAX_BYTES, MAX_VALUES, Record, read_sgf
from plywise.formats.sgf.writing import commented_sgf, write_sgf

__all__ = ["MAX_BYTES", "MAX_VALUES", "Record", "commented_sgf", "read_sgf", "write_sgf"]
