"""Numbers in sentences."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def figure(value: float, digits: int = 4) -> str:
    """Enough digits to compare, and no exponent on a large number."""
    return f"{value:,.0f}" if abs(value) >= 10**digits - 1 else f"{value:,.{digits}g}"
