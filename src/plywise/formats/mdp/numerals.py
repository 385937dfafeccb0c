"""Numbers as spreadsheets write them: 0.8, 0,8, 80%, 4/5, −1, (1) and 1,000.5."""

import math
import re
from collections.abc import Iterable

LOOKALIKES = str.maketrans("−–\xa0\u202f", "--  ", "$€£")
ACCOUNTANTS_MINUS = re.compile(r"\((.*)\)")
THOUSANDS_OR_DECIMAL = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")
LAST_MARK = re.compile(r"([.,])\d+(?![\d.,])")
GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?"),
}


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark in the first number that leaves no doubt, if there is one."""
    for cell in cells:
        found = LAST_MARK.search(cell)
        if found and cell.count(found[1]) == 1 and not THOUSANDS_OR_DECIMAL.search(cell):
            return found[1]
    return None


def parse_number(cell: str, mark: str | None, usual_mark: str) -> float:
    """Raises a ValueError whose message can follow the cell in a sentence."""
    text = cell.translate(LOOKALIKES).strip()
    if mark is None and (found := THOUSANDS_OR_DECIMAL.search(text)) and found[1] != usual_mark:
        raise ValueError("could be thousands or a decimal; write it without the separator")
    if negative := ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1]}"
    top, slash, bottom = text.removesuffix("%").partition("/")
    try:
        number = _plain(top, mark or ".") / (_plain(bottom, mark or ".") if slash else 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not math.isfinite(number):
        hint = " like the others, which have a decimal comma" if mark == "," and "." in text else ""
        raise ValueError(f"is not a number{hint}")
    return number / 100 if text.endswith("%") else number


def _plain(text: str, mark: str) -> float:
    if grouped := GROUPED[mark].fullmatch(text := text.strip()):
        text = text.replace(grouped[1][0], "")
    if mark == "," and "." in text:
        raise ValueError(text)
    return float(text.replace(mark, "."))
