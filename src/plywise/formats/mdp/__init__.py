"""Markov decision processes from spreadsheets, NumPy archives and Gymnasium's tables."""

from plywise.formats.mdp.archive import read_npz
from plywise.formats.mdp.process import Label, Process
from plywise.formats.mdp.spreadsheet import read_csv, write_csv
from plywise.formats.text import check_size

__all__ = ["MAX_BYTES", "Label", "Process", "read_mdp", "write_csv"]

MAX_BYTES = 512 * 2**20


def read_mdp(data: bytes, exact_names: bool = False) -> Process:
    """The process in a file's contents, whatever the file is called."""
    check_size(len(data), MAX_BYTES)
    return read_npz(data) if data.startswith(b"PK\x03\x04") else read_csv(data, exact_names)
