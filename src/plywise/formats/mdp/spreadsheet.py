"""A model as CSV, a row for each outcome: state, action, next state, probability, reward."""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.files import replacing
from plywise.formats.mdp.headings import (
    HEADINGS,
    MISSING,
    describe_missing,
    find_columns,
    has_costs,
)
from plywise.formats.mdp.numerals import decimal_mark, parse_number
from plywise.formats.mdp.process import Process, tabulate
from plywise.formats.mdp.slips import Outcomes, check_names, check_splits
from plywise.formats.mdp.spelling import as_seen
from plywise.formats.text import check_size, decode

MAX_CSV_BYTES = 64 * 2**20
MAX_LINE = 100_000
TITLE_ROWS = 20
Row = tuple[int, list[str]]
"""A line's number, and its cells."""


class _Layout(NamedTuple):
    delimiter: str
    columns: Sequence[int]
    """Where each of HEADINGS is."""
    width: int
    first_line: int
    has_costs: bool = False


def read_csv(data: bytes, exact_names: bool = False) -> Process:
    """A state that is only ever a next state is an end.

    With `exact_names`, names that differ at all are different, and none is taken for a slip.
    """
    check_size(len(data), MAX_CSV_BYTES)
    text = normalize("NFC", decode(data)).lstrip("\ufeff").rstrip("\x1a")
    layout = _layout(text)
    # Each distinct word is numbered as it first appears, and is then read only once.
    spellings, phrases, numerals = (defaultdict[str, int](count().__next__) for _ in range(3))
    coded = array("i")
    for line, (state, action, target, chance, reward) in _outcomes(text, layout):
        words = spellings[state], phrases[action], spellings[target]
        coded.extend((line, *words, numerals[chance], numerals[reward]))
    if not coded:
        raise InputError("there are no rows under the heading")
    table = np.array(coded, np.int64).reshape(-1, 6)
    lines, states, actions, targets = table.T[:4]
    chances, rewards = _numbers(list(numerals), table[:, 4:], lines, layout.delimiter)
    rewards = 0.0 - rewards if layout.has_costs else rewards
    names, name_of = _distinct(list(spellings), exact_names)
    verbs, verb_of = _distinct(list(phrases), exact_names)
    states, actions, targets = name_of[states], verb_of[actions], name_of[targets]
    outcomes = Outcomes(names, verbs, lines, states, actions, targets, chances, rewards)
    if not exact_names:
        check_names(outcomes)
    check_splits(outcomes)
    pairs, firsts, pair_of_row = outcomes.pairs
    # Each row's action, counted from 0 within its state.
    slots = (np.arange(len(pairs)) - np.searchsorted(pairs, pairs >> 32 << 32))[pair_of_row]
    shape = len(names), int(slots.max()) + 1
    transitions, expected = tabulate(shape, states, slots, targets, chances, rewards)
    labels, places = np.full(shape, None), np.zeros(shape, np.int64)
    labels[states[firsts], slots[firsts]] = np.array(verbs, object)[actions[firsts]]
    places[states[firsts], slots[firsts]] = lines[firsts]
    return Process(transitions, expected, names, labels, places, has_costs=layout.has_costs)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write a table that a spreadsheet opens with its accents, and without running any of it."""
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and re.match(r"\s*[-+=@](?![\d.]+\Z)", cell)
    return f"'{cell}" if risky else cell


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from error


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"line {number}: longer than the limit of {MAX_LINE:,} characters")
        yield line


def _layout(text: str) -> _Layout:
    """Find the heading, or else the first row of five cells, which then go in the usual order."""
    head = text[: 2 * MAX_LINE]
    tops = [(mark, *row) for mark in ";\t,|" for row in islice(_rows(head, mark), TITLE_ROWS)]
    for delimiter, line, cells in tops:
        columns = find_columns(cells)
        if MISSING not in columns:
            return _Layout(delimiter, columns, len(cells), line + 1, has_costs(cells[columns[-1]]))
        if columns.count(MISSING) <= 2 and not any(re.search(r"^\W*\d", cell) for cell in cells):
            raise InputError(f"line {line}: {describe_missing(cells, columns)}")
    for delimiter, line, cells in tops:
        columns = [at for at, cell in enumerate(cells) if cell]
        if len(columns) == len(HEADINGS) and re.search(r"\d", cells[columns[3]]):
            if above := [n for mark, n, row in tops if mark == delimiter and n < line]:
                raise InputError(f"line {above[-1]}: expected the heading {', '.join(HEADINGS)}")
            return _Layout(delimiter, columns, len(cells), line)
    raise InputError(f"found no table with the columns {', '.join(HEADINGS)}")


def _outcomes(text: str, layout: _Layout) -> Iterator[Row]:
    for line, cells in _rows(text, layout.delimiter):
        if line < layout.first_line:
            continue
        if any(cells[layout.width :]):
            raise InputError(f"line {line}: {len(cells)} cells, where the table has {layout.width}")
        cells += [""] * (layout.width - len(cells))
        if not all(outcome := [cells[at] for at in layout.columns]):
            raise InputError(f"line {line}: the {list(HEADINGS)[outcome.index('')]} is missing")
        yield line, outcome


def _numbers(
    cells: list[str], uses: NDArray[np.int64], lines: NDArray[np.int64], delimiter: str
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The probabilities and the rewards, from each row's two indices into `cells`."""
    mark, numbers = decimal_mark(cells), np.empty(len(cells))
    for index, cell in enumerate(cells):
        try:
            numbers[index] = parse_number(cell, mark, usual_mark="" if delimiter == ";" else ".")
        except ValueError as error:
            row, column = np.argwhere(uses == index)[0]
            name = ("probability", "reward")[column]
            raise InputError(f"line {lines[row]}: the {name} {cell[:40]!r} {error}") from error
    chances, rewards = numbers[uses].T
    if (wrong := np.flatnonzero((chances < 0) | (chances > 1 + 1e-9))).size:
        row = wrong[0]
        raise InputError(f"line {lines[row]}: the probability {chances[row]:g} is not from 0 to 1")
    return chances, rewards


def _distinct(spellings: list[str], exact: bool) -> tuple[list[str], NDArray[np.int64]]:
    """The names, each in its first spelling, and each spelling's index among them."""
    firsts: dict[str, int] = {}
    seen = spellings if exact else map(as_seen, spellings)
    same_as = np.array([firsts.setdefault(name, at) for at, name in enumerate(seen)])
    return [spellings[at] for at in firsts.values()], np.unique(same_as, return_inverse=True)[1]
