"""Refusing a table in which one state or action seems to go by two names.

A slip leaves a mark on the model: an end, a state that nothing leads to, or an action whose
probabilities are split in two. Names that are merely alike, with no such mark, are both meant.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.formats.mdp.spelling import Likeness, alike, generated_codes

SUM_TOLERANCE = 1e-6
FAMILY = 3
"""With this many described states one slip away, a name is one of a generated family."""
USUAL_ENDS = frozenset(
    """
    win wins won lose loss lost draw drawn tie tied bust end ends ended done over stop stopped exit
    quit goal gold hole pit trap fall fell dead died death fail fails failed pass passed sold paid
    rich poor wealthy broke ruin ruined fired hired retired cured saved solved closed served
    """.split()  # noqa: SIM905
)
"""These are expected as ends, so `won` is no slip for `win`, nor `closed` for `close`."""

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A table's columns. States, actions and targets are indices into its names and verbs."""

    names: Sequence[str]
    verbs: Sequence[str]
    lines: Integers
    states: Integers
    actions: Integers
    targets: Integers
    chances: NDArray[np.float64]
    rewards: NDArray[np.float64]

    @cached_property
    def pairs(self) -> tuple[Integers, NDArray[np.intp], NDArray[np.intp]]:
        """Each `state << 32 | action` in order, the row that first has it, and each row's index."""
        return np.unique(self.states << 32 | self.actions, True, True)

    @cached_property
    def totals(self) -> NDArray[np.float64]:
        """Each pair's sum of probabilities."""
        return np.asarray(np.bincount(self.pairs[2], self.chances), np.float64)


def check_names(table: Outcomes) -> None:
    """Raise an InputError with both names for the first state that looks like a slip."""
    roles = _Roles(table)
    codes = generated_codes(table.names)
    marked = np.flatnonzero(roles.is_end | roles.is_unreached).tolist()
    suspects = [name for name in marked if table.names[name] not in codes]
    neighbours = defaultdict[int, list[tuple[Likeness, int]]](list)
    for name, other, likeness in alike(table.names, suspects):
        if table.names[name] not in codes and roles.may_absorb(other, name, likeness):
            neighbours[name].append((likeness, other))
    # Of two spellings, the one that is used less is the likelier slip.
    for name in sorted(neighbours, key=lambda name: (roles.uses[name], name)):
        same = [pair for pair in neighbours[name] if pair[0] == Likeness.SAME]
        near = [pair for pair in neighbours[name] if pair[0] < Likeness.SAME]
        # `AA` and `Aa` as two sound states show that `aa` is meant too.
        if len(same) > 1 and not roles.may_be_one(same[0][1], same[1][1], Likeness.SAME):
            same = []
        for likeness, other in same + sorted(near, reverse=True) * (len(near) < FAMILY):
            if roles.may_be_one(name, other, likeness):
                raise roles.doubt(name, other)


def check_splits(table: Outcomes) -> None:
    """Name both halves of an action whose probabilities only sum to 1 under two names."""
    short = np.flatnonzero(table.totals < 1 - SUM_TOLERANCE)
    if not short.size:
        return
    rows, totals = table.pairs[1][short], table.totals[short]
    row, total = rows.min(), totals[rows.argmin()]
    state, action = table.states[row], table.actions[row]
    rest = rows[np.abs(totals + total - 1) <= SUM_TOLERANCE]
    for other in rest[(table.states[rest] == state) != (table.actions[rest] == action)][:1]:
        raise InputError(
            f"line {table.lines[row]}, state {table.names[state]!r:.80}, action "
            f"{table.verbs[action]!r:.80}: the probabilities sum to {total:.9g}, not 1; is the "
            f"rest on line {table.lines[other]}, under state "
            f"{table.names[table.states[other]]!r:.80}, action "
            f"{table.verbs[table.actions[other]]!r:.80}?"
        )


class _Roles:
    """The part that each name plays in the model."""

    def __init__(self, table: Outcomes) -> None:
        self.table, count = table, len(table.names)
        moves = table.states != table.targets
        self.rows_to = np.bincount(table.targets, minlength=count)
        rows_from = np.bincount(table.states, minlength=count)
        self.uses = self.rows_to + rows_from
        self.is_end = rows_from == 0
        self.is_unreached = np.bincount(table.targets[moves], minlength=count) == 0
        acts = np.bincount(table.states[moves | (table.rewards != 0)], minlength=count)
        self.is_stated_end = ~self.is_end & (acts == 0)

    def may_absorb(self, other: int, name: int, likeness: Likeness) -> bool:
        """A slip between two ends changes no value, so only a plain one is worth refusing."""
        if not self.is_end[other]:
            return True
        is_rare = self.is_end[name] and self.uses[name] == 1 < self.uses[other]
        return bool(is_rare) and likeness >= Likeness.SLIP

    def may_be_one(self, name: int, other: int, likeness: Likeness) -> bool:
        """Whether `name` may be `other`, spelled another way."""
        if self.is_end[name]:
            return self._may_be_no_end(name, other, likeness)
        actions, others = self._actions(name), self._actions(other)
        if any(total + others.get(a, 0) > 1 + SUM_TOLERANCE for a, total in actions.items()):
            return False  # As one state, they would have an action twice.
        if any(self.is_stated_end[at] and not self.is_unreached[at] for at in (name, other)):
            return False
        if likeness >= Likeness.SLIP:
            return True
        return len(actions) == 1 and not self.rows_to[name] and not self._starts(name, other)

    def doubt(self, name: int, other: int) -> InputError:
        table, meant = self.table, "pass --exact-names"
        first, second = (f"{table.names[index]!r:.80}" for index in (name, other))
        if self.is_end[name]:
            mark = f"no row starts from {first}"
            meant = f"give {first} a row that stays there with reward 0, or {meant}"
        elif self.is_unreached[name]:
            mark = f"no other state leads to {first}"
        else:
            mark = f"{first} is a state of its own"
        return InputError(
            f"line {self._line(name)}: {mark}; is it {second} (line {self._line(other)})? "
            f"If both are meant, {meant}"
        )

    def _may_be_no_end(self, end: int, other: int, likeness: Likeness) -> bool:
        if likeness == Likeness.SAME:
            return True
        # A state that nothing leads to may be the misspelt start of the end's own rows.
        has_stray_rows = bool(self.is_unreached[other])
        once = bool(self.rows_to[end] == 1)
        word, twin = self.table.names[end], self.table.names[other]
        if word.casefold() in USUAL_ENDS:
            lost_a_letter = len(word) < len(twin)
            return (once or has_stray_rows) and (lost_a_letter or likeness == Likeness.SLIP)
        return likeness > Likeness.RHYME or has_stray_rows or once

    def _starts(self, name: int, other: int) -> bool:
        """Whether the table begins with `name`, and only it leads to `other`."""
        states, targets = self.table.states, self.table.targets
        return bool(name == states[0]) and set(states[targets == other]) - {other} == {name}

    def _actions(self, state: int) -> dict[int, float]:
        """Each of a state's actions, with the sum of its probabilities."""
        pairs, totals = self.table.pairs[0], self.table.totals
        own = slice(*np.searchsorted(pairs, [state << 32, state + 1 << 32]))
        return dict(zip((pairs[own] & 0xFFFFFFFF).tolist(), totals[own].tolist(), strict=True))

    def _line(self, name: int) -> int:
        column = self.table.targets if self.is_end[name] else self.table.states
        return int(self.table.lines[np.argmax(column == name)])
