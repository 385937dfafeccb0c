"""Go records: SGF, and the formats of Tygem and WBaduk."""

from plywise.formats.sgf.reading import MAX_BYTES, Record, read_sgf
from plywise.formats.sgf.writing import commented_sgf, write_sgf

__all__ = ["MAX_BYTES", "Record", "commented_sgf", "read_sgf", "write_sgf"]
