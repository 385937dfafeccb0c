"""The rules of counting, and the handicap that they may pay White for.

The search and its network always count by area. Each set of rules comes to that with another komi,
which is the one that a state holds.
"""

import math
import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.games.go import board
from plywise.games.go.board import BLACK, EMPTY, KOMI_UNITS, PLACED, WHITE, State
from plywise.games.twoplayer import Mask

Owners = NDArray[np.int8]
LARGEST_SEKI_EYE = 2


class Rules(StrEnum):
    CHINESE = "chinese"
    JAPANESE = "japanese"
    AGA = "aga"
    NEW_ZEALAND = "new_zealand"

    @classmethod
    def named(cls, text: str) -> "Rules | None":
        """As records and servers write them."""
        return next((rules for rules, form in _NAMES.items() if re.search(form, text, re.I)), None)

    @classmethod
    def of(cls, state: State) -> "Rules":
        return list(cls)[int(state[board.RULES])]

    @property
    def title_words(self) -> str:
        return {Rules.AGA: "AGA", Rules.NEW_ZEALAND: "NZ"}.get(self, self.capitalize())

    def compensation(self, handicap: int) -> int:
        """The points that White gets for Black's handicap stones."""
        paid = {Rules.CHINESE: handicap, Rules.AGA: handicap - 1}.get(self, 0)
        return paid if handicap >= 2 else 0


_NAMES = {
    Rules.JAPANESE: r"jap|^jpn?$|korea|^kr$|territory|日本|韩国|韓國|한국",
    Rules.CHINESE: r"chin|^cn|中国|中國|goe|^ing|area",
    Rules.AGA: r"^[ab]ga|french",
    Rules.NEW_ZEALAND: r"nz|zealand|tromp",
}


class Count(NamedTuple):
    """A position's score, once its dead stones are off."""

    lead: float
    """Black's, after komi."""
    dead: Mask
    owners: Owners
    """1 for Black's points, −1 for White's, 0 for neither's."""
    points: tuple[float, float]
    """Black's and White's: their area, or their territory and prisoners. White's include komi."""

    def __str__(self) -> str:
        return f"{'B' if self.lead > 0 else 'W'}+{abs(self.lead):g}" if self.lead else "0"


def set_area_komi(state: State, komi: float) -> None:
    """Territory is area less the stones played. Who will play the last one is a toss-up."""
    rules = Rules.of(state)
    komi += rules.compensation(int(state[board.HANDICAP]))
    if rules == Rules.JAPANESE:
        komi += state[PLACED + BLACK] - state[PLACED + WHITE] + 0.5 - state[board.TURN]
    state[board.KOMI], state[board.AGREED] = round(komi * KOMI_UNITS), 0


def tally(state: State, komi: float, alive: NDArray[np.int64], owners: Owners, dead: Mask) -> Count:
    """`alive` has the stones that stay, and `owners` the area that they leave each side."""
    rules, counted = Rules.of(state), owners
    if rules == Rules.JAPANESE:
        counted = owners * (alive == EMPTY) * ~_eyes_in_seki(alive, owners, int(state[board.SIZE]))
    points = np.array([(counted > 0).sum(), (counted < 0).sum()], float)
    if rules == Rules.JAPANESE:
        points[::-1] += state[PLACED : PLACED + 2] - np.bincount(alive, minlength=3)[:2]
    points[WHITE] += komi + rules.compensation(int(state[board.HANDICAP]))
    black, white = points.round(2).tolist()
    return Count(round(black - white, 2), dead, owners, (black, white))


def dame(owners: Owners) -> Mask:
    """The neutral points that touch both sides, and so can become nobody's territory."""
    return beside(owners > 0) & beside(owners < 0) & (owners == 0)  # type: ignore[no-any-return]


def beside(points: Mask) -> Mask:
    """Whatever touches one of them."""
    grid = np.pad(points.reshape(math.isqrt(len(points)), -1), 1)
    return (grid[:-2, 1:-1] | grid[2:, 1:-1] | grid[1:-1, :-2] | grid[1:-1, 2:]).ravel()


def _eyes_in_seki(alive: NDArray[np.int64], owners: Owners, size: int) -> Mask:
    """A group that lives with one small eye, beside a point that neither side can fill."""
    from scipy import ndimage  # Slow to import.

    found, grid = np.zeros(size * size, np.bool_), owners.reshape(size, size)
    beside_neutral = beside(dame(owners))
    for sign in (1, -1):
        groups, count = ndimage.label(grid == sign)
        for group in (groups.ravel() == number for number in range(1, count + 1)):
            eyes = group & (alive == EMPTY)
            is_one_eye = ndimage.label(eyes.reshape(size, size))[1] == 1
            if is_one_eye and eyes.sum() <= LARGEST_SEKI_EYE and (group & beside_neutral).any():
                found |= eyes
    return found
