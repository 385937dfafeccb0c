"""A model in an `.npz` file. Nothing in it is unpickled."""

import io
import zlib
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from plywise.errors import InputError
from plywise.formats.mdp.process import Label, Process

MAX_UNPACKED_BYTES = 2**30
SPARSE_PARTS = ("data", "indices", "indptr")
NAMES = {"transitions", "rewards", "states", "actions", "gamma", "format", *SPARSE_PARTS}
DAMAGE = (BadZipFile, EOFError, MemoryError, OSError, RuntimeError, TokenError, zlib.error)

Arrays = dict[str, NDArray[Any]]


def read_npz(data: bytes) -> Process:
    arrays = _unpack(data)
    rewards = arrays["rewards"]
    if rewards.ndim != 2 or not rewards.size or rewards.dtype.kind not in "iuf":
        raise InputError(f"rewards must be numbers (states, actions), not {rewards.shape}")
    count, width = rewards.shape
    gamma = arrays.get("gamma")
    if gamma is not None and (gamma.size != 1 or gamma.dtype.kind not in "iuf"):
        raise InputError("gamma must be one number")
    return Process(
        arrays["transitions"] if "transitions" in arrays else _sparse(arrays, count, width),
        rewards,
        _labels(arrays, "states", count),
        np.broadcast_to(np.array(_labels(arrays, "actions", width), object), rewards.shape),
        gamma=None if gamma is None else float(gamma.item()),
    )


def _unpack(data: bytes) -> Arrays:
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            found = set(archive.files)
            if "xl/workbook.xml" in found or "content.xml" in found:
                raise InputError("this is a spreadsheet's own format; save the sheet as CSV")
            if "rewards" not in found or not ("transitions" in found or {*SPARSE_PARTS} <= found):
                raise InputError(
                    "it needs the arrays rewards and transitions (or data, indices and indptr), "
                    f"but holds {', '.join(sorted(found)[:9])}"
                )
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
            return {name: _array(archive, name) for name in sorted(found & NAMES)}
    except DAMAGE as error:
        raise InputError("damaged, or not an .npz file") from error


def _array(archive: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(archive[name])
    except ValueError as error:
        raise InputError(
            f"the array {name} is damaged, or is a pickled object, which is never loaded; "
            "save a sparse matrix as its data, indices and indptr"
        ) from error


def _sparse(arrays: Arrays, count: int, width: int) -> csr_array:
    try:
        if "format" in arrays and arrays["format"].item() not in ("csr", b"csr"):
            raise ValueError("the format is another")
        if any(arrays[part].dtype.kind not in "iu" for part in SPARSE_PARTS[1:]):
            raise ValueError("the indices are not whole numbers")
        rows = csr_array(tuple(arrays[part] for part in SPARSE_PARTS), (count * width, count))
        rows.check_format(full_check=True)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"data, indices and indptr are not a CSR matrix {(count * width, count)}: {error}"
        ) from error
    return rows


def _labels(arrays: Arrays, name: str, count: int) -> list[Label] | range:
    if name not in arrays:
        return range(count)
    if arrays[name].shape != (count,) or arrays[name].dtype.kind not in "Uiu":
        raise InputError(f"{name} must be a list of {count:,} names")
    return list(arrays[name].tolist())
