"""What a record says of its game as a whole: the board, the handicap, the rules and the komi."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plywise.errors import InputError
from plywise.formats.sgf.tree import Node
from plywise.games.go import Go
from plywise.games.go.scoring import Rules

HANDICAP_KOMI, JAPANESE_KOMI = 0.5, 6.5
KOMI_IN_STONES = (2.75, 3.25, 3.75)
"""In China, komi is given in stones, and a stone is worth two points."""
MOST_STONES = 4
SUICIDE_RULES = re.compile("nz|zealand|goe|^ing|tromp", re.IGNORECASE)
AREA_KOMI = (7, 7.5)
POINTS = re.compile(r"[黒黑]?([-+]?(?:\d+\.?\d*|\.\d+))\s*[目집]?([半반])?")


class Komi(NamedTuple):
    points: float
    note: str | None = None
    """Why, if the record does not plainly give it."""


class Header:
    """The format lets these stand in any node of the main line, and not only in the root."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        if (game := self.value("GM")) not in ("1", ""):
            raise InputError(f"not a game of Go: it has GM[{game:.10}]")

    def values(self, name: str) -> list[str]:
        found = (text.strip() for node in self._nodes for text in node.texts(name))
        return list(dict.fromkeys(filter(None, found)))

    def value(self, name: str) -> str:
        first, *others = self.values(name) or [""]
        if others:
            raise InputError(f"the record has both {name}[{first:.20}] and {name}[{others[0]:.20}]")
        return first

    @property
    def size(self) -> int:
        text = self.value("SZ") or "19"
        if not (sides := re.fullmatch(r"(\d{1,9})(?::(\d{1,9}))?", text)):
            raise InputError(f"the size SZ[{text:.20}] is not a number")
        if int(sides[1]) != int(sides[2] or sides[1]):
            raise InputError(f"the board must be square, not {sides[1]}x{sides[2]}")
        return int(sides[1])

    @property
    def handicap(self) -> int:
        stones = re.match(r"\d{1,3}", self.value("HA") or self.value("HD"))
        return int(stones[0]) if stones else 0

    @property
    def allows_suicide(self) -> bool:
        return any(map(SUICIDE_RULES.search, self.values("RU")))

    @property
    def _named_rules(self) -> Rules | None:
        return next(filter(None, map(Rules.named, self.values("RU"))), None)

    def rules(self, komi: float) -> Rules:
        """One that names none is nearly always Japanese or Korean, unless its komi is China's."""
        return self._named_rules or (Rules.CHINESE if komi in AREA_KOMI else Rules.JAPANESE)

    @property
    def komi(self) -> Komi:
        # Cyberoro and the Nihon Ki-in write `KO`, which in the format itself has no value.
        name = "KM" if self.values("KM") else "KO"
        text = self.value(name) if name == "KM" else "".join(self.values(name)[:1])
        number = POINTS.fullmatch(text.replace(",", ".").replace("−", "-"))
        if number:
            return self._as_meant(float(number[1]) + 0.5 * bool(number[2]), text, name)
        if name == "KM":
            raise InputError(f"the komi KM[{text:.20}] is not a number")
        usual = HANDICAP_KOMI if self.handicap >= 2 else Go().komi
        return _guess(usual, "the record gives none")

    def _as_meant(self, points: float, text: str, name: str) -> Komi:
        programs, chinese = self.values("AP"), self._named_rules == Rules.CHINESE
        is_fox, written = "foxwq" in programs, f"the record has {name}[{text}]"
        if "." not in text and points % 25 == 0 and abs(points) >= (25 if is_fox else 100):
            in_stones = points % 50 or (chinese and abs(points) <= 100 * MOST_STONES)
            unit = "stone" if in_stones else "point"
            return _guess(
                points / (50 if in_stones else 100), f"{written}, in hundredths of a {unit}"
            )
        if abs(points) in KOMI_IN_STONES:
            return _guess(2 * points, f"{written}, in stones")
        # Fox also signs its records as this version of GNU Go.
        if text == "0" and not self.handicap and (is_fox or "GNU Go:3.8" in programs):
            usual = Go().komi if chinese else JAPANESE_KOMI
            return _guess(usual * is_fox, f"{written}, which Fox writes for the usual komi too")
        return Komi(points)


def _guess(points: float, reason: str) -> Komi:
    return Komi(points, f"Komi is taken to be {points:g}: {reason}")
