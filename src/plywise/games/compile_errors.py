"""Numba's errors, in the terms of a user's file."""

import re
from pathlib import Path

ADVICE = {
    "Untyped global name|reflected|Cannot determine Numba type": (
        "compiled methods can use numbers, tuples, NumPy arrays and plain functions, "
        "but not a global list, dict or object"
    ),
    "unify": "a variable or a result must keep one type on every path",
    "": "compiled methods can use numbers, tuples, loops and most of NumPy",
}


def explain_compile_error(error: Exception, file: str) -> str:
    """Numba nests its messages. The innermost gives the cause, and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    innermost = re.split(r"Failed in nopython mode pipeline.*\n", text)[-1].strip()
    cause = " ".join(re.split(r'File "|There are \d|During:|Raised from', innermost)[0].split())
    cause = re.sub(r"No implementation of .* >>>", "it has no", cause)
    cause = re.sub(r"(?:, defined at|, assigned to).*|_[0-9a-f]{12}\b|<iv=None>", "", cause)
    advice = next(advice for sign, advice in ADVICE.items() if re.search(sign, innermost))
    found = re.search(rf"{re.escape(Path(file).name)}\"?(?:, line | \()(\d+)", innermost)
    place = f"{file}, line {found[1]}" if found else file
    return f"{place}: Numba cannot compile this ({cause[:300]}); {advice}"
