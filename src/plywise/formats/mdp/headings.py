"""What people and other tools call the five columns of a table."""

import re
from collections.abc import Sequence

HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "currentstate", "source"),
    "action": ("action", "a"),
    "next state": ("nextstate", "next", "s'", "s′", "s2", "sprime", "to", "tostate", "target"),
    "probability": ("probability", "prob", "p", "chance"),
    "reward": ("reward", "r"),
}
LOOSER = {
    "state": "(state|s)(from|t|1)?|(from|current|source|start|old|origin|src)(state)?",
    "action": "(action|act|decision|choice)|at",
    "next state": "(state|s)(to|next|prime|'|′|t1|2)|sp|"
    "(next|to|target|new|result|resulting|successor|destination|dest|dst)(state|s)?|endstate",
    "probability": "(transition|trans)?(probabilit(y|ie)|proba?|pr|p|chance)",
    "reward": "(immediate|expected)?(reward|rew|payoff|r)|rt1?",
}
"""Tried if no column has one of the usual names, so that a column of notes is never a rival."""
COSTS = re.compile(r"\b(cost|loss|penalt)", re.IGNORECASE)
COST = re.compile("(immediate|expected)?costs?")
PUNCTUATION = re.compile(r"[^\w'′]|_")
MISSING = -1


def find_columns(cells: Sequence[str]) -> list[int]:
    """Where each of HEADINGS is, or MISSING unless exactly one cell names it."""
    plain = [cell.lower().replace("\u2019", "'") for cell in cells]
    words = [PUNCTUATION.sub("", cell) for cell in plain]
    bare = list(map(_bare, plain))
    columns = []
    for heading, spellings in HEADINGS.items():
        looser = re.compile(f"(id)?({LOOSER[heading]})(s|id|idx|index|name)?")
        found = [at for at, word in enumerate(words) if word in spellings] or [
            at
            for at, word in enumerate(bare)
            if looser.fullmatch(word) and not COSTS.search(cells[at])
        ]
        columns.append(found[0] if len(found) == 1 else MISSING)
    costs = [at for at, cell in enumerate(cells) if has_costs(cell)]
    if columns[-1] == MISSING and len(costs) == 1 and not any("reward" in word for word in words):
        columns[-1] = costs[0]
    return columns


def has_costs(heading: str) -> bool:
    return bool(COST.fullmatch(_bare(heading)))


def _bare(heading: str) -> str:
    """Without a unit or a formula in brackets: `reward (€)`, `P(s'|s,a)`."""
    return PUNCTUATION.sub("", re.split(r"[(\[]", heading.lower())[0])


def describe_missing(cells: Sequence[str], columns: Sequence[int]) -> str:
    missing = list(HEADINGS)[columns.index(MISSING)]
    cause = f"the heading needs one column named {missing!r}"
    costs = next(filter(COSTS.search, cells), None)
    if missing == "reward" and costs:
        return f"{cause}; if {costs!r:.40} is to be made small, name it cost"
    return cause
