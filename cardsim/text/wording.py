"""Small pieces of English that messages and reports share."""

from collections.abc import Sequence


def listed(items: Sequence[object], conjunction: str = "and") -> str:
    """Returns items as a phrase, such as "a, b and c"."""
    *others, last = [str(item) for item in items]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    """Returns a phrase such as "1 game" or "2,000 games"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def spell_value(value: object) -> str:
    """Returns a setting's value as users type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
